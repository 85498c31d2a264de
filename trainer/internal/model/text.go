package model

import (
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"
)

const (
	// MaxTextTokens is the length of PTP's table of positions, less the two rows that it skips, as OPT does.
	MaxTextTokens = 2048
	skippedRows   = 2
	textEpsilon   = 1e-6
)

// textStack is PTP's decoder of text, which descends from T5: gated, without biases in its linear
// layers, and with unscaled attention. The text-only comparison has a second one as its encoder.
type textStack struct {
	tokens, positions *Tensor
	firstNorm         norm
	stack             stack
}

// newTextVocabulary declares the embeddings, which are also the decoder's output layer.
func newTextVocabulary(l *Layout, c Config) *Tensor {
	l.begin(textDecoder)
	return newVocabulary(l, "text_decoder.embed_tokens", c, 1/math.Sqrt(float64(c.Width)))
}

func newTextStack(l *Layout, prefix string, tokens *Tensor, n stackSize, decodes bool, dropout float64) *textStack {
	headSize := n.width / n.heads
	matrix := func(name string, in, out, fanIn int) linear {
		return newMatrix(l, name, in, out, normal(1/math.Sqrt(float64(fanIn))))
	}
	layerNorm := func(name string) norm { return newLayerNorm(l, name+".layer_norm", n.width, textEpsilon) }
	newAttention := func(name string) attention {
		return attention{
			norm:     layerNorm(name + ".layer_norm"),
			query:    matrix(name+".attention.query", n.width, n.width, n.width*headSize), // in place of scaling
			key:      matrix(name+".attention.key", n.width, n.width, n.width),
			value:    matrix(name+".attention.value", n.width, n.width, n.width),
			output:   matrix(name+".attention.output", n.width, n.width, n.width),
			headSize: headSize, unscaled: true,
		}
	}
	newBlock := func(number int) block {
		name := fmt.Sprintf("%s.layer.%d.", prefix, number)
		inner := name + "mlp.DenseReluDense."
		b := block{attention: newAttention(name + "self_attention"), feedForward: feedForward{
			norm:         layerNorm(name + "mlp.layer_norm"),
			expand:       []linear{matrix(inner+"wi_0", n.width, n.inner, n.width), matrix(inner+"wi_1", n.width, n.inner, n.width)},
			nonlinearity: tanhGELU,
			contract:     matrix(inner+"wo", n.inner, n.width, n.inner),
		}}
		if decodes {
			b.across = new(newAttention(name + "encoder_decoder_attention"))
		}
		return b
	}
	return &textStack{
		tokens:    tokens,
		positions: l.add(prefix+".embed_pos.weight", Decayed, normal(1/math.Sqrt(float64(n.width))), skippedRows+MaxTextTokens, n.width),
		firstNorm: layerNorm(prefix + ".embed_layer_norm"),
		stack:     newStack(n.layers, newBlock, layerNorm(prefix+".final_layer_norm"), dropout),
	}
}

func newTextDecoder(l *Layout, c Config, tokens *Tensor) *textStack {
	l.begin(textDecoder)
	return newTextStack(l, "text_decoder", tokens, c.textSize(), true, c.Dropout)
}

// apply maps int32 tokens [batch, position] to states.
func (m *textStack) apply(p *Pass, tokens *Node, s span) *Node {
	positions := graph.SliceAxis(p.master(m.positions), 0, graph.AxisRange(skippedRows, skippedRows+size(tokens, 1)))
	x := graph.Add(lookUp(p.master(m.tokens), tokens), graph.InsertAxes(positions, 0))
	x = p.dropout(m.firstNorm.apply(p, rows(x)), m.stack.dropout)
	return m.stack.apply(p, unrows(x, size(tokens, 0)), s)
}

// encode takes tokens whose first is the mark of a beginning, which plays the part of CLS.
func (m *textStack) encode(p *Pass, tokens, lengths *Node, pick func(*Node) *Node) *Node {
	return m.apply(p, tokens, span{lengths: withFirst(lengths), pick: pick})
}

// losses returns the cross-entropy [text, position] of writing texts, int32 [text, 1 + position],
// each after its first token. A sample may have several texts, which lie together.
func (m *textStack) losses(p *Pass, texts *Node, encoded *memory) *Node {
	states := m.apply(p, head(texts, size(texts, 1)-1), span{causal: true, memory: encoded})
	return CrossEntropy(logits(p, states, m.tokens), after(1)(texts))
}

func newTextEncoder(l *Layout, c Config, tokens *Tensor) encoder {
	l.begin(Body)
	return newTextStack(l, "text_encoder", tokens, c.encoderSize(), false, c.Dropout)
}
