package feed

import (
	"fmt"
	"iter"
	"sort"

	"foxing/datasets/store"
)

// InOrder yields the rows of some splits from one on, with the columns of Note as each sample's note.
func InOrder[Note any](dataset *store.Dataset, from int64, splits ...string) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		for _, group := range groupsOf(dataset, splits...) {
			if group.first+int64(group.Rows) <= from {
				continue
			}
			samples, err := group.read()
			if err == nil {
				err = join(samples, group.Group, func(s *Sample, note Note) { s.Note = note })
			}
			if err != nil {
				yield(Sample{}, err)
				return
			}
			for i, sample := range samples {
				sample.Draw = group.first + int64(i)
				if sample.Draw >= from && !yield(sample, nil) {
					return
				}
			}
		}
	}
}

// Rows finds single rows of a dataset, numbered through all its splits.
type Rows struct {
	groups  []numberedGroup
	current int
	samples []Sample // of the current group
}

// NewRows returns the rows of a dataset.
func NewRows(dataset *store.Dataset) *Rows {
	return &Rows{groups: groupsOf(dataset, dataset.Splits()...), current: -1}
}

// At returns a row, with its text as the note if Foxing stored one.
func (r *Rows) At(row int64) (Sample, error) {
	at := sort.Search(len(r.groups), func(i int) bool { return r.groups[i].first+int64(r.groups[i].Rows) > row })
	if at == len(r.groups) {
		return Sample{}, fmt.Errorf("the dataset has no row %d", row)
	}
	group := r.groups[at]
	if at != r.current {
		samples, err := group.read()
		if err == nil && group.indexed {
			err = join(samples, group.Group, func(s *Sample, columns struct{ Text string }) { s.Note = columns.Text })
		}
		if err != nil {
			return Sample{}, err
		}
		r.current, r.samples = at, samples
	}
	return r.samples[row-group.first], nil
}

// Identify names a dataset by what it holds, wherever it is kept.
func Identify(dataset *store.Dataset) string {
	return identify(dataset.Manifest, groupsOf(dataset, dataset.Splits()...))
}
