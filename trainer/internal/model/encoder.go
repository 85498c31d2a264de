package model

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/page"
)

// tokenDeviation is the spread that MAE gives its special tokens at the start, and LLaMA all its weights.
const tokenDeviation = 0.02

// newViTStack declares blocks under the names that ViT gives them.
func newViTStack(l *Layout, prefix string, n stackSize, last norm, c Config) stack {
	return newStack(n.layers, func(number int) block {
		name := fmt.Sprintf("%s.%d.", prefix, number)
		return block{
			attention: attention{
				norm:     newLayerNorm(l, name+"layernorm_before", n.width, c.NormEpsilon),
				query:    newLinear(l, name+"attention.attention.query", n.width, n.width),
				key:      newLinear(l, name+"attention.attention.key", n.width, n.width),
				value:    newLinear(l, name+"attention.attention.value", n.width, n.width),
				output:   newLinear(l, name+"attention.output.dense", n.width, n.width),
				headSize: n.width / n.heads,
			},
			feedForward: feedForward{
				norm:         newLayerNorm(l, name+"layernorm_after", n.width, c.NormEpsilon),
				expand:       []linear{newLinear(l, name+"intermediate.dense", n.width, n.inner)},
				nonlinearity: gelu,
				contract:     newLinear(l, name+"output.dense", n.inner, n.width),
			},
		}
	}, last, c.Dropout)
}

// imageEncoder is the ViT of PHD, PIXEL and PTP.
type imageEncoder struct {
	config         Config
	projection     linear
	cls, positions *Tensor
	firstNorm      *norm
	stack          stack
}

func newImageEncoder(l *Layout, c Config, positions Role) *imageEncoder {
	const name = "vit.embeddings."
	l.begin(Body)
	m := &imageEncoder{
		config:     c,
		projection: newLinear(l, name+"patch_embeddings.projection", c.PatchValues(), c.Width),
		cls:        l.add(name+"cls_token", Undecayed, normal(tokenDeviation), 1, 1, c.Width),
		positions:  newPositions(l, name+"position_embeddings", positions, c.Grid(), c.Width),
		stack:      newViTStack(l, "vit.encoder.layer", c.encoderSize(), newLayerNorm(l, "vit.layernorm", c.Width, c.NormEpsilon), c),
	}
	m.projection.weight.Shape = []int{c.Width, Channels, page.PatchSide, c.PatchWidth} // stored as a convolution
	if c.EmbeddingNorm {
		l.begin(embeddingNorm)
		m.firstNorm = new(newLayerNorm(l, name+"layernorm", c.Width, c.NormEpsilon))
	}
	return m
}

// apply returns the states of CLS and of uint8 patches [batch, patch, value]. The positions
// [batch or 1, 1 + patch, width] are rows of the position table.
func (m *imageEncoder) apply(p *Pass, patches, positions *Node, s span) *Node {
	batch, width := size(patches, 0), m.config.Width
	weight := graph.Reshape(graph.TransposeAllAxes(p.master(m.projection.weight), 0, 2, 3, 1), width, -1)
	x := p.dense(rows(p.cast(m.config.levels(patches))), weight, p.master(m.projection.bias))
	cls := graph.BroadcastToDims(p.weight(m.cls), batch, 1, width)
	x = graph.Add(graph.Concatenate([]*Node{cls, unrows(x, batch)}, 1), positions)
	if m.firstNorm != nil { // as in PTP's code, CLS does not go through it
		x = graph.Concatenate([]*Node{head(x, 1), unrows(m.firstNorm.apply(p, rows(after(1)(x))), batch)}, 1)
	}
	return m.stack.apply(p, x, s)
}

func (m *imageEncoder) encode(p *Pass, patches, lengths *Node, pick func(*Node) *Node) *Node {
	// Fine-tuning on padded pages has ended in CUDA launch failures, and cuDNN's padded kernels are the suspect.
	s := span{lengths: withFirst(lengths), pick: pick, noFlash: p.Training() && !m.config.Strips() && !m.config.PaddedFlash}
	return m.apply(p, patches, head(p.weight(m.positions), 1+size(patches, 1)), s)
}

// withFirst counts CLS into lengths, which may be nil.
func withFirst(lengths *Node) *Node {
	if lengths == nil {
		return nil
	}
	return graph.AddScalar(lengths, 1)
}

// encoder is an image encoder or a text encoder.
type encoder interface {
	// encode returns the picked states of CLS and of each input, of which attention sees as many as
	// lengths says: int32 [batch], or nil for all.
	encode(p *Pass, inputs, lengths *Node, pick func(*Node) *Node) *Node
}
