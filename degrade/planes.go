package degrade

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// A form is the state in which an effect needs the page.
type form int

const (
	wholePixels form = iota // as [page.Image] describes
	planes                  // one channel after another, so that every kernel is a grey one
	inking                  // planes, for an effect that leaves bare paper and solid ink as they are
	meshOnly                // the effect adds to the mesh, so that warps in a row are resampled once
)

func (f form) keepsLevels() bool { return f == inking || f == meshOnly }

func (j *job) prepare(needs form) {
	if needs == meshOnly {
		return
	}
	j.applyMesh()
	j.arrange(needs != wholePixels)
	if needs != wholePixels {
		j.watch()
	}
}

// arrange parts the channels or joins them.
func (j *job) arrange(planar bool) {
	if n := j.Width * j.Height; j.Channels == 3 && planar != j.planar {
		if old := j.redraw(3).Pix; planar {
			pixel.Split(j.Pix[:n], j.Pix[n:], j.Pix[2*n:], old)
		} else {
			pixel.Join(j.Pix, old[:n], old[n:], old[2*n:])
		}
	}
	j.planar = planar
}

// planes returns the channels of a planar page as grey images.
func (j *job) planes() []page.Image {
	n := j.Width * j.Height
	for c := range j.Channels {
		j.views[c] = page.Image{Pix: j.Pix[c*n:][:n], Width: j.Width, Height: j.Height, Channels: 1}
	}
	return j.views[:j.Channels]
}

// grey returns the page's one channel or else its green, which is most of the brightness.
func (j *job) grey() page.Image {
	n := j.Width * j.Height
	if j.planar || j.Channels == 1 {
		return j.planes()[j.Channels/2]
	}
	parted := sized(&j.copied.Pix, 3*n)
	pixel.Split(parted[:n], parted[n:], parted[2*n:], j.Pix)
	return page.Image{Pix: parted[n:][:n], Width: j.Width, Height: j.Height, Channels: 1}
}

// soften blurs each plane by a deviation in pixels, and hands over each row beside its blurred form.
// That lags behind the blur, so a row may be changed.
func (j *job) soften(deviation float64, use func(channel, y int, row, soft []uint8)) {
	j.gaussian.Reset(deviation)
	lag, waiting := j.gaussian.Reach(), &j.copied
	waiting.Reshape(j.Width, lag+1, 1)
	for c, plane := range j.planes() {
		for y, slot := 0, 0; y < j.Height+lag; y++ {
			if y < j.Height {
				j.gaussian.Row(waiting.Row(slot), plane.Pix, y)
			}
			if slot++; slot > lag {
				slot = 0
			}
			if y >= lag {
				use(c, y-lag, plane.Row(y-lag), waiting.Row(slot))
			}
		}
	}
}

// A dye is the share of red, green and blue that a stain takes away where it is fullest.
type dye colour

var (
	soot  = dye{1, 1, 1}
	rust  = dye{0.55, 0.95, 1.45} // foxing
	sepia = dye{0.7, 1, 1.5}      // acid and water in paper
)

// of returns the share for one of the page's channels. A grey page takes that of the brightness.
func (d dye) of(j *job, channel int) float64 {
	if j.Channels == 1 {
		return colour(d).luma()
	}
	return d[channel]
}

// stain darkens row y under a mask that starts at column x.
func (j *job) stain(x, y int, mask []uint8, d dye, darkness float64) {
	for c := range j.Channels {
		pixel.Mix(j.Pix[(c*j.Height+y)*j.Width+x:][:len(mask)], mask, 0, darkness*d.of(j, c))
	}
}

// stainByField darkens the whole page under the job's field.
func (j *job) stainByField(d dye, darkness float64) {
	for y := range j.Height {
		j.stain(0, y, j.field.Row(y), d, darkness)
	}
}

// cover moves row y towards a colour, under a mask that starts at column x.
func (j *job) cover(x, y int, mask []uint8, to [3]uint8, opacity float64) {
	for c := range j.Channels {
		pixel.Mix(j.Pix[(c*j.Height+y)*j.Width+x:][:len(mask)], mask, to[c], opacity)
	}
}

// thin takes from a mask in proportion to the job's field.
func (j *job) thin(x, y int, mask []uint8) { pixel.Mix(mask, j.field.Row(y)[x:], 0, 1) }

func greyOf(level uint8) [3]uint8 { return [3]uint8{level, level, level} }
