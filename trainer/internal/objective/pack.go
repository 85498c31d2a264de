package objective

import (
	"foxing/internal/pixel"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// Shapes says how closely a batch's length follows that of its longest sample.
type Shapes bool

// Where compiling is slow, a few lengths serve all batches.
const Exact, Few Shapes = false, true

// ShapesFor returns the choice that suits a device.
func ShapesFor(d *device.Device) Shapes { return Shapes(!d.CompilesQuickly()) }

// fit rounds a length up to a multiple of step, or of eight times that, but not past the limit.
func (s Shapes) fit(length, step, limit int) int {
	if s == Few {
		step *= 8
	}
	return min((max(length, 1)+step-1)/step*step, limit)
}

// lengthStep is what the lengths of strips and texts are rounded to.
const lengthStep = 8

// patchOf returns the pixels that a patch covers.
func patchOf(c model.Config, im page.Image, patch int) (left, top int) {
	columns := im.Width / c.PatchWidth
	return patch % columns * c.PatchWidth, patch / columns * page.PatchSide
}

// copyPatch writes one patch of a grey or RGB image as the network reads it.
func copyPatch(dst []uint8, c model.Config, im page.Image, patch int) {
	left, top := patchOf(c, im, patch)
	var room [page.PatchSide * 4 * page.PatchSide]uint8 // for the widest published patches
	values := dst[:0]
	if im.Channels == 1 {
		values = room[:0] // a patch's row alone is too short for the kernel
	}
	stride, rowValues := im.Width*im.Channels, c.PatchWidth*im.Channels
	for y, at := 0, top*stride+left*im.Channels; y < page.PatchSide; y, at = y+1, at+stride {
		values = append(values, im.Pix[at:at+rowValues]...)
	}
	if im.Channels == 1 {
		pixel.GreyToRGB(dst, values)
	}
}

// packPatches returns count patches of each sample, as named by which. Those past the image stay black.
func packPatches(c model.Config, samples []feed.Sample, count int, which func(sample, slot int) int) device.Host {
	pixels := make([]uint8, len(samples)*count*c.PatchValues())
	for i, sample := range samples {
		for slot := range count {
			if patch := which(i, slot); patch < c.Patches(sample.Image) {
				copyPatch(pixels[(i*count+slot)*c.PatchValues():], c, sample.Image, patch)
			}
		}
	}
	return device.NewHost(pixels, len(samples), count, c.PatchValues())
}

func inOrder(_, slot int) int { return slot }

// textPatches returns how many of a sample's patches are not padding.
func textPatches(c model.Config, sample feed.Sample) int {
	if sample.TextPatches <= 0 {
		return c.Patches(sample.Image)
	}
	return min(int(sample.TextPatches), c.Patches(sample.Image))
}

// packTexts returns texts of one length, [text, 1 + token], each after the mark of a beginning,
// and the number of tokens in each.
func packTexts(c model.Config, texts [][]int32, shapes Shapes) (tokens, lengths device.Host) {
	counts, longest := make([]int32, len(texts)), 0
	for i, text := range texts {
		counts[i] = int32(min(len(text), model.MaxTextTokens-1))
		longest = max(longest, len(text))
	}
	width := 1 + shapes.fit(longest, lengthStep, model.MaxTextTokens-1)
	ids := make([]int32, len(texts)*width)
	for i, text := range texts {
		ids[i*width] = c.Specials.Begin
		copy(ids[i*width+1:(i+1)*width], text)
	}
	return device.NewHost(ids, len(texts), width), device.NewHost(counts, len(texts))
}
