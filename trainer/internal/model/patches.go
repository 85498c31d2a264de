package model

import (
	"github.com/gomlx/gomlx/core/graph"

	"foxing/page"
)

// levels turns uint8 patches [batch, patch, value] into the f32 values that a network reads.
func (c Config) levels(patches *Node) *Node {
	scale, shift := make([]float32, c.PatchValues()), make([]float32, c.PatchValues())
	for i := range scale {
		mean, deviation := c.Mean[i%Channels], c.Deviation[i%Channels]
		scale[i], shift[i] = 1/(page.White*deviation), -mean/deviation
	}
	spread := func(values []float32) *Node { return graph.ExpandLeftToRank(graph.Const(patches.Graph(), values), 3) }
	return graph.Add(graph.Mul(CastF32(patches), spread(scale)), spread(shift))
}
