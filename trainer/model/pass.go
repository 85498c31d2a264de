package model

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
)

// Node is a tensor in a computation graph.
type Node = graph.Node

// Pass is one application of a network to a batch.
type Pass struct {
	layout  *Layout
	flat    *Node
	dtype   dtypes.DType // of activations
	noise   *Node        // uint32 that seeds dropout; nil outside training
	draws   uint32       // dropout masks drawn so far
	weights map[*Tensor]*Node
}

// NewPass starts a pass over the flat weights with activations of the given type. Training passes
// give noise, a uint32 that is new at every step; others give nil.
func NewPass(layout *Layout, flat *Node, dtype dtypes.DType, noise *Node) *Pass {
	return &Pass{layout: layout, flat: flat, dtype: dtype, noise: noise, weights: map[*Tensor]*Node{}}
}

// Training reports whether the gradient will be taken.
func (p *Pass) Training() bool { return p.noise != nil }

// master returns a tensor in f32, and nil for nil.
func (p *Pass) master(t *Tensor) *Node {
	if t != nil && p.weights[t] == nil {
		part := graph.Slice(p.flat, graph.AxisRange(t.offset, t.offset+t.Size()))
		p.weights[t] = graph.Reshape(part, t.Shape...)
	}
	return p.weights[t]
}

// weight returns a tensor in the activations' type.
func (p *Pass) weight(t *Tensor) *Node { return p.narrow(p.master(t)) }

func (p *Pass) narrow(x *Node) *Node { return graph.ConvertDType(x, p.dtype) }

// Widen converts to f32.
func Widen(x *Node) *Node { return graph.ConvertDType(x, dtypes.Float32) }

// Gradient returns the gradient of a scalar, laid out as the flat weights are.
func (p *Pass) Gradient(loss *Node) *Node {
	var trained []*Node
	for _, t := range p.layout.Tensors {
		if t.Role != Frozen {
			trained = append(trained, p.master(t))
		}
	}
	parts := autodiff.Gradient(loss, trained...)
	for i, part := range parts {
		parts[i] = graph.Reshape(part, -1)
	}
	rest := shapes.Make(dtypes.Float32, p.layout.Size-p.layout.Count(Decayed, Undecayed))
	return graph.Concatenate(append(parts, graph.Zeros(loss.Graph(), rest)), 0)
}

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
	return p.narrow(graph.Where(keep, graph.MulScalar(Widen(x), 1/(1-rate)), graph.ScalarZero(g, dtypes.Float32)))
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

// head returns the first positions of x [batch, position, ...].
func head(x *Node, count int) *Node {
	return graph.SliceAxis(x, 1, graph.AxisRangeFromStart(count))
}

// rows turns [batch, position, width] into the [row, width] that layers work on.
func rows(x *Node) *Node { return graph.Reshape(x, -1, size(x, -1)) }

// unrows undoes rows.
func unrows(x *Node, batch int) *Node { return graph.Reshape(x, batch, -1, size(x, -1)) }

func size(x *Node, axis int) int { return x.Shape().Dim(axis) }
