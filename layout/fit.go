package layout

import (
	"fmt"
	"math"

	"foxing/page"
)

// maxStretch is how far a layout's proportions may differ from its image's. Rounding and trimmed
// derivatives account for a percent or two; more means another page, or one that was turned or cut.
const maxStretch = 0.05

// Fit converts the coordinates to pixels of an image of the given size. It fails if the layout
// describes a page of another shape.
func (l *Layout) Fit(width, height int) error {
	w, h := float32(width), float32(height)
	if l.Width <= 0 || l.Height <= 0 {
		l.Width, l.Height = w, h
	}
	across, down := w/l.Width, h/l.Height
	if math.Abs(float64(across/down)-1) > maxStretch {
		return fmt.Errorf("describes a page of %g×%g, which is not the shape of the image (%d×%d)", l.Width, l.Height, width, height)
	}
	l.Move(func(p page.Point) page.Point {
		if l.FromBottom {
			p.Y = l.Height - p.Y
		}
		return page.Point{X: p.X * across, Y: p.Y * down}
	})
	l.Width, l.Height, l.FromBottom = w, h, false
	return nil
}

// Move sends every coordinate through a function.
func (l *Layout) Move(to func(page.Point) page.Point) {
	move := func(points []page.Point) {
		for i, p := range points {
			points[i] = to(p)
		}
	}
	for _, region := range l.Regions {
		move(region.Polygon)
		for _, line := range region.Lines {
			move(line.Polygon)
			move(line.Baseline)
			for i := range line.Words {
				word := &line.Words[i]
				move(word.Polygon)
				a, b := to(word.Min), to(word.Max)
				word.Min = page.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)}
				word.Max = page.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}
			}
		}
	}
}
