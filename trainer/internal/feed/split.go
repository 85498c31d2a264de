package feed

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sort"

	"foxing/datasets/store"
	"foxing/internal/holdout"
	"foxing/pipeline"
)

const (
	// mostHeldOut is the share of a dataset that is taken for validation, at most, where it marks none.
	mostHeldOut = 0.1
	// fairGroups is how many issues or texts are held out even if fewer would give enough rows.
	fairGroups = 20
	// weighedRows bounds the memory for choosing them: in a larger dataset, several rows count as one.
	weighedRows = 100_000
)

// Material is the columns that say what a row shows. Rows that agree in any of them must be on one
// side of the split.
type Material struct {
	Issue     string  `json:",omitempty"`                     // of a newspaper crop
	ContextID string  `json:",omitempty" column:"context_id"` // of a question
	Sentence1 string  `column:"sentence1"`
	Sentence2 *string `column:"sentence2"`
}

var materialColumns = []string{"issue", "context_id", "sentence1"}

// A key stands for one issue, context or text.
type key = uint64

func (m Material) keys() (keys []key) {
	for _, name := range []string{m.Issue, m.ContextID, m.Sentence1, *cmp.Or(m.Sentence2, new(""))} {
		if name != "" {
			keys = append(keys, holdout.Key(name))
		}
	}
	return keys
}

type keySet map[key]bool

func (s keySet) add(keys []key) {
	for _, k := range keys {
		s[k] = true
	}
}

func (s keySet) hasAny(keys []key) bool {
	return slices.ContainsFunc(keys, func(k key) bool { return s[k] })
}

// sides holds what a run's datasets have put into training and into validation.
type sides struct{ training, validation keySet }

// Span is the rows of a split from First up to End.
type Span struct {
	First int64 `json:"first"`
	End   int64 `json:"end"`
}

func (s Span) rows() int64 { return s.End - s.First }

// Spans are in order, and do not overlap.
type Spans []Span

// Has reports whether a row is in one of the spans.
func (all Spans) Has(row int64) bool {
	at := sort.Search(len(all), func(i int) bool { return all[i].End > row })
	return at < len(all) && all[at].First <= row
}

// Rows counts the rows.
func (all Spans) Rows() (rows int64) {
	for _, span := range all {
		rows += span.rows()
	}
	return rows
}

// A stretch is neighbouring rows with the same material and label, such as the copies of one row.
type stretch struct {
	Span
	keys  []key
	label float64
}

// readStretches reads what each row shows, without the images.
func readStretches(ctx context.Context, groups []numberedGroup) (all []stretch, _ error) {
	type columns struct {
		Material
		Label *float64
	}
	read := func(_ context.Context, group numberedGroup) (found []stretch, _ error) {
		rows, err := store.Read[columns](group.Group)
		for i, row := range rows {
			at, keys, label := group.first+int64(i), row.keys(), *cmp.Or(row.Label, new(0.0))
			if last := len(found) - 1; last >= 0 && found[last].label == label && slices.Equal(found[last].keys, keys) {
				found[last].End++
			} else {
				found = append(found, stretch{Span{at, at + 1}, keys, label})
			}
		}
		return found, err
	}
	worker := func() (func(context.Context, numberedGroup) ([]stretch, error), error) { return read, nil }
	err := pipeline.Map(ctx, runtime.GOMAXPROCS(0), pipeline.Each(groups), worker, func(found []stretch) error {
		all = append(all, found...)
		return nil
	})
	dropPrompts(all)
	return all, err
}

// dropPrompts forgets a text that stands beside most others, such as the one question that a table
// asks of every passage. It gives nothing away, and would tie all the rows together.
func dropPrompts(all []stretch) {
	counts := map[key]int{}
	for _, s := range all {
		for _, k := range s.keys {
			counts[k]++
		}
	}
	isPrompt := func(k key) bool { return 2*counts[k] > len(all) }
	for i, s := range all {
		if len(s.keys) == 2 && isPrompt(s.keys[0]) != isPrompt(s.keys[1]) {
			all[i].keys = slices.DeleteFunc(s.keys, isPrompt)
		}
	}
}

// holdOut picks about count rows that share nothing with the rest, or with what is trained on elsewhere.
func holdOut(all []stretch, count int, classes bool, elsewhere keySet) (held Spans) {
	rows := all[len(all)-1].End
	unit := max(rows/weighedRows, 1)
	var sample holdout.Sample
	firsts, added := make([]int, len(all)), 0 // where each stretch is in the sample
	for i, s := range all {
		class, keys := "", s.keys
		if len(keys) == 0 || elsewhere.hasAny(keys) {
			class, keys = "kept", append([]key{0}, keys...) // one group that is a whole class is never taken
		} else if classes {
			class = fmt.Sprint(s.label)
		}
		firsts[i] = added
		for range max(s.rows()/unit, 1) {
			sample.Add(class, keys...)
			added++
		}
	}
	groups := keySet{}
	for _, first := range firsts {
		groups[sample.Group(first)] = true
	}
	chosen := sample.Choose(min(max(float64(count)/float64(rows), fairGroups/float64(len(groups))), mostHeldOut))
	for i, s := range all {
		if chosen[firsts[i]] {
			held = append(held, s.Span)
		}
	}
	return held
}
