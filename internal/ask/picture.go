package ask

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"foxing/internal/pixel"
	"foxing/internal/sheet"
	"foxing/internal/transcript"
	"foxing/page"
	"foxing/trainer/text"
)

const (
	linesAround = 3    // on each side of an answer
	widest      = 1200 // pixels
	narrowest   = 480  // leaves room for the caption
)

var highlight = color.NRGBA{R: 255, G: 190, A: 90}

// picture returns a PNG of an answer among its neighbouring lines, above a caption.
func picture(scan page.Image, words transcript.Transcript, a text.Answer, caption string) ([]byte, error) {
	part := surroundings(words, a).Intersect(scan.Bounds())
	if part.Empty() { // a layout file has put the words off the page
		part = scan.Bounds()
	}
	width, height := int(part.X1-part.X0), int(part.Y1-part.Y0)
	scale := min(float64(min(max(width, narrowest), widest))/float64(width), float64(widest)/float64(height))
	scaled := func(length int32) int { return int(float64(length) * scale) }
	cut := page.NewImage(max(scaled(int32(width)), 1), max(scaled(int32(height)), 1), scan.Channels)
	new(pixel.Resizer).Resize(cut, scan, part)

	marked := image.NewRGBA(cut.Std().Bounds())
	draw.Draw(marked, marked.Rect, cut.Std(), image.Point{}, draw.Src)
	for _, b := range words.Boxes(a.Start, a.End) {
		mark := image.Rect(scaled(b.X0-part.X0), scaled(b.Y0-part.Y0), scaled(b.X1-part.X0), scaled(b.Y1-part.Y0))
		draw.Draw(marked, mark, image.NewUniform(highlight), image.Point{}, draw.Over)
	}
	framed, err := sheet.Draw([]sheet.Tile{{Image: marked, Caption: caption}}, 1)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, framed)
	return data.Bytes(), err
}

// surroundings returns the box of an answer's lines, and of those near them in the same column.
func surroundings(words transcript.Transcript, a text.Answer) page.Box {
	own := words.Within(a.Start, a.End)
	first, last := own[0].Line, own[len(own)-1].Line
	lines := map[int]page.Box{}
	for _, word := range words.Words {
		if word.Line >= first-linesAround && word.Line <= last+linesAround {
			lines[word.Line] = lines[word.Line].Union(word.Box)
		}
	}
	var core page.Box
	for line := first; line <= last; line++ {
		core = core.Union(lines[line])
	}
	lineHeight := lines[first].Y1 - lines[first].Y0
	near, all := core, core
	near.Y0, near.Y1 = near.Y0-2*linesAround*lineHeight, near.Y1+2*linesAround*lineHeight
	for _, line := range lines {
		if !line.Intersect(near).Empty() {
			all = all.Union(line)
		}
	}
	margin := lineHeight / 2
	return page.Box{X0: all.X0 - margin, Y0: all.Y0 - margin, X1: all.X1 + margin, Y1: all.Y1 + margin}
}
