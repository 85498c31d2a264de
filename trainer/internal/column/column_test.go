package column

import (
	"strings"
	"testing"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

func TestAPageIsReadColumnByColumn(t *testing.T) {
	const width, height, gutter = 420, 700, 15
	set := testenv.Must(fonts.Open([]string{"Liberation Serif"}))
	text := strings.Repeat("To be sold at the Wharf, some hogsheads of sugar and a quantity of good old rum, lately landed. ", 12)
	one := new(page.Page)
	one.Reset(width, height)
	testenv.Must(synth.NewCompositor(set).Set(one, synth.Paragraph{Text: text, Face: set.Faces()[0], Size: 18, Left: gutter, Right: gutter, Top: 30}))
	for _, count := range []int{1, 2, 6} {
		scan := page.NewImage(count*width, height, one.Channels)
		for y := range height {
			for i := range count {
				copy(scan.Row(y)[i*width*one.Channels:], one.Row(y))
			}
		}
		parts := Find(scan, page.Side)
		if len(parts) != count || count == 1 && parts[0] != scan.Bounds() {
			t.Fatalf("%d columns are read as %v", count, parts)
		}
		for i, part := range parts {
			for _, word := range one.Words {
				box := word.Box
				box.X0, box.X1 = box.X0+int32(i*width), box.X1+int32(i*width)
				if part.Intersect(box) != box || widthOf(part) > width {
					t.Fatalf("column %d of %d is %v, and has a word at %v", i+1, count, part, box)
				}
			}
		}
	}
}
