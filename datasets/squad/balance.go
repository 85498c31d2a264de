package squad

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"foxing/datasets/store"
)

// balancer counts each split's questions without an answer and with one. As in the authors' code,
// training repeats the rarer kind and other splits thin out the commoner.
type balancer map[string][2]int64

// kind is 1 for a question with an answer.
func (q *question) kind() int { return min(len(q.answer), 1) }

func (b balancer) count(p passage) {
	for i := range p.questions {
		if q := &p.questions[i]; p.fault == nil && q.fault == nil {
			counts := b[p.split]
			counts[q.kind()]++
			b[p.split] = counts
		}
	}
}

func (b balancer) check() error {
	for _, split := range slices.Sorted(maps.Keys(b)) {
		if counts := b[split]; min(counts[0], counts[1]) == 0 {
			return fmt.Errorf("the split %s cannot be balanced: %d of its questions have an answer and %d have none", split, counts[1], counts[0])
		}
	}
	return nil
}

// apply spreads the repeats and omissions evenly through the source, so that the counts come out
// equal with no list of questions in memory.
func (b balancer) apply(passages iter.Seq2[passage, error]) iter.Seq2[passage, error] {
	return func(yield func(passage, error) bool) {
		seen := balancer{}
		for p, err := range passages {
			counts, before := b[p.split], seen[p.split]
			goal := min(counts[0], counts[1])
			if p.split == store.Train {
				goal = max(counts[0], counts[1])
			}
			for i := range p.questions {
				if q := &p.questions[i]; p.fault == nil && q.fault == nil && goal > 0 {
					n, of := before[q.kind()], counts[q.kind()]
					q.repeats = int((n+1)*goal/of - n*goal/of)
					before[q.kind()]++
				}
			}
			seen[p.split] = before
			if !yield(p, err) {
				return
			}
		}
	}
}
