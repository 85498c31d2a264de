package typecase

import (
	"image"
	"math"

	"foxing/internal/truetype"
)

// glyph traces a cut of the letter, at so many of a font's units to a pixel.
func (l *letter) glyph(cut int, scale float64) truetype.Glyph {
	glyph := truetype.Glyph{Advance: int(math.Round(float64(max(l.left+l.right, 1)) * scale))}
	for _, contour := range l.cuts[cut].contours() {
		var points []image.Point
		for _, p := range thinned(contour) {
			points = append(points, image.Pt(int(math.Round((p.x-middle+float64(l.left))*scale)), int(math.Round((baseline-p.y)*scale))))
		}
		if len(points) > 2 {
			glyph.Contours = append(glyph.Contours, points)
		}
	}
	return glyph
}

type point struct{ x, y float64 }

func (c *cell) at(p image.Point) float64 {
	if !p.In(wholeCell) {
		return 0
	}
	return float64(c[p.Y*cellWidth+p.X])
}

// contours returns the lines along which the ink becomes solid, each with the ink on its right.
func (c *cell) contours() (contours [][]point) {
	// A crossing lies between a solid pixel and the bare one that is a step from it.
	type crossing struct{ inked, step image.Point }
	seen := map[crossing]bool{}
	for i, ink := range c {
		at := crossing{image.Pt(i%cellWidth, i/cellWidth), image.Pt(-1, 0)}
		if ink < solid || c.at(at.inked.Add(at.step)) >= solid || seen[at] {
			continue
		}
		var contour []point
		for !seen[at] {
			seen[at] = true
			inside, outside := c.at(at.inked), c.at(at.inked.Add(at.step))
			share := (inside - solid + 0.5) / (inside - outside)
			contour = append(contour, point{float64(at.inked.X) + 0.5 + share*float64(at.step.X), float64(at.inked.Y) + 0.5 + share*float64(at.step.Y)})
			ahead := image.Pt(-at.step.Y, at.step.X)
			switch next := at.inked.Add(ahead); {
			case c.at(next.Add(at.step)) >= solid:
				at = crossing{next.Add(at.step), ahead.Mul(-1)}
			case c.at(next) >= solid:
				at.inked = next
			default:
				at.step = ahead
			}
		}
		contours = append(contours, contour)
	}
	return contours
}

// thinned drops the corners of a path that lie close to the chord between those that it keeps.
func thinned(path []point) []point {
	const tolerance = 0.12 // pixels
	from, to := path[0], path[len(path)-1]
	length := max(math.Hypot(to.x-from.x, to.y-from.y), 1e-9)
	farthest, most := 0, tolerance
	for i, p := range path {
		if off := math.Abs((p.x-from.x)*(to.y-from.y)-(p.y-from.y)*(to.x-from.x)) / length; off > most {
			farthest, most = i, off
		}
	}
	if farthest == 0 {
		return []point{from, to}
	}
	return append(thinned(path[:farthest+1]), thinned(path[farthest:])[1:]...)
}
