package model

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// PatchEpsilon is added to a patch's variance before the patch is divided by its spread.
const PatchEpsilon = 1e-6

// MAE is the masked autoencoder that PHD pretrains.
//
// Its inputs list each image's visible patches first and its masked patches last, with their
// numbers beside them. A transformer does not care about order, so the patches are never put back
// in place, and the gradient needs no scatter.
type MAE struct {
	Layout
	encoder              encoder
	bridge, predict      linear
	maskToken, positions *Tensor
	decoder              stack
}

// NewMAE declares the network. The configuration must pass [Config.Check].
func NewMAE(c Config) *MAE {
	m := &MAE{}
	l := &m.Layout
	m.encoder = newEncoder(l, c, Frozen)
	m.bridge = newLinear(l, "decoder.decoder_embed", c.Width, c.DecoderWidth)
	m.maskToken = l.add("decoder.mask_token", Undecayed, normal(tokenDeviation), 1, 1, c.DecoderWidth)
	m.positions = newPositions(l, "decoder.decoder_pos_embed", Frozen, c.Grid(), c.DecoderWidth)
	m.decoder = stack{
		blocks: newViTBlocks(l, "decoder.decoder_layers", c.decoderSize(), c),
		norm:   newLayerNorm(l, "decoder.decoder_norm", c.DecoderWidth, c.NormEpsilon),
	}
	m.predict = newLinear(l, "decoder.decoder_pred", c.DecoderWidth, PatchValues)
	l.seal()
	return m
}

// Predict returns the masked patches, f32 [batch, masked, PatchValues], from the visible ones,
// uint8 [batch, visible, PatchValues], and the numbers of all, int32 [batch, visible + masked].
func (m *MAE) Predict(p *Pass, visible, order *Node) *Node {
	batch, seen := size(visible, 0), 1+size(visible, 1)
	cls := graph.Zeros(order.Graph(), shapes.Make(dtypes.Int32, batch, 1))
	places := graph.InsertAxes(graph.Concatenate([]*Node{cls, graph.AddScalar(order, 1)}, 1), -1)
	lookUp := func(table *Tensor, places *Node) *Node {
		return graph.Gather(graph.Squeeze(p.weight(table), 0), places)
	}

	x := m.encoder.embed(p, visible, lookUp(m.encoder.positions, head(places, seen)))
	x = unrows(m.bridge.apply(p, m.encoder.stack.apply(p, x, nil, 0)), batch) // [batch, seen, decoder width]
	gaps := graph.BroadcastToDims(p.master(m.maskToken), batch, size(places, 1)-seen, size(x, 2))
	x = graph.Add(graph.Concatenate([]*Node{x, p.narrow(gaps)}, 1), lookUp(m.positions, places))
	return unrows(widen(m.predict.apply(p, m.decoder.apply(p, x, nil, seen))), batch)
}

// Errors returns two mean squared errors for each image: that of the prediction, and that of
// filling each masked patch with its own mean.
func (m *MAE) Errors(prediction, masked *Node) (model, flat *Node) {
	target := m.encoder.levels(masked)
	centred := graph.Sub(target, rowMean(target))
	if m.encoder.config.NormalisePatches {
		variance := graph.DivScalar(graph.ReduceAndKeep(graph.Square(centred), graph.ReduceSum, -1), PatchValues-1)
		centred = graph.Mul(centred, graph.Rsqrt(graph.AddScalar(variance, PatchEpsilon)))
		target = centred
	}
	meanSquare := func(x *Node) *Node { return graph.ReduceMean(graph.ReduceMean(graph.Square(x), 2), 1) }
	return meanSquare(graph.Sub(prediction, target)), meanSquare(centred)
}
