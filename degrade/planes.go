package degrade

import (
	"iter"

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

// bandRows is how many rows are worked on at once. A call for each would cost as much as its pixels.
func (j *job) bandRows() int {
	const bandBytes = 4096
	return max(bandBytes/j.Width, 1)
}

// bands yields the first row of each band of a plane, and its pixels.
func (j *job) bands(plane page.Image) iter.Seq2[int, []uint8] {
	return func(yield func(int, []uint8) bool) {
		for y, rows := 0, j.bandRows(); y < j.Height && yield(y, plane.Pix[y*j.Width:min(y+rows, j.Height)*j.Width]); {
			y += rows
		}
	}
}

// fieldOver returns the job's field for a band.
func (j *job) fieldOver(y int, band []uint8) []uint8 { return j.field.Rows(y, len(band)/j.Width) }

// soften blurs each plane by a deviation in pixels, and hands over each band beside its blurred form.
// That lags behind the blur, so a band may be changed.
func (j *job) soften(deviation float64, use func(channel, y int, band, soft []uint8)) {
	j.gaussian.Reset(deviation)
	rows := j.bandRows()
	lag, waiting := (j.gaussian.Reach()+rows-1)/rows, &j.copied
	waiting.Reshape(j.Width*rows, lag+1, 1)
	for c, plane := range j.planes() {
		blurred := 0 // bands
		for y, band := range j.bands(plane) {
			for ; blurred <= y/rows+lag && blurred*rows < j.Height; blurred++ {
				top := blurred * rows
				j.gaussian.Rows(waiting.Row(blurred % (lag + 1))[:min(rows, j.Height-top)*j.Width], plane.Pix, j.Width, top)
			}
			use(c, y, band, waiting.Row(y / rows % (lag + 1))[:len(band)])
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

// stain darkens the page under a mask that starts at column x of row y.
func (j *job) stain(x, y int, mask []uint8, d dye, darkness float64) {
	for c := range j.Channels {
		pixel.Mix(j.Pix[(c*j.Height+y)*j.Width+x:][:len(mask)], mask, 0, darkness*d.of(j, c))
	}
}

// stainByField darkens the whole page under the job's field.
func (j *job) stainByField(d dye, darkness float64) {
	for y, band := range j.bands(j.grey()) {
		j.stain(0, y, j.fieldOver(y, band), d, darkness)
	}
}

// cover moves the page towards a colour, under such a mask.
func (j *job) cover(x, y int, mask []uint8, to [3]uint8, opacity float64) {
	for c := range j.Channels {
		pixel.Mix(j.Pix[(c*j.Height+y)*j.Width+x:][:len(mask)], mask, to[c], opacity)
	}
}

// thin takes from a mask in proportion to the job's field.
func (j *job) thin(x, y int, mask []uint8) {
	pixel.Mix(mask, j.field.Rows(y, (x+len(mask)-1)/j.Width+1)[x:], 0, 1)
}

func greyOf(level uint8) [3]uint8 { return [3]uint8{level, level, level} }
