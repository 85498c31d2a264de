package page_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

func TestATurnedLetterStaysInItsBox(t *testing.T) {
	rows := rapid.Custom(func(t *rapid.T) page.Box {
		x, y := rapid.Int32Range(40, 55).Draw(t, "x"), rapid.Int32Range(10, 29).Draw(t, "y")
		return page.Box{X0: x, Y0: y, X1: x + rapid.Int32Range(1, 5).Draw(t, "width"), Y1: y + 1}
	})
	testenv.Property(t, func(t *rapid.T) {
		parts, warp := rapid.SliceOfN(rows, 1, 8).Draw(t, "ink"), turn(rapid.Float64Range(-180, 180).Draw(t, "degrees"))
		var letter page.Letter
		var corners []page.Point
		for _, part := range parts {
			letter.Add(part, page.Bevels{})
			for _, corner := range part.Quad() {
				corners = append(corners, warp(corner))
			}
		}
		if whole := page.BevelsOf(letter.Ink, parts...); letter.Bevels != whole {
			t.Fatalf("the bevels are %v part by part, and %v at once", letter.Bevels, whole)
		}
		p := typed("a")
		word := &p.Words[0]
		letter.End, word.Box, word.Quad = 1, letter.Ink, letter.Ink.Quad()
		word.Letters[0], p.Lines[0].Polygon = letter, slices.Clone(word.Quad[:])
		p.MoveLabels(warp)
		const rounding = 1.0 / 32
		box := p.Words[0].Box.Quad()
		for _, c := range corners {
			if max(box[0].X-c.X, box[0].Y-c.Y, c.X-box[2].X, c.Y-box[2].Y) > rounding {
				t.Fatalf("the ink at %v is outside the box %v", c, box)
			}
		}
	})
}
