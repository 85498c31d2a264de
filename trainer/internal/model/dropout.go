package model

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// dropout zeroes a share of x during training. The mask is a hash of each value's position rather
// than a generator's output: it fuses into its neighbours, and a resumed run has no state to restore.
func (p *Pass) dropout(x *Node, rate float64) *Node {
	if !p.Training() || rate == 0 {
		return x
	}
	g := x.Graph()
	p.draws++
	key := scramble(graph.Add(p.noise, scramble(graph.Const(g, p.draws))))
	position := graph.Iota(g, shapes.Make(dtypes.Uint32, x.Shape().Size()), 0)
	bits := scramble(graph.BitwiseXor(graph.Reshape(position, x.Shape().Dimensions...), key))
	keep := graph.GreaterOrEqual(bits, graph.Const(g, uint32(rate*math.MaxUint32)))
	return p.cast(graph.Where(keep, graph.MulScalar(CastF32(x), 1/(1-rate)), graph.ScalarZero(g, dtypes.Float32)))
}

// scramble is MurmurHash3's 32-bit finaliser.
func scramble(x *Node) *Node {
	fold := func(x *Node, bits int) *Node {
		return graph.BitwiseXor(x, graph.BitwiseShiftRightLogicalScalar(x, bits))
	}
	x = graph.Mul(fold(x, 16), graph.Const(x.Graph(), uint32(0x85ebca6b)))
	x = graph.Mul(fold(x, 13), graph.Const(x.Graph(), uint32(0xc2b2ae35)))
	return fold(x, 16)
}
