package model

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// span says how rows form sequences, and which positions take part in attention.
type span struct {
	batch   int
	lengths *Node // int32 [batch]: the keys that each sample may look at, which come first; nil for all
	texts   *Node // int32 [batch, position]: if set, a query sees only the keys with the same number
	causal  bool
	window  int  // how many keys a query sees, up to its own; 0 for all
	noFlash bool // keeps attention out of cuDNN
	// pick takes from [batch, position, ...] the positions whose results are needed; nil keeps all.
	pick   func(*Node) *Node
	rotate func(*Node) *Node // gives queries and keys their positions; may be nil
	cache  *Cache            // may be nil
	memory *memory           // what a decoder's blocks look across at; may be nil
}

func (s span) picked(x *Node) *Node {
	if s.pick == nil {
		return x
	}
	return s.pick(x)
}

// together returns bool [batch, query, key]: whether the two are of one text.
func (s span) together() *Node {
	return graph.Equal(graph.InsertAxes(s.texts, 2), graph.InsertAxes(s.texts, 1))
}

// slides reports whether the window hides any of so many keys.
func (s span) slides(keys int) bool { return s.window > 0 && keys > s.window }

// memory is an encoder's states [row, width].
type memory struct {
	states *Node
	span
}

type attention struct {
	norm                      norm
	query, key, value, output linear
	headSize                  int
	unscaled                  bool // scores are not divided by the root of the head's size
}

// apply maps x [row, width] to the results for the picked positions.
func (m attention) apply(p *Pass, x *Node, s span) *Node {
	// A bias of the keys adds the same to all of a query's scores, which softmax ignores. Rotated keys have none.
	projected := m.norm.into(p, x, m.query, linear{weight: m.key.weight, anyShift: true}, m.value)
	q, k, v := m.split(projected[0], s), m.split(projected[1], s), m.split(projected[2], s)
	if s.rotate != nil {
		q, k = s.rotate(q), s.rotate(k)
	}
	if s.cache != nil {
		k, v = s.cache.extend(k), s.cache.extend(v)
	}
	return m.mix(p, q, k, v, s)
}

// across lets each row of x look at the states of its sample.
func (m attention) across(p *Pass, x *Node, at *memory) *Node {
	q := m.split(m.norm.into(p, x, m.query)[0], at.span)
	return m.mix(p, q, m.split(m.key.apply(p, at.states), at.span), m.split(m.value.apply(p, at.states), at.span), at.span)
}

// split turns rows into [batch, position, head, value].
func (m attention) split(x *Node, s span) *Node {
	return graph.Reshape(x, s.batch, -1, size(x, 1)/m.headSize, m.headSize)
}

func (m attention) mix(p *Pass, q, k, v *Node, s span) *Node {
	scale := 1 / math.Sqrt(float64(m.headSize))
	if m.unscaled {
		scale = 1
	}
	var mixed *Node
	plain := s.slides(size(k, 1)) // no fused kernel has a window
	switch flash := fuses(q, compute.OpTypeFusedScaledDotProductAttentionVJP); {
	case !plain && flash && s.texts == nil && !s.noFlash && p.dtype.IsHalfPrecision() && size(q, 1) == size(k, 1): // go-xla gives cuDNN one length for both
		mixed = s.picked(fusedAttention(q, k, v, scale, s))
	case !plain && !flash && !p.Training() && fuses(q, compute.OpTypeFusedScaledDotProductAttention):
		mixed = fusedAttention(s.picked(q), k, v, scale, s)
	default:
		mixed = plainAttention(graph.MulScalar(s.picked(q), scale), shared(k, size(q, 2)), shared(v, size(q, 2)), s)
	}
	return m.output.apply(p, graph.Reshape(mixed, -1, size(q, 2)*m.headSize))
}

// shared repeats each head of keys or values for its group of query heads.
func shared(x *Node, heads int) *Node {
	batch, positions, own, values := size(x, 0), size(x, 1), size(x, 2), size(x, 3)
	if own == heads {
		return x
	}
	repeated := graph.BroadcastToDims(graph.InsertAxes(x, 3), batch, positions, own, heads/own, values)
	return graph.Reshape(repeated, batch, positions, heads, values)
}

