package model

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"
)

type feedForward struct {
	norm             layerNorm
	expand, contract linear
}

func (m feedForward) apply(p *Pass, x *Node) *Node {
	return m.contract.apply(p, gelu(m.norm.into(p, x, m.expand)[0]))
}

// block is a pre-norm transformer layer.
type block struct {
	attention   attention
	feedForward feedForward
	dropout     float64
}

// apply maps x [row, width] to the rows from s.from on in each sample.
func (m block) apply(p *Pass, x *Node, s span) *Node {
	change := m.attention.apply(p, x, s)
	x = graph.Add(rows(tail(unrows(x, s.batch), s.from)), p.dropout(change, m.dropout))
	return graph.Add(x, p.dropout(m.feedForward.apply(p, x), m.dropout))
}

// stack is a run of blocks and the norm that ends it.
type stack struct {
	blocks []block
	norm   layerNorm
}

// stackSize gives the dimensions of a stack.
type stackSize struct{ layers, width, heads, inner int }

// newViTBlocks declares blocks under the names that ViT gives them.
func newViTBlocks(l *Layout, prefix string, n stackSize, c Config) []block {
	blocks := make([]block, n.layers)
	for i := range blocks {
		name := fmt.Sprintf("%s.%d.", prefix, i)
		blocks[i] = block{
			attention: attention{
				norm:   newLayerNorm(l, name+"layernorm_before", n.width, c.NormEpsilon),
				query:  newLinear(l, name+"attention.attention.query", n.width, n.width),
				key:    newLinear(l, name+"attention.attention.key", n.width, n.width),
				value:  newLinear(l, name+"attention.attention.value", n.width, n.width),
				output: newLinear(l, name+"attention.output.dense", n.width, n.width),
				heads:  n.heads,
			},
			feedForward: feedForward{
				norm:     newLayerNorm(l, name+"layernorm_after", n.width, c.NormEpsilon),
				expand:   newLinear(l, name+"intermediate.dense", n.width, n.inner),
				contract: newLinear(l, name+"output.dense", n.inner, n.width),
			},
			dropout: c.Dropout,
		}
	}
	return blocks
}

// apply maps x [batch, position, width] to the states [row, width] of each sample's positions from
// one on. The last block computes no others. Lengths are as in [span].
func (m stack) apply(p *Pass, x, lengths *Node, from int) *Node {
	batch, last := size(x, 0), len(m.blocks)-1
	x = rows(x)
	for _, b := range m.blocks[:last] {
		x = b.apply(p, x, span{batch, lengths, 0})
	}
	return m.norm.apply(p, m.blocks[last].apply(p, x, span{batch, lengths, from}))
}
