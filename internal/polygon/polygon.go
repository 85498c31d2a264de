// Package polygon cuts, grows and compares the outlines of words, lines and regions.
//
// Clockwise is as seen on the page, where y points down. Products are converted before they are
// added, so that arm64 cannot fuse the two steps and round differently.
package polygon

import (
	"cmp"
	"math"
	"slices"

	"foxing/page"
)

// turn is positive if p lies to the right of the way from a to b, and 0 if it lies on it.
func turn(a, b, p page.Point) float64 {
	return float64(float64(b.X-a.X)*float64(p.Y-a.Y)) - float64(float64(b.Y-a.Y)*float64(p.X-a.X))
}

func dot(a, b, p page.Point) float64 {
	return float64(float64(b.X-a.X)*float64(p.X-a.X)) + float64(float64(b.Y-a.Y)*float64(p.Y-a.Y))
}

// Area is positive for an outline that runs clockwise.
func Area(outline []page.Point) (area float64) {
	for i := 2; i < len(outline); i++ {
		area += turn(outline[0], outline[i-1], outline[i])
	}
	return area / 2
}

// Cut returns the part of an outline that lies to the right of the way from a to b.
func Cut(outline []page.Point, a, b page.Point) []page.Point {
	kept := make([]page.Point, 0, 8)
	for i, p := range outline {
		q := outline[(i+1)%len(outline)]
		from, to := turn(a, b, p), turn(a, b, q)
		if from >= 0 {
			kept = append(kept, p)
		}
		if from*to < 0 {
			share := float32(from / (from - to))
			kept = append(kept, page.Point{X: p.X + float32((q.X-p.X)*share), Y: p.Y + float32((q.Y-p.Y)*share)})
		}
	}
	return kept
}

// Clipped returns the part of an outline that lies in a convex one, which runs clockwise.
func Clipped(outline, convex []page.Point) []page.Point {
	for i, corner := range convex {
		outline = Cut(outline, corner, convex[(i+1)%len(convex)])
	}
	return outline
}

// Hull returns the least convex outline around the points, clockwise. It is Andrew's monotone chain.
func Hull(points []page.Point) (hull []page.Point) {
	points = slices.Compact(slices.SortedFunc(slices.Values(points), func(a, b page.Point) int {
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	}))
	if len(points) < 3 {
		return points
	}
	for range 2 { // along the top, then back along the foot
		start := len(hull)
		for _, p := range points {
			for len(hull) >= start+2 && turn(hull[len(hull)-2], hull[len(hull)-1], p) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}

// Grown returns an outline with its sides moved outwards by a margin that is small beside its bends.
func Grown(outline []page.Point, margin float32) []page.Point {
	outline = slices.Compact(slices.Clone(outline))
	if Area(outline) < 0 {
		margin = -margin
	}
	outwards := func(a, b page.Point) page.Point {
		length := max(float32(math.Sqrt(dot(a, b, b))), math.SmallestNonzeroFloat32)
		return page.Point{X: (b.Y - a.Y) / length, Y: (a.X - b.X) / length}
	}
	const bluntest = 0.5 // keeps a sharp corner from growing into a long spike
	grown := make([]page.Point, len(outline))
	for i, p := range outline {
		before, after := outwards(outline[(i+len(outline)-1)%len(outline)], p), outwards(p, outline[(i+1)%len(outline)])
		reach := margin / max(1+float32(dot(page.Point{}, before, after)), bluntest)
		grown[i] = page.Point{X: p.X + float32((before.X+after.X)*reach), Y: p.Y + float32((before.Y+after.Y)*reach)}
	}
	return grown
}

// Holds reports whether every point lies in an outline, or within slack of it.
func Holds(outline, points []page.Point, slack float64) bool {
	for _, p := range points {
		if !isInside(outline, p) && !isNear(outline, p, slack) {
			return false
		}
	}
	return true
}

// Crossing returns points a pixel apart along those sides of a shape that meet an outline. Its corners
// alone do not tell whether it lies inside, since a side may cross a notch.
func Crossing(outline, shape []page.Point) (points []page.Point) {
	for i, a := range shape {
		b, meets := shape[(i+1)%len(shape)], false
		for j := 0; j < len(outline) && !meets; j++ {
			meets = touch(a, b, outline[j], outline[(j+1)%len(outline)])
		}
		const mostSteps = 1 << 14
		steps := float32(min(math.Ceil(math.Sqrt(dot(a, b, b))), mostSteps))
		for step := float32(1); meets && step < steps; step++ {
			points = append(points, page.Point{X: a.X + (b.X-a.X)*step/steps, Y: a.Y + (b.Y-a.Y)*step/steps})
		}
	}
	return points
}

func isInside(outline []page.Point, p page.Point) (inside bool) {
	for i, b := range outline {
		a := outline[len(outline)-1]
		if i > 0 {
			a = outline[i-1]
		}
		if (a.Y > p.Y) != (b.Y > p.Y) && (turn(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
	}
	return inside
}

func isNear(outline []page.Point, p page.Point, slack float64) bool {
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		along, length, aside := dot(a, b, p), dot(a, b, b), turn(a, b, p)
		if dot(a, p, p) <= slack*slack || 0 < along && along < length && aside*aside <= slack*slack*length {
			return true
		}
	}
	return false
}

// IsSimple reports whether an outline has an area, and no side that touches any but its neighbours.
func IsSimple(outline []page.Point) bool {
	n := len(outline)
	for i, a := range outline {
		b := outline[(i+1)%n]
		if next := outline[(i+2)%n]; turn(a, b, next) == 0 && dot(b, a, next) >= 0 {
			return false // it doubles back
		}
		for j := i + 2; j < min(n, n+i-1); j++ {
			if touch(a, b, outline[j], outline[(j+1)%n]) {
				return false
			}
		}
	}
	return Area(outline) != 0
}

// touch reports whether the sides from a to b and from c to d share a point.
func touch(a, b, c, d page.Point) bool {
	apart := func(a, b, c, d float32) bool {
		return a < c && a < d && b < c && b < d || a > c && a > d && b > c && b > d
	}
	if apart(a.X, b.X, c.X, d.X) || apart(a.Y, b.Y, c.Y, d.Y) {
		return false
	}
	return turn(a, b, c)*turn(a, b, d) <= 0 && turn(c, d, a)*turn(c, d, b) <= 0
}
