package model

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
)

// tensorCoreTile is the multiple that a vocabulary is padded to: products of other sizes fall back
// on kernels several times slower.
const tensorCoreTile = 64

// newVocabulary declares a table with a row for each token. It may be loaded from a shorter one.
func newVocabulary(l *Layout, name string, c Config, deviation float64) *Tensor {
	t := l.add(name+".weight", Decayed, normal(deviation), c.Vocabulary, c.Width)
	t.refit = func(values []float32, shape []int) []float32 {
		if len(shape) != 2 || shape[1] != c.Width || shape[0] != c.Vocabulary-ImageTokens {
			return nil
		}
		// A new token starts as the mean of the others, which leaves their probabilities nearly as they were.
		mean := make([]float32, c.Width)
		for i, value := range values {
			mean[i%c.Width] += value / float32(shape[0])
		}
		for range ImageTokens {
			values = append(values, mean...)
		}
		return values
	}
	return t
}

// logits scores states [row, width] against every token. In bf16 it adds columns that no softmax picks.
func logits(p *Pass, states *Node, table *Tensor) *Node {
	weight, tokens := p.master(table), table.Shape[0]
	extra := -tokens & (tensorCoreTile - 1)
	if p.dtype == dtypes.Float32 || extra == 0 {
		return p.dense(states, weight, nil)
	}
	bias := make([]float32, tokens+extra)
	for i := range extra {
		bias[tokens+i] = HiddenScore
	}
	g := states.Graph()
	return p.dense(states, graph.Pad(weight, graph.ScalarZero(g, dtypes.Float32), graph.PadAxis{End: extra}), graph.Const(g, bias))
}
