package lines

import (
	"math"
	"slices"

	"foxing/internal/polygon"
	"foxing/internal/quantile"
	"foxing/page"
)

const (
	cellWidth = 8 // pixels
	// step is the distance between the pixels that are compared. A blurred edge is about as wide.
	step = 2
)

// strokes is how much a levelled region changes from left to right, in each cell of each row.
type strokes struct {
	corner, along page.Point // of the region on the levelled page, and the way of its rows on the real one
	width, height int
	inside        []page.Point // its outline, from its corner and less the clearance
	cells         int
	sums          []int32 // [row][cell + 1], of all the cells before
	changes       []uint8
}

// onPage returns where a point of the levelled region lies.
func (s *strokes) onPage(x, y float32) page.Point {
	x, y = x+s.corner.X, y+s.corner.Y
	return page.Point{X: x*s.along.X - y*s.along.Y, Y: x*s.along.Y + y*s.along.X}
}

// measure takes in a region of a page that is to be turned clockwise by skew degrees.
func (s *strokes) measure(grey page.Image, region []page.Point, skew float32) {
	sin, cos := math.Sincos(-float64(skew) * math.Pi / 180)
	s.along = page.Point{X: float32(cos), Y: float32(sin)}
	levelled := func(points []page.Point) (turned []page.Point) {
		for _, p := range points {
			turned = append(turned, page.Point{X: p.X*s.along.X + p.Y*s.along.Y, Y: p.Y*s.along.X - p.X*s.along.Y})
		}
		return turned
	}
	outline, corners := levelled(region), grey.Bounds().Quad()
	box := page.Bounds(outline).Intersect(page.Bounds(levelled(corners[:])))
	s.corner, s.width, s.height = page.Point{X: float32(box.X0), Y: float32(box.Y0)}, max(int(box.X1-box.X0), 0), max(int(box.Y1-box.Y0), 0)
	s.inside = polygon.Grown(outline, -clearance)
	for i, p := range s.inside {
		s.inside[i] = page.Point{X: p.X - s.corner.X, Y: p.Y - s.corner.Y}
	}
	s.cells = (s.width + cellWidth - 1) / cellWidth
	samples := s.cells * cellWidth / step
	s.changes = append(s.changes[:0], make([]uint8, samples*s.height)...)
	for y := range s.height {
		crossings := crossingsAt(outline, s.corner.Y+float32(y)+0.5)
		for i := 0; i+1 < len(crossings); i += 2 {
			from, to := max(int(crossings[i]-s.corner.X)/step, 0), min(int(crossings[i+1]-s.corner.X)/step, samples)
			s.changesAlong(s.changes[y*samples:][:samples], grey, from, to, y)
		}
	}
	s.addUp(samples)
}

// crossingsAt returns where a row enters and leaves a polygon.
func crossingsAt(outline []page.Point, y float32) (xs []float32) {
	for i, a := range outline {
		if b := outline[(i+1)%len(outline)]; (a.Y <= y) != (b.Y <= y) {
			xs = append(xs, a.X+(b.X-a.X)*(y-a.Y)/(b.Y-a.Y))
		}
	}
	slices.Sort(xs)
	return xs
}

// changesAlong compares each of some samples of a row with the one before it.
func (s *strokes) changesAlong(changes []uint8, grey page.Image, from, to, row int) {
	const one = 1 << 16
	start := s.onPage(float32(from*step)+0.5, float32(row)+0.5)
	x, y, dx, dy := int(start.X*one), int(start.Y*one), int(s.along.X*step*one), int(s.along.Y*step*one)
	before := -1
	for i := from; i < to; i, x, y = i+1, x+dx, y+dy {
		if uint(x>>16) >= uint(grey.Width) || uint(y>>16) >= uint(grey.Height) {
			continue
		}
		level := int(grey.Pix[(y>>16)*grey.Width+x>>16])
		if before >= 0 {
			changes[i] = uint8(max(level-before, before-level))
		}
		before = level
	}
}

// addUp sums the changes by cells, less what the grain of the paper accounts for.
func (s *strokes) addUp(samples int) {
	const (
		edgeShare  = 0.004 // of the samples; even a page number in a wide region has that many edges
		grainShare = 0.24  // of such an edge's change
		leastGrain = 3     // levels
	)
	var counts [256]int
	for i := 0; i < len(s.changes); i += 7 {
		counts[s.changes[i]]++
	}
	edge := quantile.Bin(counts[:], 1-edgeShare)
	grain := max(int32(grainShare*float64(edge)), leastGrain)
	s.sums = append(s.sums[:0], make([]int32, (s.cells+1)*s.height)...)
	for y := range s.height {
		sums, sum := s.sums[y*(s.cells+1):], int32(0)
		for i, change := range s.changes[y*samples:][:samples] {
			sum += max(int32(change)-grain, 0)
			sums[i/(cellWidth/step)+1] = sum
		}
	}
}

