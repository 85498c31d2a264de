package detect

import (
	"image"
	"math"
	"slices"

	"foxing/page"
)

const (
	// maxSkew is the steepest slope of the lines that is looked for: 10 degrees.
	maxSkew = 0.176
	// maxShear is how far the columns may lean from square to the lines, as microfilm often does: 1.5 degrees.
	maxShear = 0.026
	// tiltSample is how many letters are enough to measure a slope.
	tiltSample = 8000
	// stripWidth, in type sizes, is about a newspaper's column.
	stripWidth = 30
	// binsToASize resolves the feet of letters, which stray by about a quarter of the type size.
	binsToASize = 4
	// skewStep is the first step between slopes: it tilts a strip by one bin, so no peak is missed.
	skewStep = 0.008
	// shearStep is finer, since a column is longer than it is wide.
	shearStep = 0.002
	// Centred or ragged text has no edges to go by, so the columns lean only if that is this much sharper.
	shearGain = 1.1
	// A search has so many rounds, each so many times finer, and ends near a thirtieth of a degree.
	rounds, refinement = 3, 4
)

// tilt is how a page lies: its lines drop by across pixels per pixel to the right, and its
// columns move right by down pixels per pixel of descent. Two shears undo it.
type tilt struct {
	across, down  float64
	width, height int // of the page as it lies
}

func findTilt(letters []blob, size float64, width, height int) tilt {
	t := tilt{width: width, height: height}
	t.across = bestSlope(lineSharpness(letters, size, width, height), 0, maxSkew, skewStep, 1)
	t.down = bestSlope(edgeSharpness(letters, size, width, height), -t.across, maxShear, shearStep, shearGain)
	return t
}

// bestSlope searches around a slope, coarsely and then finely. It moves only for that much gain.
func bestSlope(sharpness func(float64) float64, start, reach, step, gain float64) float64 {
	best, most := start, gain*sharpness(start)
	for range rounds {
		for centre, slope := best, best-reach; slope <= centre+reach; slope += step {
			if value := sharpness(slope); value > most {
				best, most = slope, value
			}
		}
		reach, step = step, step/refinement
	}
	return best
}

// lineSharpness measures how well the letters' feet gather in rows. It does so in strips, since
// the lines of neighbouring columns need not meet.
func lineSharpness(letters []blob, size float64, width, height int) func(float64) float64 {
	strip, bin := int(stripWidth*size), size/binsToASize
	rows := int((float64(height)+product(2*maxSkew, float64(strip)))/bin) + 4
	counts := make([]float32, (width/strip+1)*rows)
	keep := len(letters)/tiltSample + 1
	type foot struct {
		strip int
		x, y  float64
	}
	feet := make([]foot, 0, len(letters)/keep)
	for _, b := range letters {
		if b.y1/strip%keep == b.centreX()/strip%keep { // whole patches, so that lines stay lines
			feet = append(feet, foot{b.centreX() / strip * rows, float64(b.centreX()%strip-strip/2) / bin, (float64(b.y1) + product(maxSkew, float64(strip))) / bin})
		}
	}
	return func(slope float64) (sum float64) {
		clear(counts)
		for _, f := range feet {
			y := f.y - product(slope, f.x)
			at, part := f.strip+int(y), float32(y-math.Floor(y))
			counts[at] += 1 - part
			counts[at+1] += part
		}
		for i, n := range counts[1:] {
			sum += float64((n + counts[i]) * (n + counts[i]))
		}
		return sum
	}
}

// edgeSharpness measures how abruptly the amount of text changes from left to right.
func edgeSharpness(letters []blob, size float64, width, height int) func(float64) float64 {
	bin, margin := size/binsToASize, product(2*(maxSkew+maxShear), float64(height))
	changes := make([]int, int((float64(width)+2*margin)/bin)+1)
	return func(slope float64) (sum float64) {
		clear(changes)
		for _, b := range letters {
			shift := margin - product(slope, float64(b.y0))
			changes[int((float64(b.x0)+shift)/bin)]++
			changes[int((float64(b.x1)+shift)/bin)]--
		}
		for i := 2; i < len(changes); i++ {
			change := changes[i] + changes[i-1] + changes[i-2]
			sum += float64(change * change)
		}
		return sum
	}
}

// degrees returns the angle by which to turn the page clockwise, to a hundredth.
func (t tilt) degrees() float64 { return -math.Round(math.Atan(t.across)*18000/math.Pi) / 100 }

