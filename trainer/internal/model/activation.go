package model

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
)

// nonlinearity is an activation of the form x·gate(x).
type nonlinearity struct {
	fused activation.Type // the backend's kernel, if it has a sound one
	// gate returns the gate and its derivative.
	gate func(x *Node) (value, slope *Node)
}

var (
	gelu = nonlinearity{activation.TypeGelu, func(x *Node) (value, slope *Node) {
		value = graph.MulScalar(graph.AddScalar(graph.Erf(graph.MulScalar(x, 1/math.Sqrt2)), 1), 0.5)
		return value, graph.MulScalar(graph.Exp(graph.MulScalar(graph.Square(x), -0.5)), 1/math.Sqrt(2*math.Pi))
	}}
	// tanhGELU is written with a sigmoid, which is the same function and cheaper. The Go backend's
	// kernel for it has a gradient that is off by up to 0.12.
	tanhGELU = nonlinearity{activation.TypeNone, func(x *Node) (value, slope *Node) {
		const cubic = 0.044715
		bend := func(weight float64) *Node {
			return graph.MulScalar(graph.AddScalar(graph.MulScalar(graph.Square(x), weight), 1), 2*math.Sqrt(2/math.Pi))
		}
		value, slope = sigmoid(graph.Mul(x, bend(cubic)))
		return value, graph.Mul(slope, bend(3*cubic))
	}}
	silu = nonlinearity{activation.TypeSilu, sigmoid}
)

func sigmoid(x *Node) (value, slope *Node) {
	value = graph.Logistic(x)
	return value, graph.Mul(value, graph.OneMinus(value))
}

// apply returns the activation of x, times the factor if there is one.
func (f nonlinearity) apply(p *Pass, x *Node, factor ...*Node) *Node {
	times := func(y *Node, convert func(*Node) *Node) *Node {
		for _, other := range factor {
			y = graph.Mul(y, convert(other))
		}
		return y
	}
	// The kernels approximate: close enough to learn with, but ViT-MAE's embeddings would be 1e-4 off.
	if p.Training() && f.fused != activation.TypeNone && fuses(x, compute.OpTypeFusedActivationVJP) {
		return times(activation.Apply(f.fused, x), p.cast)
	}
	gate, _ := f.gate(CastF32(x))
	y := p.cast(times(graph.Mul(CastF32(x), gate), CastF32))
	return withGradient(y, append([]*Node{x}, factor...), func(dy *Node) []*Node {
		z, dy := CastF32(stored(x)), CastF32(dy)
		gate, slope := f.gate(z)
		dx := times(graph.Mul(dy, graph.Add(gate, graph.Mul(z, slope))), func(other *Node) *Node { return CastF32(stored(other)) })
		return []*Node{p.cast(dx), p.cast(graph.Mul(dy, graph.Mul(z, gate)))}
	})
}
