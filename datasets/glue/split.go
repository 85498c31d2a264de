package glue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/holdout"
)

// minContext is the bytes of a text that is a passage to ask about. Published tasks of pairs often
// have one sentence in several splits, and are meant to.
const minContext = 200

// splitter keeps a task's training rows apart from its held-out ones.
type splitter struct {
	training []fingerprint
	heldOut  map[uint64]string // the split that has a row or a context
	bytes    [2]int            // of each text column

	// What was decided, by the row's number over all splits.
	repeats    map[int64]string
	validation map[int64]bool
}

// fingerprint is what is remembered of a row.
type fingerprint struct {
	number    int64
	label     string
	texts     [2]uint64 // of a row with one text, that one twice
	isContext [2]bool
}

// whole stands for both texts, in either order.
func (f fingerprint) whole() uint64 { return f.texts[0] + f.texts[1] }

// unshared returns the keys that no other split may have.
func (f fingerprint) unshared() []uint64 {
	keys := []uint64{f.whole()}
	for i, key := range f.texts {
		if f.isContext[i] {
			keys = append(keys, key)
		}
	}
	return keys
}

func (s *splitter) note(number int64, e example) {
	f := fingerprint{number: number, label: strings.Clone(e.label)}
	for i := range f.texts {
		text := e.texts[min(i, len(e.texts)-1)]
		if text == "" { // which rows do not share
			text = e.texts[1-i]
		}
		f.texts[i], f.isContext[i] = holdout.Key(text), len(text) >= minContext
		s.bytes[i] += len(text)
	}
	if e.split == store.Train {
		s.training = append(s.training, f)
		return
	}
	for _, key := range f.unshared() {
		s.heldOut[key] = e.split
	}
}

// findRepeats finds the training rows that would give away a row of another split.
func (s *splitter) findRepeats() error {
	s.repeats = map[int64]string{}
	s.training = slices.DeleteFunc(s.training, func(f fingerprint) bool {
		for _, key := range f.unshared() {
			if split, found := s.heldOut[key]; found {
				s.repeats[f.number] = split
				return true
			}
		}
		return false
	})
	if len(s.repeats) > 0 && len(s.training) == 0 {
		return errors.New("every training row repeats the text of a row that is held out, so no score would mean anything")
	}
	return nil
}

// holdOut keeps rows that share a text on one side. Where a column has so few texts that this ties
// nearly all rows together, as "yes" and "no" do, only the other column counts.
func (s *splitter) holdOut(share float64, labels labelling) error {
	longer := 0
	if s.bytes[1] > s.bytes[0] {
		longer = 1
	}
	s.training = slices.DeleteFunc(s.training, func(f fingerprint) bool {
		_, err := labels.parse(f.label, false)
		return err != nil
	})
	for _, columns := range [][]int{{0, 1}, {longer}, {1 - longer}} {
		chosen := s.choose(share, labels, columns)
		if len(chosen) > len(s.validation) {
			s.validation = chosen
		}
		if float64(len(chosen)) >= share*float64(len(s.training))/2 {
			break
		}
	}
	if len(s.validation) == 0 {
		return fmt.Errorf("no validation split can be made: each of the %d training rows is needed for its class, or has the text of one that is",
			len(s.training))
	}
	return nil
}

func (s *splitter) choose(share float64, labels labelling, columns []int) map[int64]bool {
	var sample holdout.Sample
	for _, f := range s.training {
		class, keys := "", []uint64{f.whole()}
		if value, _ := labels.parse(f.label, false); value != nil && labels.classes != nil {
			class = labels.classes[int(*value)]
		}
		for _, column := range columns {
			keys = append(keys, f.texts[column])
		}
		sample.Add(class, keys...)
	}
	chosen := map[int64]bool{}
	for i, held := range sample.Choose(share) {
		if held {
			chosen[s.training[i].number] = true
		}
	}
	return chosen
}

// apply moves a row to validation or sets it aside, as was decided.
func (s *splitter) apply(number int64, e *example) {
	if split, repeats := s.repeats[number]; repeats {
		e.fault = fmt.Errorf("the split %s has the same text, so training on this row would flatter its score", split)
	}
	if s.validation[number] {
		e.split = store.Validation
	}
}
