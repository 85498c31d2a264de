package objective

import (
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/chance"
	"foxing/internal/reading"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// Masked is the pretraining of PHD, PIXEL and PTP: predict the pixels under a mask, the text that
// was drawn, the letters in sight, or several of these.
type Masked struct {
	config   model.Config
	network  *model.MAE
	alphabet *reading.Alphabet
	seed     uint64
	shapes   Shapes
}

// NewMasked returns the objective. The seed decides the masks.
func NewMasked(config model.Config, seed uint64, shapes Shapes) *Masked {
	return &Masked{config: config, network: model.NewMAE(config), alphabet: reading.NewAlphabet(config.Alphabet), seed: seed, shapes: shapes}
}

// Layout returns the network's tensors.
func (o *Masked) Layout() *model.Layout { return &o.network.Layout }

// PredictsPatches reports whether the results include patches.
func (o *Masked) PredictsPatches() bool { return o.config.PatchLoss && !o.config.TextOnly }

// Check implements [Objective].
func (o *Masked) Check(sample feed.Sample) error {
	if o.config.TextLoss && len(sample.ContextTokens) > 0 {
		return errors.New("its tokens follow the image, and this model needs those in it; `synth generate --recipe ptp` makes such strips")
	}
	if err := o.config.CheckImage(sample.Image.Width, sample.Image.Height); err != nil {
		return err
	}
	if o.config.LetterLoss && !o.config.PatchLoss && sample.Lettering == nil {
		return errors.New("it has no letters, and this model has learnt only to name those")
	}
	if patches := o.config.Patches(sample.Image); o.PredictsPatches() && o.config.Masked(patches) == 0 {
		return fmt.Errorf("a mask ratio of %g hides none of its %d patches", o.config.MaskRatio, patches)
	}
	return checkTokens(o.config, sample.Tokens, sample.InputTokens)
}

// Mask returns the patches hidden from the network: the sample's own, or else new ones for each draw.
func (o *Masked) Mask(sample feed.Sample) []bool {
	if sample.Mask != nil || o.config.TextOnly {
		return sample.Mask
	}
	c, r := o.config, chance.Stream(o.seed, sample.Draw, "mask")
	patches := c.Patches(sample.Image)
	switch count := c.Masked(patches); c.Masking {
	case model.Rectangles:
		rows := sample.Image.Height / page.PatchSide
		return maskRectangles(r, page.Grid{Columns: patches / rows, Rows: rows}, count)
	case model.Uniform:
		return maskUniformly(r, patches, count)
	default:
		firstWithin := patches
		if c.Family == model.PIXEL {
			firstWithin = textPatches(c, sample)
		}
		return maskSpans(r, patches, count, firstWithin)
	}
}

// maskedBatch is the inputs of [Masked]. Lengths are int32 [batch], and count what is not padding.
type maskedBatch[T any] struct {
	Visible, Masked T // uint8 [batch, patch, value]; the masked ones only for a patch loss
	Order           T // int32 [batch, patch]: the numbers of the visible patches, then of the masked
	// Of strips only. Ranks say where each patch is in the order.
	Ranks, Lengths, VisibleLengths T

	Cells, Letters T // for a letter loss: int32 [batch, visible × cell] and [batch]

	Inputs, InputLengths   T // int32 [batch, 1 + token], in place of an image
	Targets, TargetLengths T // the same, for a text loss
}

// Pack implements [Objective]. The samples must be of one size, with equally many patches masked.
func (o *Masked) Pack(samples []feed.Sample) []device.Host {
	var batch maskedBatch[device.Host]
	inputs, targets := make([][]int32, len(samples)), make([][]int32, len(samples))
	for i, sample := range samples {
		inputs[i], targets[i] = sample.InputTokens, sample.Tokens
	}
	if o.config.TextOnly {
		batch.Inputs, batch.InputLengths = packTexts(o.config, inputs, o.shapes)
	} else {
		batch = o.packImages(samples)
	}
	if o.config.TextLoss {
		batch.Targets, batch.TargetLengths = packTexts(o.config, targets, o.shapes)
	}
	return device.Pack(batch)
}

// packImages lists each image's visible patches and then its masked ones.
func (o *Masked) packImages(samples []feed.Sample) maskedBatch[device.Host] {
	c, count := o.config, len(samples)
	patches, visible := c.Patches(samples[0].Image), 0
	order, ranks := make([]int32, 0, count*patches), make([]int32, count*patches)
	lengths, visibleLengths := make([]int32, count), make([]int32, count)
	for i, sample := range samples {
		var masked []int32
		lengths[i] = int32(textPatches(c, sample))
		for patch, hidden := range o.Mask(sample) {
			if hidden {
				masked = append(masked, int32(patch))
				continue
			}
			order = append(order, int32(patch))
			if int32(patch) < lengths[i] {
				visibleLengths[i]++
			}
		}
		order, visible = append(order, masked...), patches-len(masked)
		for rank, patch := range order[i*patches:] {
			ranks[i*patches+int(patch)] = int32(rank)
		}
	}
	from := func(first, slots int) device.Host {
		return packPatches(c, samples, slots, func(i, slot int) int { return int(order[i*patches+first+slot]) })
	}
	batch := maskedBatch[device.Host]{Visible: from(0, visible), Order: device.NewHost(order, count, patches)}
	if c.Strips() {
		batch.Ranks = device.NewHost(ranks, count, patches)
		batch.Lengths, batch.VisibleLengths = device.NewHost(lengths, count), device.NewHost(visibleLengths, count)
	}
	if c.PatchLoss {
		batch.Masked = from(visible, patches-visible)
	}
	if c.LetterLoss {
		batch.Cells, batch.Letters = o.packCells(samples, ranks, visible)
	}
	return batch
}

// Compute returns the results listed at [PretrainingLoss].
func (o *Masked) Compute(p *model.Pass, inputs []*model.Node) []*model.Node {
	batch := device.Unpack[maskedBatch[*model.Node]](inputs)
	var encoded model.Encoded
	if batch.Inputs != nil {
		encoded = o.network.EncodeText(p, batch.Inputs, batch.InputLengths)
	} else {
		encoded = o.network.Encode(p, batch.Visible, batch.Order, batch.VisibleLengths)
	}
	var sums [totalColumns]*model.Node
	var decoded []*model.Node
	if batch.Masked != nil {
		decoded = append(decoded, o.network.DecodePatches(p, encoded, batch.Ranks, batch.Lengths))
		predicted, flat := o.config.PatchErrors(decoded[0], batch.Masked)
		counts := graph.OnesLike(flat)
		if batch.Lengths != nil { // masks fall on padding too, which does not count
			masked := graph.SliceAxis(batch.Order, 1, graph.AxisRangeToEnd(batch.Visible.Shape().Dim(1)))
			counts = model.CastF32(graph.LessThan(masked, graph.InsertAxes(batch.Lengths, -1)))
		}
		total := func(x *model.Node) *model.Node { return graph.ReduceSum(graph.Mul(x, counts), 1) }
		sums[patchError], sums[flatError], sums[patchCount] = total(predicted), total(flat), total(counts)
	}
	if batch.Targets != nil {
		losses := o.network.DecodeText(p, encoded, batch.Targets)
		sums[textLoss], sums[tokenCount] = sumWithin(losses, batch.TargetLengths), batch.TargetLengths
	}
	if batch.Cells != nil {
		sumLetters(p, o.network.NameLetters(p, encoded), batch.Cells, &sums)
		sums[letterCount] = batch.Letters
	}
	return append(pretrainingResults(sums), decoded...)
}