// within returns the strokes in some cells of a row.
func (s *strokes) within(row, first, end int) int {
	sums := s.sums[row*(s.cells+1):]
	return int(sums[end] - sums[first])
}

// A band is the rows of a window in which strokes are dense.
type band struct {
	first, end  int // the window's cells
	top, bottom int
	strength    int // the strokes in its densest row
}

func (b band) height() int           { return b.bottom - b.top }
func (b band) middle() int           { return (b.first + b.end) / 2 }
func (b band) distance(cell int) int { return max(cell-b.middle(), b.middle()-cell) }

// windows returns the bands of windows of so many cells, each of which overlaps half of the last. Each
// row is averaged with those within reach, or serifs would be bands of their own.
func (s *strokes) windows(cells, reach int) (windows [][]band) {
	const weakShare = 8 // a band this many times weaker than a strong one is dirt
	cells = min(cells, s.cells)
	profile, above := make([]int, s.height), make([]int, s.height+1)
	var strengths []int
	for first := 0; cells > 0 && first+cells/2 < s.cells; first += max(cells/2, 1) {
		end := min(first+cells, s.cells)
		for y := range s.height {
			above[y+1] = above[y] + s.within(y, first, end)
		}
		for y := range profile {
			profile[y] = (above[min(y+reach+1, s.height)] - above[max(y-reach, 0)]) / (2*reach + 1)
		}
		bands := bandsOf(profile, first, end)
		for _, b := range bands {
			strengths = append(strengths, b.strength)
		}
		windows = append(windows, bands)
	}
	strong := quantile.Of(strengths, 0.9)
	for i := range windows {
		windows[i] = slices.DeleteFunc(windows[i], func(b band) bool { return weakShare*b.strength < strong })
	}
	return windows
}

// bandsOf parts a profile at the valleys that are well below the peaks on both sides, and returns
// the rows about each peak that have half of its strokes.
func bandsOf(profile []int, first, end int) (bands []band) {
	const valleyShare = 0.55 // in solid type, ascenders and descenders fill a valley to about 0.4
	const thinnest = 4       // rows
	add := func(from, to, peak int) {
		b := band{first, end, peak, peak + 1, profile[peak]}
		for b.top > from && 2*profile[b.top-1] >= b.strength {
			b.top--
		}
		for b.bottom < to && 2*profile[b.bottom] >= b.strength {
			b.bottom++
		}
		if b.strength > 0 && b.height() >= thinnest {
			bands = append(bands, b)
		}
	}
	start, peak, valley := 0, 0, 0
	for y, n := range profile {
		switch {
		case float64(profile[valley]) < valleyShare*float64(min(profile[peak], n)):
			add(start, valley, peak)
			start, peak, valley = valley, y, y
		case n >= profile[peak]:
			peak, valley = y, y
		case n < profile[valley]:
			valley = y
		}
	}
	if len(profile) > 0 {
		add(start, len(profile), peak)
	}
	return bands
}

// extent returns where a track's line begins and ends. It leaves room for a full stop or a hyphen
// beyond the last strokes, but keeps off a rule beside the column.
func (s *strokes) extent(t track) (left, right float32) {
	const faintShare = 12 // of an average cell of its strongest band; a full stop has more
	height, strongest := t.height(), slices.MaxFunc(t, func(a, b band) int { return a.strength - b.strength })
	faint := strongest.strength * height / (faintShare * (strongest.end - strongest.first))
	inked := func(cell, top, bottom int) bool {
		sum := 0
		for y := max(top, 0); y < min(bottom, s.height); y++ {
			sum += s.within(y, cell, cell+1)
		}
		return sum*height > faint*(bottom-top)
	}
	ruled := func(b band, cell int) bool { // strokes run on through the white above and below
		const parts = 8
		for part := range parts {
			top := b.top - height + (b.height()+2*height)*part/parts
			if top >= 0 && top < s.height && !inked(cell, top, top+max(height/4, 1)) {
				return false
			}
		}
		return b.top >= height/2 || b.bottom+height/2 <= s.height
	}
	// trim walks inwards from a cell, and returns the outer edge of the line.
	trim := func(b band, cell, last, way int) float32 {
		limit := float32(max(-way, 0) * s.width)
		for ; cell != last; cell += way {
			if ruled(b, cell) {
				limit = float32((cell + max(way, 0)) * cellWidth)
			} else if inked(cell, b.top, b.bottom) {
				break
			}
		}
		edge := float32((cell+max(-way, 0))*cellWidth) - float32(way)*overhang*float32(height)
		if way > 0 {
			return max(edge, limit)
		}
		return min(edge, limit)
	}
	first, last := t[0], t[len(t)-1]
	return trim(first, first.first, first.end-1, 1), trim(last, last.end-1, last.first, -1)
}
