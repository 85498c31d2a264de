package objective

import (
	"errors"
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/model"
)

// Masked is the pretraining of PHD, PIXEL and PTP: predict the pixels under a mask, the text that
// was drawn, or both.
type Masked struct {
	config  model.Config
	network *model.Denoiser
	seed    uint64
	shapes  Shapes
}

// NewMasked returns the objective. The seed decides the masks.
func NewMasked(config model.Config, seed uint64, shapes Shapes) *Masked {
	return &Masked{config: config, network: model.NewDenoiser(config), seed: seed, shapes: shapes}
}

// Layout returns the network's tensors.
func (o *Masked) Layout() *model.Layout { return &o.network.Layout }

// Paints reports whether the results include patches.
func (o *Masked) Paints() bool { return o.config.PatchLoss && !o.config.TextOnly }

// Check implements [Objective].
func (o *Masked) Check(sample feed.Sample) error {
	if o.config.TextLoss && len(sample.ContextTokens) > 0 {
		return errors.New("its tokens follow the image, and this model needs those in it; `synth generate --recipe ptp` makes such strips")
	}
	if err := o.config.CheckImage(sample.Image.Width, sample.Image.Height); err != nil {
		return err
	}
	if patches := o.config.Patches(sample.Image); o.Paints() && o.config.Masked(patches) == 0 {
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

// Pack implements [Objective]. The samples must be of one size, with equally many patches masked.
func (o *Masked) Pack(samples []feed.Sample) []device.Host {
	c := o.config
	column := func(of func(feed.Sample) []int32) []device.Host {
		texts := make([][]int32, len(samples))
		for i, sample := range samples {
			texts[i] = of(sample)
		}
		tokens, lengths := packTexts(c, texts, o.shapes)
		return []device.Host{tokens, lengths}
	}
	var batch []device.Host
	if c.TextOnly {
		batch = column(func(s feed.Sample) []int32 { return s.InputTokens })
	} else {
		batch = o.packImages(samples)
	}
	if c.TextLoss {
		batch = append(batch, column(func(s feed.Sample) []int32 { return s.Tokens })...)
	}
	return batch
}

// packImages lists each image's visible patches and then its masked ones.
func (o *Masked) packImages(samples []feed.Sample) []device.Host {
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
			if order = append(order, int32(patch)); int32(patch) < lengths[i] {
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
	batch := []device.Host{from(0, visible), device.NewHost(order, count, patches)}
	if c.Strips() {
		batch = append(batch, device.NewHost(visibleLengths, count), device.NewHost(ranks, count, patches), device.NewHost(lengths, count))
	}
	if c.PatchLoss {
		batch = append(batch, from(visible, patches-visible))
	}
	return batch
}

// Compute returns the results listed at [PretrainingLoss].
func (o *Masked) Compute(p *model.Pass, batch []*model.Node) []*model.Node {
	in := inputs(batch)
	var sums [totalColumns]*model.Node
	var encoded model.Encoded
	var painted []*model.Node
	if o.config.TextOnly {
		encoded = o.network.EncodeText(p, in.next(), in.next())
	} else {
		var visibleLengths, ranks, lengths *model.Node
		visible, order := in.next(), in.next()
		if o.config.Strips() {
			visibleLengths, ranks, lengths = in.next(), in.next(), in.next()
		}
		encoded = o.network.Encode(p, visible, order, visibleLengths)
		if o.config.PatchLoss {
			painted = append(painted, o.network.Paint(p, encoded, ranks, lengths))
			predicted, flat := o.config.PatchErrors(painted[0], in.next())
			counts := graph.OnesLike(flat)
			if lengths != nil { // masks fall on padding too, which does not count
				masked := graph.SliceAxis(order, 1, graph.AxisRangeToEnd(visible.Shape().Dim(1)))
				counts = graph.ConvertDType(graph.LessThan(masked, graph.InsertAxes(lengths, -1)), dtypes.Float32)
			}
			total := func(x *model.Node) *model.Node { return graph.ReduceSum(graph.Mul(x, counts), 1) }
			sums[patchError], sums[flatError], sums[patchCount] = total(predicted), total(flat), total(counts)
		}
	}
	if o.config.TextLoss {
		texts, lengths := in.next(), in.next()
		sums[textLoss], sums[tokenCount] = sumWithin(o.network.Write(p, encoded, texts), lengths), lengths
	}
	return append(pretrainingResults(sums), painted...)
}
