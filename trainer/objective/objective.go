// Package objective pairs each network with what it is asked to do: samples are packed into the
// tensors of a batch, and a graph turns those into losses and predictions.
package objective

import (
	"foxing/page"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/learn"
	"foxing/trainer/model"
)

// Objective can be computed on samples.
type Objective interface {
	learn.Objective
	// Pack turns decoded samples into the batch that Compute takes. It is safe for concurrent use.
	Pack(samples []feed.Sample) []device.Host
}

// copyPatch writes one patch of a grey or RGB image as the network reads it.
func copyPatch(dst []uint8, im page.Image, patch int) {
	const rowValues = page.PatchSide * model.Channels
	box := page.GridOf(im.Width, im.Height).Box(patch)
	for y := range page.PatchSide {
		from := im.Row(int(box.Y0) + y)[int(box.X0)*im.Channels : int(box.X1)*im.Channels]
		to := dst[y*rowValues:][:rowValues]
		if im.Channels == model.Channels {
			copy(to, from)
			continue
		}
		for x, level := range from {
			to[3*x], to[3*x+1], to[3*x+2] = level, level, level
		}
	}
}
