package squad

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"foxing/datasets/store"
	"foxing/internal/chance"
	"foxing/internal/holdout"
)

// splitter keeps each context and each scan on one side.
type splitter struct {
	groups  holdout.Groups    // contexts that are on one scan, and scans that have one context
	heldOut map[uint64]string // the split that has a group, where the files say so
	test    map[uint64]bool   // the groups that were taken from training
}

func (p passage) contextKey() uint64 { return holdout.Key(p.text) }

// newSplitter reads the passages once. Test is the share of the training scans to hold out.
func newSplitter(ctx context.Context, passages iter.Seq2[passage, error], test float64) (*splitter, error) {
	s := &splitter{groups: holdout.Groups{}, heldOut: map[uint64]string{}, test: map[uint64]bool{}}
	scans := map[string]uint64{} // a context of each training scan
	named := map[uint64]string{}
	for p, err := range passages {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if p.fault != nil {
			continue
		}
		key := p.contextKey()
		if p.split != store.Train {
			named[key] = p.split
		}
		if p.scan.Stem != "" {
			s.groups.Join(key, chance.Hash(p.scan.Stem))
		}
		if p.scan.Stem != "" && p.split == store.Train {
			scans[p.scan.Stem] = key
		}
	}
	for key, split := range named {
		group := s.groups.Of(key)
		s.heldOut[group] = max(s.heldOut[group], split) // of several, the same one in every run
	}
	var sample holdout.Sample
	for _, key := range scans { // in any order, which the choice does not depend on
		if group := s.groups.Of(key); s.heldOut[group] == "" {
			sample.Add("", group)
		}
	}
	for i, held := range sample.Choose(test) {
		if test == 1 || held && test > 0 {
			s.test[sample.Group(i)] = true
		}
	}
	return s, nil
}

func (s *splitter) apply(passages iter.Seq2[passage, error]) iter.Seq2[passage, error] {
	return func(yield func(passage, error) bool) {
		for p, err := range passages {
			p.group = s.groups.Of(p.contextKey())
			switch split, repeats := s.heldOut[p.group]; {
			case p.fault != nil, p.split != store.Train:
			case repeats:
				p.fault = fmt.Errorf("the split %s has the same context or scan, so training on it would flatter its score", split)
			case s.test[p.group]:
				p.split = store.Test
			}
			if !yield(p, err) {
				return
			}
		}
	}
}
