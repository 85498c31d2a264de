package sheet

import (
	"image"
	"image/color"
	"image/draw"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// A caption is set like a strip, so it has that height.
const captionHeight, captionBaseline, captionSize = page.PatchSide, 12, 12

// captionFonts start with the built-in face that has the widest range of characters.
var captionFonts = sync.OnceValues(func() (*fonts.Set, error) { return fonts.Open([]string{"DejaVu Sans"}) })

// A pen writes captions in any script.
type pen struct {
	fonts      *fonts.Set
	compositor *synth.Compositor
}

func newPen() (pen, error) {
	set, err := captionFonts()
	return pen{set, synth.NewCompositor(set)}, err
}

func (p pen) write(sheet draw.Image, room image.Rectangle, caption string) error {
	if err := p.fit(caption, room.Dx()); err != nil {
		return err
	}
	columns := page.NewImage(captionHeight, room.Dx(), 1)
	columns.Fill(page.White)
	if _, err := p.compositor.DrawLine(columns.Pix, captionBaseline); err != nil {
		return err
	}
	ink := image.NewAlpha(room)
	for i, grey := range columns.Pix {
		ink.SetAlpha(room.Min.X+i/captionHeight, room.Min.Y+i%captionHeight, color.Alpha{page.White - grey})
	}
	draw.DrawMask(sheet, room, image.NewUniform(captionColour), image.Point{}, ink, room.Min, draw.Over)
	return nil
}

// fit ends a caption that is too wide with an ellipsis, so that half a number is not read as a whole one.
func (p pen) fit(caption string, width int) (err error) {
	caption = strings.Map(func(r rune) rune {
		if p.fonts.Covers(r) {
			return r
		}
		return utf8.RuneError
	}, caption)
	tooWide := func(text string) bool {
		var fit synth.Fit
		fit, err = p.compositor.FitLine(synth.Line{
			Text: text, Face: p.fonts.Faces()[0], Em: captionSize, Right: width, RightEdge: width, Direction: synth.LeftToRight,
		})
		return err == nil && fit.End < len(text)
	}
	if tooWide(caption) {
		letters := []rune(caption)
		kept := sort.Search(len(letters), func(n int) bool { return tooWide(string(letters[:n+1]) + "…") })
		tooWide(string(letters[:kept]) + "…") // the line last fitted is the one that is drawn
	}
	return err
}
