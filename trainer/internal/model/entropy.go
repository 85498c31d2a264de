package model

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// CrossEntropy returns the loss [...] of logits [..., class] on the right classes, int32 [...].
// With a vocabulary for classes the logits are the largest tensor of a step, so the gradient is
// derived to be one pass over them.
func CrossEntropy(scores, right *Node) *Node {
	scores, dimensions := rows(scores), right.Shape().Dimensions
	right = graph.Reshape(right, -1, 1)
	highest := CastF32(graph.ReduceAndKeep(scores, graph.ReduceMax, 1))
	powers := func(scores *Node) *Node { return graph.Exp(graph.Sub(CastF32(scores), highest)) }
	total := graph.ReduceAndKeep(powers(scores), graph.ReduceSum, 1)
	row := graph.Iota(scores.Graph(), right.Shape(), 0)
	picked := CastF32(graph.Gather(scores, graph.Concatenate([]*Node{row, right}, 1)))
	loss := graph.Sub(graph.Add(graph.Log(total), highest), graph.InsertAxes(picked, -1))
	return graph.Reshape(withGradient(loss, []*Node{scores}, func(dLoss *Node) []*Node {
		class := graph.Iota(scores.Graph(), shapes.Make(dtypes.Int32, 1, size(scores, 1)), 1)
		gradient := graph.Mul(powers(stored(scores)), graph.Div(dLoss, total))
		gradient = graph.Where(graph.Equal(class, right), graph.Sub(gradient, dLoss), gradient)
		return []*Node{graph.ConvertDType(gradient, scores.DType())}
	}), dimensions...)
}
