package objective

import (
	"foxing/internal/chance"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/model"
)

// The results of [Masked], for each image.
const (
	MaskedLoss       = iota
	MaskedFlatLoss   // of filling each masked patch with its own mean
	MaskedPrediction // the masked patches in the order of their numbers
)

// Masked is PHD's pretraining: predict the pixels under random rectangles.
type Masked struct {
	config  model.Config
	network *model.MAE
	seed    uint64
}

// NewMasked returns the objective. The seed decides the masks.
func NewMasked(config model.Config, seed uint64) *Masked {
	return &Masked{config: config, network: model.NewMAE(config), seed: seed}
}

// Layout returns the network's tensors.
func (o *Masked) Layout() *model.Layout { return &o.network.Layout }

// Mask returns the patches hidden from the network: the sample's own, or else new ones for each draw.
func (o *Masked) Mask(sample feed.Sample) []bool {
	if sample.Mask != nil {
		return sample.Mask
	}
	grid := o.config.Grid()
	return Rectangles(chance.Stream(o.seed, sample.Draw, "mask"), grid, grid.Patches()-o.config.Visible())
}

// Pack returns the visible patches, the masked patches, and the numbers of both. Every sample must
// have equally many masked.
func (o *Masked) Pack(samples []feed.Sample) []device.Host {
	batch, patches := len(samples), o.config.Grid().Patches()
	order := make([]int32, 0, batch*patches)
	hidden := 0
	for _, sample := range samples {
		var masked []int32
		for patch, isMasked := range o.Mask(sample) {
			if isMasked {
				masked = append(masked, int32(patch))
			} else {
				order = append(order, int32(patch))
			}
		}
		order, hidden = append(order, masked...), len(masked)
	}
	gather := func(from, count int) device.Host {
		pixels := make([]uint8, batch*count*model.PatchValues)
		for i, sample := range samples {
			for j, patch := range order[i*patches+from:][:count] {
				copyPatch(pixels[(i*count+j)*model.PatchValues:], sample.Image, int(patch))
			}
		}
		return device.NewHost(pixels, batch, count, model.PatchValues)
	}
	return []device.Host{gather(0, patches-hidden), gather(patches-hidden, hidden), device.NewHost(order, batch, patches)}
}

// Compute returns the results listed at [MaskedLoss].
func (o *Masked) Compute(p *model.Pass, batch []*model.Node) []*model.Node {
	visible, masked, order := batch[0], batch[1], batch[2]
	prediction := o.network.Predict(p, visible, order)
	loss, flatLoss := o.network.Errors(prediction, masked)
	return []*model.Node{MaskedLoss: loss, MaskedFlatLoss: flatLoss, MaskedPrediction: prediction}
}
