package model

import "github.com/gomlx/gomlx/core/graph"

type feedForward struct {
	norm norm
	// expand is one layer, or two of which the first gates the second.
	expand       []linear
	nonlinearity nonlinearity
	contract     linear
}

func (m feedForward) apply(p *Pass, x *Node) *Node {
	expanded := m.norm.into(p, x, m.expand...)
	return m.contract.apply(p, m.nonlinearity.apply(p, expanded[0], expanded[1:]...))
}

// block is the pre-norm transformer layer of every family.
type block struct {
	attention   attention
	across      *attention // at an encoder; may be nil
	feedForward feedForward
}

// apply maps x [row, width] to the picked rows of each sample.
func (m block) apply(p *Pass, x *Node, s span, dropout float64) *Node {
	change := m.attention.apply(p, x, s)
	x = graph.Add(rows(s.picked(unrows(x, s.batch))), p.dropout(change, dropout))
	if m.across != nil {
		x = graph.Add(x, p.dropout(m.across.across(p, x, s.memory), dropout))
	}
	return graph.Add(x, p.dropout(m.feedForward.apply(p, x), dropout))
}

// stack is a run of blocks and the norm that ends it.
type stack struct {
	blocks  []block
	norm    norm
	dropout float64
}

func newStack(layers int, newBlock func(number int) block, last norm, dropout float64) stack {
	m := stack{norm: last, dropout: dropout}
	for i := range layers {
		m.blocks = append(m.blocks, newBlock(i))
	}
	return m
}

// apply maps x [batch, position, width] to the states [row, width] of the picked positions. The
// last block computes no others.
func (m stack) apply(p *Pass, x *Node, s span) *Node {
	s.batch = size(x, 0)
	all, last := s, len(m.blocks)-1
	all.pick, x = nil, rows(x)
	for _, b := range m.blocks[:last] {
		x = b.apply(p, x, all, m.dropout)
	}
	return m.norm.apply(p, m.blocks[last].apply(p, x, s, m.dropout))
}
