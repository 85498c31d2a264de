// Package lines finds the lines of type within the regions of a layout.
//
// Type is dense in upright strokes between its baseline and the tops of its small letters. So the
// finder measures change from left to right, which ignores the paper's tone, pale ink and broken
// letters. It finds the dense bands in narrow windows of a region, and follows them from one window
// to the next, so lines may be short, curved, or of different sizes.
package lines

import (
	"cmp"
	"math"
	"slices"

	"foxing/internal/quantile"
	"foxing/layout"
	"foxing/page"
)

// Lengths in heights of a band.
const (
	windowWidth = 8   // enough letters for their tops to be the exception
	ascent      = 0.6 // of a line's outline above its band
	descent     = 0.5
	overhang    = 0.7 // beyond the last strokes, for a full stop or a hyphen
)

// Finder finds lines. The zero value is ready. It keeps its buffers, so each goroutine needs its own.
type Finder struct {
	strokes strokes
	taken   []page.Box // the middles of the page's lines so far
}

// Fill gives lines, from the top down, to the text regions that have none. Where regions overlap,
// a line goes to the first.
func (f *Finder) Fill(grey page.Image, l *layout.Layout) {
	f.taken = f.taken[:0]
	regions := l.TextRegions()
	for i := range regions {
		if region := &regions[i]; len(region.Lines) == 0 && len(region.Polygon) > 2 {
			region.Lines = f.find(grey, region.Polygon, cmp.Or(region.Skew, l.Skew))
		}
	}
}

func (f *Finder) find(grey page.Image, polygon []page.Point, skew float32) (lines []layout.Line) {
	s := &f.strokes
	s.measure(grey, polygon, skew)
	const firstWindow = 24 // cells; any size of type shows in so many
	windows, size := s.windows(firstWindow, 1), 0
	for range 2 { // the first guess may be that of the serifs of large type
		size = typicalHeight(windows)
		windows = s.windows(max(windowWidth*size/cellWidth, 2), max(size/5, 1))
	}
	tracks := follow(windows)
	var fresh []page.Box
	for _, t := range withoutStrays(tracks, size) {
		line, middle := s.outline(t)
		if line.Polygon != nil && !f.isTaken(middle) {
			lines, fresh = append(lines, line), append(fresh, middle)
		}
	}
	f.taken = append(f.taken, fresh...)
	return lines
}

// isTaken reports whether most of a line has been found in another region.
func (f *Finder) isTaken(middle page.Box) bool {
	area := func(b page.Box) int { return int(max(b.X1-b.X0, 0)) * int(max(b.Y1-b.Y0, 0)) }
	shared := 0
	for _, other := range f.taken {
		shared += area(middle.Intersect(other))
	}
	return 2*shared > area(middle)
}

// typicalHeight returns that of the band in which the middlemost stroke lies.
func typicalHeight(windows [][]band) int {
	var strokes []int // by height
	for _, b := range slices.Concat(windows...) {
		strokes = append(strokes, make([]int, max(b.height()+1-len(strokes), 0))...)
		strokes[b.height()] += b.strength
	}
	return quantile.Bin(strokes, 0.5)
}

// A track is the bands of one line, from left to right.
type track []band

// follow joins each band to the track that it continues best, across any gap.
func follow(windows [][]band) (tracks []track) {
	for _, bands := range windows {
		before := len(tracks)
		for _, b := range bands {
			best, most := -1, 0
			for i, t := range tracks[:before] {
				course := t.course()
				shared := min(b.bottom, course.bottom) - max(b.top, course.top)
				if t[len(t)-1].first < b.first && shared > most && 3*shared > min(b.height(), course.height()) {
					best, most = i, shared
				}
			}
			if best < 0 {
				tracks = append(tracks, track{b})
			} else {
				tracks[best] = append(tracks[best], b)
			}
		}
	}
	return tracks
}

// course returns where a track is heading: its last band, unless that is so weak that it may be dirt.
func (t track) course() band {
	last, before := t[len(t)-1], t[max(len(t)-2, 0)]
	if 3*last.strength < before.strength {
		return before
	}
	return last
}

