package learn

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/internal/model"
)

// orthogonalSteps is Muon (Jordan et al., 2024): each matrix moves by its momentum with all singular
// values made equal. The steps are scaled to the size of AdamW's (Liu et al., 2025), so that one
// learning rate serves both. It returns the steps of the flat vector's first values.
func orthogonalSteps(layout *model.Layout, momentum *model.Node) *model.Node {
	const usualAdamStep = 0.2
	var steps []*model.Node
	for _, t := range layout.Tensors {
		if t.Role == model.Decayed {
			matrix := graph.Reshape(t.Of(momentum), t.Shape[0], -1) // the patches' is stored as a convolution
			scale := usualAdamStep * math.Sqrt(float64(max(t.Shape[0], t.Size()/t.Shape[0])))
			steps = append(steps, graph.Reshape(graph.MulScalar(orthogonal(matrix), scale), -1))
		}
	}
	return graph.Concatenate(steps, 0)
}

// orthogonal brings the singular values of a matrix near 1, by Newton and Schulz's iteration.
func orthogonal(x *model.Node) *model.Node {
	if x.Shape().Dim(0) > x.Shape().Dim(1) {
		return graph.Transpose(orthogonal(graph.Transpose(x, 0, 1)), 0, 1)
	}
	const rounds, linear, cubic, quintic, epsilon = 5, 3.4445, -4.7750, 2.0315, 1e-12
	x = graph.Mul(x, graph.Rsqrt(graph.AddScalar(graph.ReduceAllSum(graph.Square(x)), epsilon)))
	for range rounds {
		gram := graph.Dot(x, x).General([]int{1}, nil, []int{1}, nil)
		blend := graph.Add(graph.MulScalar(gram, cubic), graph.MulScalar(graph.Dot(gram, gram).Product(), quintic))
		x = graph.Add(graph.MulScalar(x, linear), graph.Dot(blend, x).Product())
	}
	return x
}
