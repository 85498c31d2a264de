package window_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/window"
	"foxing/page"
)

func ExampleComposer_OverScan() {
	composer, _ := window.NewComposer(page.Side, page.Side)
	windows, _ := composer.OverScan(page.NewImage(736, 1400, 1), "Who is the seller?")
	last := windows[len(windows)-1]
	fmt.Println(len(windows), "windows, down to row", last.OnScan(last.Bounds()).Y1)
	// Output: 3 windows, down to row 1400
}

func TestSpansCoverTheContextAndOverlap(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		room, pitch := rapid.IntRange(8, 368).Draw(t, "room"), rapid.IntRange(0, 400).Draw(t, "pitch")
		context := window.Context{Image: page.Image{Height: rapid.IntRange(1, 3000).Draw(t, "height")}}
		for row := 0; pitch > 0 && row < context.Height; row += pitch {
			context.Breaks = append(context.Breaks, row)
		}
		spans := context.Spans(room)
		if spans[0].Top != 0 || spans[len(spans)-1].Bottom != context.Height {
			t.Fatalf("%v do not reach both ends", spans)
		}
		for i, span := range spans {
			if span.Bottom <= span.Top || span.Bottom-span.Top > room || i > 0 && span.Top > spans[i-1].Bottom {
				t.Fatalf("span %d of %v is empty, too tall or after a gap", i, spans)
			}
			if pitch > room/3 {
				continue
			}
			if i > 0 && spans[i-1].Bottom-span.Top < room/3 {
				t.Fatalf("span %d of %v overlaps too little", i, spans)
			}
			if pitch > 0 && (span.Top%pitch != 0 || span.Bottom%pitch != 0 && span.Bottom != context.Height) {
				t.Fatalf("span %d of %v cuts a line", i, spans)
			}
		}
	})
}

func TestWindowsShowTheScanWhereTheySay(t *testing.T) {
	composer, err := window.NewComposer(page.Side, page.Side)
	if err != nil {
		t.Fatal(err)
	}
	scan, mark := page.NewImage(1104, 3000, 3), page.Box{X0: 300, Y0: 2400, X1: 420, Y1: 2460}
	for y := mark.Y0; y < mark.Y1; y++ {
		clear(scan.Row(int(y))[3*mark.X0 : 3*mark.X1])
	}
	windows, err := composer.OverScan(scan, "Where?")
	if err != nil {
		t.Fatal(err)
	}
	last := windows[len(windows)-1]
	var dark page.Box
	for i := last.Strip * last.Width; i < last.Width*last.Height; i++ {
		if x, y := int32(i%last.Width), int32(i/last.Width); last.Pix[3*i] < 128 {
			dark = dark.Union(page.Box{X0: x, Y0: y, X1: x + 1, Y1: y + 1})
		}
	}
	if got := last.OnScan(dark); got != mark {
		t.Errorf("the mark is at %v", got)
	}
	if got := last.OnScan(page.Box{X1: 16, Y1: int32(last.Strip)}); !got.Empty() {
		t.Errorf("the question is at %v of the scan", got)
	}
	head := 3 * last.Strip * last.Width
	if !bytes.Equal(last.Pix[:head], windows[0].Pix[:head]) || slices.Min(last.Pix[:head]) > 64 {
		t.Error("the windows do not all carry the question")
	}
}

func TestALongQuestionIsSetSmallerAndThenRefused(t *testing.T) {
	composer, err := window.NewComposer(page.Side, page.Side)
	if err != nil {
		t.Fatal(err)
	}
	if strip, err := composer.Strip(strings.Repeat("and why ", 90)); err != nil || strip.Height > page.Side/2 {
		t.Errorf("got %d rows, %v", strip.Height, err)
	}
	if _, err := composer.Strip(strings.Repeat("and why ", 900)); !errors.Is(err, window.ErrLongQuestion) {
		t.Errorf("got %v", err)
	}
}
