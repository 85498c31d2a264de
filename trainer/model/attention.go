package model

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// span says which positions take part in attention.
type span struct {
	batch   int
	lengths *Node // int32 [batch]: the keys that each sample may look at, which come first; nil for all
	from    int   // the first position whose result is needed
}

type attention struct {
	norm                      layerNorm
	query, key, value, output linear
	heads                     int
}

// apply maps x [row, width] to the results from s.from on.
func (m attention) apply(p *Pass, x *Node, s span) *Node {
	width := size(x, 1)
	// The keys' bias adds the same to all of a query's scores, which softmax ignores.
	projected := m.norm.into(p, x, m.query, linear{weight: m.key.weight}, m.value)
	split := func(x *Node) *Node { return graph.Reshape(x, s.batch, -1, m.heads, width/m.heads) }
	q, k, v := split(projected[0]), split(projected[1]), split(projected[2]) // [batch, position, head, value]
	var mixed *Node
	switch flash := fuses(x, compute.OpTypeFusedScaledDotProductAttentionVJP); {
	case flash && p.dtype.IsHalfPrecision():
		// cuDNN's kernel wants as many queries as keys.
		mixed = tail(fusedAttention(q, k, v, s.lengths), s.from)
	case !flash && !p.training() && fuses(x, compute.OpTypeFusedScaledDotProductAttention):
		mixed = fusedAttention(tail(q, s.from), k, v, s.lengths)
	default:
		mixed = plainAttention(tail(q, s.from), k, v, s.lengths)
	}
	return m.output.apply(p, graph.Reshape(mixed, -1, width))
}

func fusedAttention(q, k, v, lengths *Node) *Node {
	var config nn.FusedSDPAConfig
	if lengths != nil {
		// Every query is computed, so that no row of the result is left undefined.
		config.QuerySeqLen, config.KVSeqLen = graph.AddScalar(graph.ZerosLike(lengths), size(q, 1)), lengths
	}
	return nn.FusedScaledDotProductAttention(q, k, v, compute.AttentionAxesLayoutBSHD, &config)
}

// plainAttention serves backends with no fused backward kernel. Its time goes into passes over the
// [batch, head, query, key] scores, and the derived gradient makes one where autodiff makes six.
func plainAttention(query, key, value, lengths *Node) *Node {
	swap := func(x *Node) *Node { return graph.TransposeAllAxes(x, 0, 2, 1, 3) }
	product := func(a *Node, axisA int, b *Node, axisB int) *Node {
		return graph.DotGeneral(a, []int{axisA}, []int{0, 1}, b, []int{axisB}, []int{0, 1})
	}
	q := swap(graph.MulScalar(query, 1/math.Sqrt(float64(size(query, 3))))) // [batch, head, position, value]
	k, v := swap(key), swap(value)

	scores := widen(product(q, 3, k, 3))
	if lengths != nil {
		hidden := graph.OneMinus(attended(lengths, size(k, 2)))
		scores = graph.Add(scores, graph.InsertAxes(graph.MulScalar(hidden, -1e9), 1, 1))
	}
	shares := graph.ConvertDType(graph.Softmax(scores, -1), q.DType())
	mixed := product(shares, 3, v, 2)

	return swap(withGradient(mixed, []*Node{q, k, v}, func(dy *Node) []*Node {
		// dScores = shares × (dy·v − dy·mixed), with the subtraction folded into the product.
		baseline := graph.ReduceAndKeep(graph.Mul(dy, mixed), graph.ReduceSum, -1)
		ones := graph.Ones(v.Graph(), shapes.Make(v.DType(), size(v, 0), size(v, 1), size(v, 2), 1))
		dScores := graph.Mul(shares, product(
			graph.Concatenate([]*Node{dy, graph.Neg(baseline)}, 3), 3, graph.Concatenate([]*Node{v, ones}, 3), 3))
		// With the small matrix on the left, it is the one that the backend transposes.
		overQueries := func(large, small *Node) *Node { return graph.Transpose(product(small, 2, large, 2), 2, 3) }
		return []*Node{product(dScores, 3, k, 2), overQueries(dScores, q), overQueries(shares, dy)}
	}))
}

// attended returns f32 [batch, positions]: 1 within each sample's length, 0 after it.
func attended(lengths *Node, positions int) *Node {
	position := graph.Iota(lengths.Graph(), shapes.Make(dtypes.Int32, size(lengths, 0), positions), 1)
	return widen(graph.LessThan(position, graph.InsertAxes(lengths, -1)))
}
