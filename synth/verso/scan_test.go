package verso_test

import (
	"slices"
	"testing"

	"foxing/page"
	"foxing/synth/verso"
)

func TestAScansBackLiesBehindItsText(t *testing.T) {
	front, text := page.NewImage(300, 200, 1), page.Box{X0: 30, Y0: 40, X1: 180, Y1: 170}
	front.Fill(190)
	for y := range front.Height {
		clear(front.Row(y)[290:]) // a film's border
		for x := text.X0; x < text.X1 && y >= int(text.Y0) && y < int(text.Y1); x++ {
			if (int(x)+y*y/7)%5 < 2 {
				front.Row(y)[x] = 60
			}
		}
	}
	back := verso.Of(front)(front.Width, front.Height, 17, 1)
	var seen page.Box // through the leaf
	for i, level := range back.Pix {
		if x, y := int32(back.Width-1-i%back.Width), int32(i/back.Width); level < page.White {
			seen = seen.Union(page.Box{X0: x, Y0: y, X1: x + 1, Y1: y + 1})
		}
	}
	if seen.Intersect(text) != seen || seen.X1-seen.X0 < 145 || seen.Y1-seen.Y0 < 125 || slices.Min(back.Pix) > 60 {
		t.Errorf("the back shows at %v, behind text at %v", seen, text)
	}
}