func fusedAttention(q, k, v *Node, scale float64, s span) *Node {
	config := nn.FusedSDPAConfig{Scale: scale, Causal: s.causal}
	if s.lengths != nil {
		// Every query is computed, so that no row of the result is left undefined.
		config.QuerySeqLen, config.KVSeqLen = graph.AddScalar(graph.ZerosLike(s.lengths), size(q, 1)), s.lengths
		if fuses(q, compute.OpTypeFusedScaledDotProductAttentionVJP) {
			k, v = withoutPadding(k, s.lengths), withoutPadding(v, s.lengths)
		}
	}
	if s.texts != nil {
		config.Mask = graph.InsertAxes(s.together(), 2)
	}
	return nn.FusedScaledDotProductAttention(q, k, v, compute.AttentionAxesLayoutBSHD, &config)
}

// withoutPadding zeroes x [batch, position, ...] past each length, and so its gradient there. cuDNN
// leaves that part of the gradient unwritten, and older plugins hand it on as they find it.
func withoutPadding(x, lengths *Node) *Node {
	position := graph.Iota(x.Graph(), shapes.Make(dtypes.Int32, size(x, 0), size(x, 1)), 1)
	return graph.Where(graph.LessThan(position, graph.InsertAxes(lengths, -1)), x, graph.ZerosLike(x))
}

// HiddenScore is low enough for softmax to give exactly 0.
const HiddenScore = -1e9

// plainAttention serves where no fused kernel does. Its time goes into passes over the
// [batch, head, query, key] scores, and the derived gradient makes one where autodiff makes six.
func plainAttention(query, key, value *Node, s span) *Node {
	swap := func(x *Node) *Node { return graph.TransposeAllAxes(x, 0, 2, 1, 3) }
	product := func(a *Node, axisA int, b *Node, axisB int) *Node {
		return graph.DotGeneral(a, []int{axisA}, []int{0, 1}, b, []int{axisB}, []int{0, 1})
	}
	q, k, v := swap(query), swap(key), swap(value) // [batch, head, position, value]

	scores := CastF32(product(q, 3, k, 3))
	hide := func(seen *Node) { scores = graph.Add(scores, graph.MulScalar(graph.OneMinus(seen), HiddenScore)) }
	// before says which keys come before each end, and lie within the window.
	before := func(ends *Node) *Node {
		seen := Attended(ends, size(k, 2))
		if s.slides(size(k, 2)) {
			seen = graph.Sub(seen, Attended(graph.AddScalar(ends, -s.window), size(k, 2)))
		}
		return seen
	}
	if s.lengths != nil {
		hide(graph.InsertAxes(before(s.lengths), 1, 1))
	}
	if s.texts != nil {
		hide(graph.InsertAxes(CastF32(s.together()), 1))
	}
	if s.causal {
		upTo := graph.AddScalar(graph.Iota(q.Graph(), shapes.Make(dtypes.Int32, size(q, 2)), 0), 1)
		hide(graph.ExpandLeftToRank(before(upTo), 4))
	}
	shares := graph.ConvertDType(graph.Softmax(scores, -1), q.DType())
	mixed := product(shares, 3, v, 2)

	return swap(withGradient(mixed, []*Node{q, k, v}, func(dy *Node) []*Node {
		// dScores = shares × (dy·v − dy·mixed).
		baseline := graph.ReduceAndKeep(graph.Mul(CastF32(dy), CastF32(mixed)), graph.ReduceSum, -1)
		var excess *Node
		if passByPass(q) {
			ones := graph.Ones(v.Graph(), shapes.Make(v.DType(), size(v, 0), size(v, 1), size(v, 2), 1))
			less := graph.ConvertDType(graph.Neg(baseline), dy.DType())
			excess = product(graph.Concatenate([]*Node{dy, less}, 3), 3, graph.Concatenate([]*Node{v, ones}, 3), 3)
		} else {
			excess = graph.ConvertDType(graph.Sub(CastF32(product(dy, 3, v, 3)), baseline), q.DType())
		}
		dScores := graph.Mul(shares, excess)
		// The Go backend would transpose the large matrix too, unless the small one comes transposed.
		overQueries := func(large, small *Node) *Node {
			return graph.Transpose(product(graph.Transpose(small, 2, 3), 3, large, 2), 2, 3)
		}
		return []*Node{product(dScores, 3, k, 2), overQueries(dScores, q), overQueries(shares, dy)}
	}))
}

// Attended returns f32 [batch, positions]: 1 within each sample's length, 0 after it.
func Attended(lengths *Node, positions int) *Node {
	position := graph.Iota(lengths.Graph(), shapes.Make(dtypes.Int32, size(lengths, 0), positions), 1)
	return CastF32(graph.LessThan(position, graph.InsertAxes(lengths, -1)))
}
