package model

import (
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
		p.weights[t] = t.Of(p.flat)
	}
	return p.weights[t]
}

// Of returns the tensor's part of a flat vector in a graph.
func (t *Tensor) Of(flat *Node) *Node {
	return graph.Reshape(graph.Slice(flat, graph.AxisRange(t.offset, t.offset+t.Size())), t.Shape...)
}

// weight returns a tensor in the activations' type.
func (p *Pass) weight(t *Tensor) *Node { return p.cast(p.master(t)) }

// cast converts to the activations' type.
func (p *Pass) cast(x *Node) *Node { return graph.ConvertDType(x, p.dtype) }

// CastF32 converts to f32.
func CastF32(x *Node) *Node { return graph.ConvertDType(x, dtypes.Float32) }

// Gradient returns the gradient of a scalar, laid out as the flat weights are, as far as those move.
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
	rest := shapes.Make(dtypes.Float32, p.layout.Moving()-p.layout.Count(Decayed, Undecayed))
	return graph.Concatenate(append(parts, graph.Zeros(loss.Graph(), rest)), 0)
}
