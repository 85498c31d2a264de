package model

import "github.com/gomlx/gomlx/core/graph"

// poolerEpsilon is PyTorch's default, which PIXEL's head leaves alone.
const poolerEpsilon = 1e-5

// TaskModel is the encoder on unmasked inputs, with one of PIXEL's heads or with PTP's decoder of text.
type TaskModel struct {
	Layout
	kind        Kind
	dropout     float64
	encoder     encoder
	pooler      *linear
	poolerNorm  norm
	classifier  linear
	textDecoder *textStack
}

// NewTaskModel declares the network. The configuration must pass [Config.Check].
func NewTaskModel(c Config, head Head) *TaskModel {
	m := &TaskModel{kind: head.Kind, dropout: c.Dropout}
	l := &m.Layout
	defer l.seal()
	var tokens *Tensor
	if c.TextOnly || head.Words != nil {
		tokens = newTextVocabulary(l, c)
	}
	if c.TextOnly {
		m.encoder = newTextEncoder(l, c, tokens)
	} else {
		m.encoder = newImageEncoder(l, c, Undecayed)
	}
	if head.Words != nil {
		m.textDecoder = newTextDecoder(l, c, tokens)
		return m
	}
	l.begin(TaskHead)
	if (head.Kind == Classes || head.Kind == Score) && c.Family != PTP { // whose paper has a linear layer alone
		m.pooler = new(newLinear(l, "pooler.linear", c.Width, c.Width))
		m.poolerNorm = newLayerNorm(l, "pooler.ln", c.Width, poolerEpsilon)
	}
	if outputs := map[Kind]int{Classes: len(head.Classes), Score: 1, Answers: 2}[head.Kind]; outputs > 0 {
		m.classifier = newLinear(l, "classifier", c.Width, outputs)
		m.classifier.weight.start = normal(tokenDeviation) // so that the first predictions are near even
	}
	return m
}

// Forward reads an image's first patches, uint8 [batch, patch, value], or for text only int32 tokens
// [batch, 1 + token]. Attention sees as many as lengths says: int32 [batch], or nil for all. The
// result is f32: [batch, patch, 2] for answers, and otherwise [batch, width, classes or 1].
func (m *TaskModel) Forward(p *Pass, inputs, lengths *Node) *Node {
	batch := size(inputs, 0)
	states := m.encoder.encode(p, inputs, lengths, after(1))
	if m.pooler != nil {
		states = m.poolerNorm.apply(p, gelu.apply(p, m.pooler.apply(p, states)))
	}
	states = CastF32(p.dropout(states, m.dropout))
	if m.kind == Answers {
		return unrows(m.classifier.apply(p, states), batch)
	}
	mean := meanOverPatches(unrows(states, batch), lengths)
	if m.kind == Embeddings {
		return mean
	}
	return m.classifier.apply(p, mean)
}

// DecodeText reads as Forward does, and returns the loss [text, token] of writing each text, int32
// [text, 1 + token], after its first token. Every sample has equally many texts, which lie together.
func (m *TaskModel) DecodeText(p *Pass, inputs, lengths, texts *Node) *Node {
	encoded := memory{m.encoder.encode(p, inputs, lengths, nil), span{batch: size(inputs, 0), lengths: withFirst(lengths)}}
	return m.textDecoder.losses(p, texts, &encoded)
}

// meanOverPatches averages x [batch, patch, value] over each image's attended patches.
func meanOverPatches(x, lengths *Node) *Node {
	if lengths == nil {
		return graph.ReduceMean(x, 1)
	}
	weights := graph.Div(Attended(lengths, size(x, 1)), graph.InsertAxes(CastF32(lengths), -1))
	return graph.ReduceSum(graph.Mul(x, graph.InsertAxes(weights, -1)), 1)
}
