package lines

import (
	"slices"

	"foxing/internal/polygon"
	"foxing/page"
)

// clearance keeps a line inside its region when both are rounded to pixels.
const clearance = 1.5

// confined returns a baseline and an outline that lie in a levelled region, whose own outline is
// already smaller by the clearance. Regions do not overlap, and would if they had to grow for their
// lines. A line that leaves the region is shortened, and is nil if nothing is left.
func confined(course []page.Point, height float32, region []page.Point) (baseline, outline []page.Point) {
	for course[len(course)-1].X-course[0].X > 2*clearance {
		baseline, outline = clipped(course, height, region)
		startHeld, endHeld := polygon.Holds(outline, baseline[:1], 0), polygon.Holds(outline, baseline[len(baseline)-1:], 0)
		if polygon.IsSimple(outline) && holdsAll(outline, baseline) {
			return baseline, outline
		}
		left, right := baseline[0].X, baseline[len(baseline)-1].X
		if !startHeld || endHeld {
			left += height
		}
		if !endHeld || startHeld {
			right -= height
		}
		for i := range course {
			course[i].X = min(max(course[i].X, left), right)
		}
	}
	return nil, nil
}

// holdsAll reports whether a baseline lies in an outline all the way, and crosses no notch of it.
func holdsAll(outline, baseline []page.Point) bool {
	for i := 1; i < len(baseline) && len(outline) > 4; i++ {
		a, b := baseline[i-1], baseline[i]
		for _, corner := range outline { // it comes nearest to leaving just beside the corners
			for _, x := range []float32{corner.X - 1, corner.X + 1} {
				if a.X < x && x < b.X && !polygon.Holds(outline, []page.Point{{X: x, Y: a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X)}}, 0) {
					return false
				}
			}
		}
	}
	return polygon.Holds(outline, baseline, 0)
}

func clipped(course []page.Point, height float32, region []page.Point) (baseline, outline []page.Point) {
	first, last := course[0], course[len(course)-1]
	left, _ := stretchAt(crossingsAt(region, first.Y-height/2), first.X, last.X)
	_, right := stretchAt(crossingsAt(region, last.Y-height/2), first.X, last.X)
	const lean = 0.5 // of the region's side, along a line's height
	outline = make([]page.Point, 2*len(course))
	for i, p := range course {
		p.X = min(max(p.X, left+lean), right-lean)
		baseline = append(baseline, p)
		outline[i], outline[len(outline)-1-i] = page.Point{X: p.X, Y: p.Y - (1+ascent)*height}, page.Point{X: p.X, Y: p.Y + descent*height}
	}
	baseline[0].X, baseline[len(baseline)-1].X = baseline[0].X+clearance, baseline[len(baseline)-1].X-clearance
	cutsIn := func(p page.Point) bool { return polygon.Holds(outline, []page.Point{p}, 0) }
	if polygon.Holds(region, outline, 0) && !slices.ContainsFunc(region, cutsIn) {
		return baseline, outline
	}
	if cut := polygon.Clipped(region, polygon.Hull(outline)); len(cut) > 2 {
		outline = cut
	}
	// The foot of a region may cut off a part of the baseline too, which then rises to it.
	for i := range baseline {
		for p := baseline[i]; baseline[i].Y-p.Y < height; p.Y-- {
			if polygon.Holds(outline, []page.Point{p, {X: p.X, Y: p.Y + clearance}}, 0) {
				baseline[i] = p
				break
			}
		}
	}
	return baseline, outline
}

// stretchAt returns the longest part of a stretch that lies between a pair of crossings, or all of it if none does.
func stretchAt(crossings []float32, from, to float32) (float32, float32) {
	start, end, longest := from, to, float32(0)
	for pair := range slices.Chunk(crossings, 2) {
		if a, b := max(from, pair[0]), min(to, pair[len(pair)-1]); b-a > longest {
			start, end, longest = a, b, b-a
		}
	}
	return start, end
}