func (t track) height() int { return typicalHeight([][]band{t}) }

func (t track) strength() (sum int) {
	for _, b := range t {
		sum += b.strength
	}
	return sum
}

// at returns the band nearest to a cell.
func (t track) at(cell int) band {
	return slices.MinFunc(t, func(a, b band) int { return cmp.Compare(a.distance(cell), b.distance(cell)) })
}

// withoutStrays drops the tracks of dots and accents, and those that are part of a stronger line.
// It returns the rest from the top down.
func withoutStrays(tracks []track, size int) (kept []track) {
	slices.SortStableFunc(tracks, func(a, b track) int { return b.strength() - a.strength() })
	for _, t := range tracks {
		own := t[len(t)/2]
		within := func(other track) bool {
			b := other.at(own.middle())
			reach := int(descent * float64(other.height()))
			if 4*t.height() < 3*other.height() { // the dots and the tops of its letters
				reach = other.height()
			}
			return own.top+own.bottom > 2*(b.top-reach) && own.top+own.bottom < 2*(b.bottom+reach) &&
				b.distance(own.middle())*cellWidth < windowWidth*size
		}
		if 5*t.height() >= 2*size && !slices.ContainsFunc(kept, within) {
			kept = append(kept, t)
		}
	}
	slices.SortStableFunc(kept, func(a, b track) int {
		cell := min(a[len(a)-1].middle(), b[len(b)-1].middle())
		return a.at(cell).bottom - b.at(cell).bottom
	})
	return kept
}

// outline returns a track's line, and the box around the middle of its band.
func (s *strokes) outline(t track) (layout.Line, page.Box) {
	height := float32(t.height())
	left, right := s.extent(t)
	course := t.baseline(left, max(right, left+1))
	var line layout.Line
	line.Baseline, line.Polygon = confined(slices.Clone(course), height, s.inside)
	for _, points := range [][]page.Point{line.Baseline, line.Polygon} {
		for i, p := range points {
			points[i] = s.onPage(p.X, p.Y)
		}
	}
	from, to := course[0], course[len(course)-1]
	level := (from.Y + to.Y) / 2
	middle := page.Box{X0: int32(s.corner.X + from.X), Y0: int32(s.corner.Y + level - height), X1: int32(s.corner.X + to.X), Y1: int32(s.corner.Y + level)}
	return line, middle
}

// baseline returns a smooth course along the bottoms of a track's bands, from left to right.
func (t track) baseline(left, right float32) []page.Point {
	const bandsToABend = 6
	parts := max(len(t)/bandsToABend, 1)
	course := make([]page.Point, parts+1)
	for i := range course {
		x := left + (right-left)*float32(i)/float32(parts)
		from := min(max(len(t)*i/parts-bandsToABend/2, 0), max(len(t)-bandsToABend, 0))
		course[i] = page.Point{X: x, Y: t[from:min(from+bandsToABend, len(t))].levelAt(x)}
	}
	return course
}

// levelAt fits a straight line to the bottoms of a few bands, by medians, so that one window full
// of descenders does not tilt it.
func (t track) levelAt(x float32) float32 {
	const fewestForASlope, steepest = 4, 0.1
	across := func(b band) float64 { return float64(b.middle() * cellWidth) }
	var slopes []float64
	long := (t[len(t)-1].end-t[0].first)*cellWidth >= 2*windowWidth*t.height() // or one descender would tilt it
	for i := 0; i < len(t) && len(t) >= fewestForASlope && long; i++ {
		for _, b := range t[min(i+2, len(t)):] {
			slopes = append(slopes, float64(b.bottom-t[i].bottom)/(across(b)-across(t[i])))
		}
	}
	slope := min(max(quantile.Of(slopes, 0.5), -steepest), steepest)
	var levels []float64
	for _, b := range t {
		levels = append(levels, float64(b.bottom)+slope*(float64(x)-across(b)))
	}
	return float32(math.Round(quantile.Of(levels, 0.5)))
}
