package model

import (
	"github.com/gomlx/gomlx/core/graph"

	"foxing/page"
)

// patchEpsilon is added to a patch's variance before the patch is divided by its spread.
const patchEpsilon = 1e-6

// levels turns uint8 patches [batch, patch, value] into the f32 values that a network reads.
func (c Config) levels(patches *Node) *Node {
	scale, shift := make([]float32, c.PatchValues()), make([]float32, c.PatchValues())
	for i := range scale {
		mean, deviation := c.Mean[i%Channels], c.Deviation[i%Channels]
		scale[i], shift[i] = 1/(page.White*deviation), -mean/deviation
	}
	spread := func(values []float32) *Node { return graph.ExpandLeftToRank(graph.Const(patches.Graph(), values), 3) }
	return graph.Add(graph.Mul(Widen(patches), spread(scale)), spread(shift))
}

// PatchErrors returns two mean squared errors [batch, patch]: that of the prediction, and that of
// filling each patch with its own mean.
func (c Config) PatchErrors(prediction, patches *Node) (predicted, flat *Node) {
	target := c.levels(patches)
	centred := graph.Sub(target, rowMean(target))
	if c.NormalisePatches {
		variance := graph.DivScalar(graph.ReduceAndKeep(graph.Square(centred), graph.ReduceSum, -1), c.PatchValues()-1)
		centred = graph.Mul(centred, graph.Rsqrt(graph.AddScalar(variance, patchEpsilon)))
		target = centred
	}
	return graph.ReduceMean(graph.Square(graph.Sub(prediction, target)), 2), graph.ReduceMean(graph.Square(centred), 2)
}
