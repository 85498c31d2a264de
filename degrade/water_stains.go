package degrade

import (
	"math"

	"foxing/internal/chance"
	"foxing/internal/pixel"
)

// waterStains darkens the paper a little under enlarged clusters.
type waterStains struct {
	Count    ints  `yaml:"count" within:"1,100"`
	Size     ints  `yaml:"size" within:"100,10000"` // side of the square that holds one
	Darkness reals `yaml:"darkness" within:"0,1"`
	Centres  ints  `yaml:"centres" within:"1,100"`
	Reach    ints  `yaml:"reach" within:"0,50"`    // in hundredths of the size
	Spread   reals `yaml:"spread" within:"0.1,50"` // likewise
	Points   ints  `yaml:"points" within:"1,10000000"`
}

// stainCells is the side of a stain before it is enlarged, as in PHD's code.
const stainCells = 100

func newWaterStains() effect {
	return &waterStains{
		Count: span(1, 3), Size: span(180, 299), Darkness: span(0.03, 0.1),
		Centres: span(1, 5), Reach: span(10, 24), Spread: span(2.0, 10), Points: span(10_000, 99_999),
	}
}

func (w *waterStains) apply(j *job) bool {
	for range j.count("count", w.Count) {
		size := j.between("size", w.Size)
		left, top := j.place("x", size, j.Width), j.place("y", size, j.Height)
		weight := int(math.Round((1 - j.share("darkness", w.Darkness)) * pixel.Whole))
		if weight < pixel.Whole/2 {
			j.watch()
		}
		cells, stride := cluster{
			box:     stainCells,
			centres: j.between("centres", w.Centres),
			reach:   chance.Between(j.random, w.Reach.Low, w.Reach.High),
			spread:  j.uniform("spread", w.Spread),
			points:  j.between("points", w.Points),
		}.sweep(j)
		j.stencil.Enlarge(cells, stride, stainCells, size)
		shade(j, left, top, size, weight)
	}
	return true
}

// shade darkens the page under the job's stencil, whose corner is at left, top.
func shade(j *job, left, top, size, weight int) {
	from, to := max(left, 0), min(left+size, j.Width)
	for y := max(top, 0); y < min(top+size, j.Height); y++ {
		mask := j.stencil.Row(y - top)
		if mask == nil {
			continue
		}
		mask = mask[from-left : to-left]
		if j.Channels == 3 {
			wide := sized(&j.line, 3*len(mask))
			pixel.GreyToRGB(wide, mask)
			mask = wide
		}
		pixel.Shade(j.Row(y)[from*j.Channels:to*j.Channels], mask, weight)
	}
}