// drop is what levelling adds to y in column x, and shift what it then adds to x in levelled row y.
func (t tilt) drop(x float64) float64 {
	return max(t.across*float64(t.width), 0) - product(t.across, x)
}

func (t tilt) shift(y float64) float64 {
	return max(t.down*(float64(t.height)+product(math.Abs(t.across), float64(t.width))), 0) - product(t.down, y)
}

// product keeps arm64 from fusing a multiplication with an addition, which would round differently.
func product(a, b float64) float64 { return float64(a * b) }

func (t tilt) levelledSize() (width, height int) {
	height = t.height + int(math.Abs(t.across)*float64(t.width)) + 2
	return t.width + int(math.Abs(t.down)*float64(height)) + 2, height
}

// level appends the runs with the tilt taken out.
func (t tilt) level(levelled, runs []run) []run {
	drops, ends := make([]int32, t.width), make([]int32, t.width) // ends: where each drop gives way to the next
	for x := t.width - 1; x >= 0; x-- {
		drops[x], ends[x] = int32(t.drop(float64(x))+0.5), int32(x+1)
		if x+1 < t.width && drops[x] == drops[x+1] {
			ends[x] = ends[x+1]
		}
	}
	_, height := t.levelledSize()
	next := make([]int32, height+1) // a counting sort by row
	for _, r := range runs {
		for x := r.x0; x < r.x1; x = ends[x] {
			next[r.y+drops[x]+1]++
		}
	}
	for y := range height {
		next[y+1] += next[y]
	}
	pieces := slices.Grow(levelled, int(next[height]))[:next[height]]
	place := func(row []run) {
		for _, r := range row {
			for x := r.x0; x < r.x1; x = ends[x] {
				y := r.y + drops[x]
				pieces[next[y]] = run{y, x, min(ends[x], r.x1)}
				next[y]++
			}
		}
	}
	if t.across >= 0 {
		place(runs)
	} else { // the left end of a levelled row comes from the lowest row
		for end := len(runs); end > 0; {
			start := end - 1
			for start > 0 && runs[start-1].y == runs[start].y {
				start--
			}
			place(runs[start:end])
			end = start
		}
	}
	levelled = pieces[:0]
	for _, r := range pieces {
		shift := int32(max(t.shift(float64(r.y)), 0) + 0.5)
		if n := len(levelled) - 1; n >= 0 && levelled[n].y == r.y && levelled[n].x1 == r.x0+shift {
			levelled[n].x1 = r.x1 + shift
		} else {
			levelled = append(levelled, run{r.y, r.x0 + shift, r.x1 + shift})
		}
	}
	return levelled
}

// source returns where a point of the sheet lies on the page.
func (t tilt) source(x, y int) (float64, float64) {
	sourceX := float64(x) - t.shift(float64(y))
	return sourceX, float64(y) - t.drop(sourceX)
}

// onPage returns the nearest pixels of the page to some of the sheet.
func (t tilt) onPage(points []image.Point) []page.Point {
	moved := make([]page.Point, len(points))
	for i, p := range points {
		x, y := t.source(p.X, p.Y)
		x, y = min(max(x, 0), float64(t.width)), min(max(y, 0), float64(t.height))
		moved[i] = page.Point{X: float32(math.Round(x)), Y: float32(math.Round(y))}
	}
	return moved
}

// inside returns a box, widened to whole steps, less what would then lie off the page.
func (t tilt) inside(b box, step int) box {
	b = box{b.x0 / step * step, b.y0 / step * step, (b.x1 + step - 1) / step * step, (b.y1 + step - 1) / step * step}
	var left, top, right, foot float64
	for _, corner := range b.corners() {
		x, y := t.source(corner.X, corner.Y)
		left, top, right, foot = max(left, -x), max(top, -y), max(right, x-float64(t.width)), max(foot, y-float64(t.height))
	}
	steps := func(excess float64) int { return int(math.Ceil(excess/float64(step))) * step }
	width, height := t.levelledSize()
	return box{b.x0 + steps(left), b.y0 + steps(top), b.x1 - steps(right), b.y1 - steps(foot)}.within(box{0, 0, width / step * step, height / step * step})
}

// nearEdge reports whether a box comes within that distance of the page's edge.
func (s *sheet) nearEdge(b box, distance int) bool {
	if s.isInset {
		return false
	}
	t := s.tilt
	for _, p := range t.onPage(b.corners()) {
		if min(int(p.X), int(p.Y), t.width-int(p.X), t.height-int(p.Y)) <= distance {
			return true
		}
	}
	return false
}
