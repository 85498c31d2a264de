package degrade

import (
	"math"

	"foxing/internal/pixel"
	"foxing/page"
)

// marks is a mask as large as the page, for things that cover little of it. It knows which part of
// each row has been drawn on, and is blank between effects.
type marks struct {
	cover    page.Image
	from, to []int
	drawn    bool
}

// A nib is what a mark is drawn with. Lengths are pixels.
type nib struct {
	radius   float64 // at which the cover is half
	softness float64 // the width of the edge; 1 is sharp
	opacity  float64
}

// dab draws a disc.
func (j *job) dab(at vector, n nib) { j.segment(at, at, n) }

// stroke draws a straight line with round ends.
func (j *job) stroke(from, to vector, n nib) {
	// Short pieces, since each visits all of its upright box.
	way := to.minus(from)
	pieces := math.Floor(min(math.Abs(way.x), math.Abs(way.y))/(4+n.radius+n.radius+n.softness)) + 1
	for k := range int(pieces) {
		j.segment(from.plus(way.times(float64(k)/pieces)), from.plus(way.times(float64(k+1)/pieces)), n)
	}
}

// curve draws through the places that path gives from 0 to 1.
func (j *job) curve(pieces int, n nib, path func(t float64) vector) {
	from := path(0)
	for k := range pieces {
		to := path(float64(k+1) / float64(pieces))
		j.stroke(from, to, n)
		from = to
	}
}

func (j *job) segment(a, b vector, n nib) {
	m := &j.marks
	if !m.drawn {
		m.cover.Reshape(j.Width, j.Height, 1)
		m.from, m.to, m.drawn = sized(&m.from, j.Height), sized(&m.to, j.Height), true
		for y := range m.from {
			m.from[y], m.to[y] = j.Width, 0
		}
	}
	reach := n.radius + product(n.softness, 0.5)
	left, right := max(0, int(min(a.x, b.x)-reach)), min(j.Width, int(max(a.x, b.x)+reach+1))
	top, bottom := max(0, int(min(a.y, b.y)-reach)), min(j.Height, int(max(a.y, b.y)+reach+1))
	if left >= right || top >= bottom {
		return
	}
	for y := top; y < bottom; y++ {
		m.from[y], m.to[y] = min(m.from[y], left), max(m.to[y], right)
	}
	first, way, full := vector{float64(left) + 0.5, float64(top) + 0.5}.minus(a), b.minus(a), 255*min(n.opacity, 1)
	pixel.Pen{
		X: float32(first.x), Y: float32(first.y), WayX: float32(way.x), WayY: float32(way.y),
		Reach: float32(reach), Slope: float32(full / n.softness), Full: float32(full),
	}.Draw(m.cover.Pix[top*j.Width+left:], j.Width, right-left, bottom-top)
}

// useMarks hands over each row that has been drawn on, from column x, and wipes the marks.
func (j *job) useMarks(use func(x, y int, mask []uint8)) {
	m := &j.marks
	for y := 0; m.drawn && y < j.Height; y++ {
		if from := m.from[y]; from < m.to[y] {
			blocks := (m.to[y] - from + pixel.Block - 1) / pixel.Block // whole ones are fastest
			mask := m.cover.Pix[y*j.Width:][from:min(from+blocks*pixel.Block, j.Width)]
			use(from, y, mask)
			clear(mask)
		}
	}
	m.drawn = false
}

// useRagged is [job.useMarks] for soft marks that are to get a sharp, torn edge where their cover
// was about half. The job's field shapes that edge.
func (j *job) useRagged(use func(x, y int, mask []uint8)) {
	j.useMarks(func(x, y int, mask []uint8) {
		j.thin(x, y, mask)
		pixel.Ramp(mask, mask, 64, 0, 4)
		use(x, y, mask)
	})
}
