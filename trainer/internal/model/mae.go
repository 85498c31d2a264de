package model

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// pixelDecoderEpsilon is that of the last norm in PIXEL's decoder, which its code leaves at PyTorch's default.
const pixelDecoderEpsilon = 1e-5

// patchEpsilon is added to a patch's variance before the patch is divided by its spread.
const patchEpsilon = 1e-6

// MAE is what PHD, PIXEL and PTP pretrain: an encoder of the visible patches, with MAE's
// decoder of the masked ones, a decoder of the text, a head for letters, or several. [MAE.Encode], [MAE.DecodePatches] and
// [Config.PatchErrors] are the forward_encoder, forward_decoder and forward_loss of MAE's own code.
type MAE struct {
	Layout
	image        *imageEncoder
	text         encoder // in its place, in the text-only comparison
	patchDecoder *patchDecoder
	textDecoder  *textStack
	letterHead   *letterHead
}

// patchDecoder is MAE's decoder.
type patchDecoder struct {
	bridge, predict      linear
	maskToken, positions *Tensor
	stack                stack
}

// NewMAE declares the network. The configuration must pass [Config.Check].
func NewMAE(c Config) *MAE {
	m := &MAE{}
	l := &m.Layout
	if c.TextLoss {
		m.textDecoder = newTextDecoder(l, c, newTextVocabulary(l, c))
	}
	if c.TextOnly {
		m.text = newTextEncoder(l, c, m.textDecoder.tokens)
	} else {
		m.image = newImageEncoder(l, c, Frozen)
	}
	if c.PatchLoss && !c.TextOnly {
		l.begin(imageDecoder)
		last := newLayerNorm(l, "decoder.decoder_norm", c.DecoderWidth, c.NormEpsilon)
		if c.Strips() {
			last.epsilon = pixelDecoderEpsilon
		}
		m.patchDecoder = &patchDecoder{
			bridge:    newLinear(l, "decoder.decoder_embed", c.Width, c.DecoderWidth),
			maskToken: l.add("decoder.mask_token", Undecayed, normal(tokenDeviation), 1, 1, c.DecoderWidth),
			positions: newPositions(l, "decoder.decoder_pos_embed", Frozen, c.Grid(), c.DecoderWidth),
			stack:     newViTStack(l, "decoder.decoder_layers", c.decoderSize(), last, c),
			predict:   newLinear(l, "decoder.decoder_pred", c.DecoderWidth, c.PatchValues()),
		}
	}
	if c.LetterLoss {
		m.letterHead = newLetterHead(l, c)
	}
	l.seal()
	return m
}

// Encoded is a batch that has been through the encoder.
type Encoded struct {
	memory
	places *Node // int32 [batch, 1 + patch]: the position of CLS, of each visible patch and of each masked one
}

// Encode reads the visible patches, uint8 [batch, visible, value]. Order gives their numbers and
// then those of the masked patches, int32 [batch, patch]. Lengths, int32 [batch] or nil, count the
// visible patches that are not padding.
func (m *MAE) Encode(p *Pass, visible, order, lengths *Node) Encoded {
	batch := size(visible, 0)
	cls := graph.Zeros(order.Graph(), shapes.Make(dtypes.Int32, batch, 1))
	places := graph.Concatenate([]*Node{cls, graph.AddScalar(order, 1)}, 1)
	s := span{batch: batch, lengths: withFirst(lengths)}
	positions := lookUp(graph.Squeeze(p.weight(m.image.positions), 0), head(places, 1+size(visible, 1)))
	return Encoded{memory{m.image.apply(p, visible, positions, s), s}, places}
}

// EncodeText reads int32 tokens [batch, 1 + token] in place of an image.
func (m *MAE) EncodeText(p *Pass, tokens, lengths *Node) Encoded {
	return Encoded{memory: memory{m.text.encode(p, tokens, lengths, nil), span{batch: size(tokens, 0), lengths: withFirst(lengths)}}}
}

// DecodePatches returns the masked patches, f32 [batch, masked, value].
//
// A transformer does not care about order, so a page's patches are never put back in place, and
// the gradient needs no scatter. A strip's padding must come last: its ranks, int32 [batch, patch],
// say where each patch is in the order, and its lengths how many are not padding.
func (m *MAE) DecodePatches(p *Pass, e Encoded, ranks, lengths *Node) *Node {
	d := m.patchDecoder
	x := unrows(d.bridge.apply(p, e.states), e.batch)
	seen := size(x, 1)
	gaps := graph.BroadcastToDims(p.master(d.maskToken), e.batch, size(e.places, 1)-seen, size(x, 2))
	x = graph.Add(graph.Concatenate([]*Node{x, p.cast(gaps)}, 1), lookUp(graph.Squeeze(p.weight(d.positions), 0), e.places))
	s := span{pick: after(seen)}
	if lengths != nil {
		x = at(graph.Concatenate([]*Node{head(e.places, 1), graph.AddScalar(ranks, 1)}, 1))(x)
		s = span{lengths: withFirst(lengths), pick: at(after(seen)(e.places))}
	}
	return unrows(CastF32(d.predict.apply(p, d.stack.apply(p, x, s))), e.batch)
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

// DecodeText returns the loss [batch, token] of writing each text, int32 [batch, 1 + token], after its first token.
func (m *MAE) DecodeText(p *Pass, e Encoded, texts *Node) *Node {
	return m.textDecoder.losses(p, texts, &e.memory)
}
