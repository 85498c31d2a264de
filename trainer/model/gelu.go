package model

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
)

// gelu is the exact form, x·Φ(x).
func gelu(x *Node) *Node {
	if fuses(x, compute.OpTypeFusedActivationVJP) {
		return activation.Gelu(x)
	}
	cdf := func(x *Node) *Node {
		return graph.MulScalar(graph.AddScalar(graph.Erf(graph.MulScalar(x, 1/math.Sqrt2)), 1), 0.5)
	}
	y := graph.ConvertDType(graph.Mul(widen(x), cdf(widen(x))), x.DType())
	return withGradient(y, []*Node{x}, func(dy *Node) []*Node {
		z := widen(stored(x))
		density := graph.MulScalar(graph.Exp(graph.MulScalar(graph.Square(z), -0.5)), 1/math.Sqrt(2*math.Pi))
		slope := graph.Add(cdf(z), graph.Mul(z, density))
		return []*Node{graph.ConvertDType(graph.Mul(widen(dy), slope), x.DType())}
	})
}
