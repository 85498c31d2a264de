// Package feed turns datasets and streams into samples for the trainer: in their stored order, or
// shuffled, mixed and batched from a position that a resumed run can return to.
package feed

import (
	"fmt"
	"iter"

	"foxing/datasets/store"
	"foxing/page"
)

// Labels are what fine-tuning learns from.
type Labels struct {
	Label         *float64 // a class's number, or a score
	AnswerPatches []int32
	TextPatches   int32 // the patches down to the last row of text; 0 means all
}

// Sample is one image on its way to a network.
type Sample struct {
	Labels
	Image  page.Image  // empty until decoded
	Stored store.Image // the image as a file, if it came as one
	Origin string      // the file or stream that it came from
	Index  int64       // its index column
	Draw   int64       // its place among all that the run has drawn, which decides its mask
	Mask   []bool      // the patches to hide, in place of random ones
	Note   any         // whatever the caller wants back with the results
}

// Decode fills in the image and checks that it is a square of the given side.
func (s *Sample) Decode(side int) error {
	if s.Image.Pix == nil {
		if err := s.Stored.Decode(&s.Image); err != nil {
			return fmt.Errorf("%s, row %d: %w", s.Origin, s.Index, err)
		}
	}
	if err := checkSize(s.Image.Width, s.Image.Height, side); err != nil {
		return fmt.Errorf("%s, row %d: %w", s.Origin, s.Index, err)
	}
	return nil
}

func checkSize(width, height, side int) error {
	if width != side || height != side {
		return fmt.Errorf("the image is %d×%d, but the model reads %d×%d; `scans crop` cuts pages to size",
			width, height, side, side)
	}
	return nil
}

// numberedGroup is a row group and the number of rows before it in its split.
type numberedGroup struct {
	store.Group
	first   int64
	indexed bool // Foxing wrote it
}

func groupsOf(dataset *store.Dataset, splits ...string) []numberedGroup {
	var groups []numberedGroup
	var rows int64
	for _, split := range splits {
		for _, group := range dataset.Groups(split) {
			groups = append(groups, numberedGroup{group, rows, dataset.Manifest != nil})
			rows += int64(group.Rows)
		}
	}
	return groups
}

// read returns the group's samples. Foreign datasets may have label columns of any type, so labels
// are read only where they are needed; their rows are numbered in order.
func (g numberedGroup) read(labelled bool) ([]Sample, error) {
	images, err := store.Read[struct{ Image store.Image }](g.Group)
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(images))
	for i, row := range images {
		samples[i] = Sample{Stored: row.Image, Origin: g.Path, Index: g.first + int64(i)}
	}
	if g.indexed {
		err = join(samples, g.Group, func(s *Sample, row struct{ Index int64 }) { s.Index = row.Index })
	}
	if labelled && err == nil {
		err = join(samples, g.Group, func(s *Sample, row Labels) { s.Labels = row })
	}
	return samples, err
}

// join reads more columns of a group into its samples.
func join[Columns any](samples []Sample, group store.Group, set func(*Sample, Columns)) error {
	rows, err := store.Read[Columns](group)
	for i, row := range rows {
		set(&samples[i], row)
	}
	return err
}

// InOrder yields every row of a split, with the columns of Note as each sample's note.
func InOrder[Note any](dataset *store.Dataset, split string, labelled bool) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		for _, group := range groupsOf(dataset, split) {
			samples, err := group.read(labelled)
			if err == nil {
				err = join(samples, group.Group, func(s *Sample, note Note) { s.Note = note })
			}
			if err != nil {
				yield(Sample{}, err)
				return
			}
			for i, sample := range samples {
				sample.Draw = group.first + int64(i)
				if !yield(sample, nil) {
					return
				}
			}
		}
	}
}
