package model

import (
	"github.com/gomlx/gomlx/core/graph"

	"foxing/page"
)

// tokenDeviation is the spread that MAE gives its special tokens at the start.
const tokenDeviation = 0.02

// encoder is the ViT that every network begins with.
type encoder struct {
	config         Config
	projection     linear
	cls, positions *Tensor
	stack          stack
}

func newEncoder(l *Layout, c Config, positions Role) encoder {
	const name = "vit.embeddings."
	projection := newLinear(l, name+"patch_embeddings.projection", PatchValues, c.Width)
	projection.weight.Shape = []int{c.Width, Channels, page.PatchSide, page.PatchSide} // stored as a convolution
	return encoder{
		config:     c,
		projection: projection,
		cls:        l.add(name+"cls_token", Undecayed, normal(tokenDeviation), 1, 1, c.Width),
		positions:  newPositions(l, name+"position_embeddings", positions, c.Grid(), c.Width),
		stack: stack{
			blocks: newViTBlocks(l, "vit.encoder.layer", c.encoderSize(), c),
			norm:   newLayerNorm(l, "vit.layernorm", c.Width, c.NormEpsilon),
		},
	}
}

// levels turns uint8 patches [batch, patch, PatchValues] into the f32 values that the network reads.
func (m encoder) levels(patches *Node) *Node {
	scale, shift := make([]float32, PatchValues), make([]float32, PatchValues)
	for i := range scale {
		mean, deviation := m.config.Mean[i%Channels], m.config.Deviation[i%Channels]
		scale[i], shift[i] = 1/(page.White*deviation), -mean/deviation
	}
	spread := func(values []float32) *Node { return graph.ExpandLeftToRank(graph.Const(patches.Graph(), values), 3) }
	return graph.Add(graph.Mul(widen(patches), spread(scale)), spread(shift))
}

// embed returns the stack's input [batch, 1 + patch, width]: CLS, then the patches.
// The positions [batch or 1, 1 + patch, width] are rows of the position table.
func (m encoder) embed(p *Pass, patches, positions *Node) *Node {
	batch, width := size(patches, 0), m.config.Width
	weight := graph.Reshape(graph.TransposeAllAxes(p.master(m.projection.weight), 0, 2, 3, 1), width, PatchValues)
	x := dense(rows(p.narrow(m.levels(patches))), weight, p.master(m.projection.bias))
	cls := graph.BroadcastToDims(p.weight(m.cls), batch, 1, width)
	return graph.Add(graph.Concatenate([]*Node{cls, unrows(x, batch)}, 1), positions)
}

// read returns the states [row, width] of each unmasked image's first patches.
// Lengths, int32 [batch] or nil, count the patches that attention may look at.
func (m encoder) read(p *Pass, patches, lengths *Node) *Node {
	if lengths != nil {
		lengths = graph.AddScalar(lengths, 1) // CLS
	}
	positions := head(p.weight(m.positions), 1+size(patches, 1))
	return m.stack.apply(p, m.embed(p, patches, positions), lengths, 1)
}
