package objective

import (
	"math"
	"slices"

	"foxing/internal/quantile"
	"foxing/page"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

const (
	// paperQuantile of a patch's or a page's levels is bare paper, even in heavy type.
	paperQuantile = 0.85
	// inkedQuantile of the patches' spreads is that of a patch full of type, even on a sparse page.
	inkedQuantile = 0.9
)

// Complete returns the sample's image, in RGB, with the prediction in place of the masked patches.
//
// A network that predicts normalised patches says nothing of their brightness and contrast. These
// come from the visible patches, so that nothing in the picture derives from what was hidden.
func (o *Masked) Complete(sample feed.Sample, prediction []float32) page.Image {
	c, mask := o.config, o.Mask(sample)
	patches := slices.Collect(slices.Chunk(make([]uint8, len(mask)*c.PatchValues()), c.PatchValues()))
	var visible [][]uint8
	for patch, masked := range mask {
		if !masked {
			copyPatch(patches[patch], c, sample.Image, patch)
			visible = append(visible, patches[patch])
		}
	}
	paper, spread := paperAndSpread(visible)
	im := page.NewImage(sample.Image.Width, sample.Image.Height, model.Channels)
	for patch, masked := range mask {
		if masked {
			o.paint(patches[patch], prediction[:c.PatchValues()], paper, spread)
			prediction = prediction[c.PatchValues():]
		}
		left, top := patchOf(c, im, patch)
		for y, rowValues := 0, c.PatchWidth*model.Channels; y < page.PatchSide; y++ {
			copy(im.Row(top + y)[left*model.Channels:], patches[patch][y*rowValues:][:rowValues])
		}
	}
	return im
}

// paint turns one predicted patch into levels.
func (o *Masked) paint(pixels []uint8, values []float32, paper [model.Channels]float32, spread float32) {
	for channel := range model.Channels {
		scale, shift := page.White*o.config.Deviation[channel], page.White*o.config.Mean[channel]
		if o.config.NormalisePatches {
			scale, shift = spread, paper[channel]-spread*quantile.Of(every(values, channel), paperQuantile)
		}
		for i := channel; i < len(values); i += model.Channels {
			pixels[i] = uint8(min(max(values[i]*scale+shift+0.5, 0), page.White))
		}
	}
}

func paperAndSpread(patches [][]uint8) (paper [model.Channels]float32, spread float32) {
	var spreads []float32
	for _, patch := range patches {
		var sum, squares float64
		for _, level := range patch {
			sum, squares = sum+float64(level), squares+float64(level)*float64(level)
		}
		mean := sum / float64(len(patch))
		spreads = append(spreads, float32(math.Sqrt(max(squares/float64(len(patch))-mean*mean, 0))))
	}
	levels := slices.Concat(patches...)
	for channel := range paper {
		paper[channel] = float32(quantile.Of(every(levels, channel), paperQuantile))
	}
	return paper, quantile.Of(spreads, inkedQuantile)
}

// every returns one channel of interleaved values.
func every[T any](values []T, channel int) []T {
	picked := make([]T, len(values)/model.Channels)
	for i := range picked {
		picked[i] = values[i*model.Channels+channel]
	}
	return picked
}
