package crop

import (
	"math"
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
)

// slack is how many pixels of a crop are kept outside a region's outline, since outlines that
// follow the lines closely cut through ascenders.
const slack = 3

// draw appends a piece's rows to the column, and returns the colour of its paper.
func (c *Cutter) draw(im source, p *piece) (paper []uint8) {
	from, paper := c.render(im, p)
	n := im.Channels
	rows := c.extend(p.height * page.Side * n)
	fill(rows, paper)
	for y, span := range p.spans() {
		if span.left < span.right {
			copy(rows[(y*page.Side+p.left+span.left)*n:], from.Row(y)[span.left*n:span.right*n])
		}
	}
	return paper
}

func (c *Cutter) extend(bytes int) []uint8 {
	c.rows = slices.Grow(c.rows, bytes)[:len(c.rows)+bytes]
	return c.rows[len(c.rows)-bytes:]
}

// render returns an image that has the piece, scaled and levelled, at its top left.
func (c *Cutter) render(im source, p *piece) (rendered page.Image, paper []uint8) {
	if p.sin == 0 && p.cos == 1 {
		c.scaled.Reshape(p.width, p.height, im.Channels)
		c.scale(im, im.pixelsOf(p.box), p)
		return c.scaled, paperOf(c.scaled)
	}
	pixels := im.pixelsOf(p.source(0, p.height).Union(p.box))
	box := im.onPage(pixels)
	width, height := float64(box.X1-box.X0), float64(box.Y1-box.Y0)
	c.scaled.Reshape(int(width*p.scale)+1, int(height*p.scale)+1, im.Channels)
	c.scale(im, pixels, p)
	paper = paperOf(c.scaled)

	// Warp keeps the size, and shows white past the edge, so both pictures go on a canvas of paper.
	const rim = 2
	c.canvas.Reshape(max(c.scaled.Width, p.width)+2*rim, max(c.scaled.Height, p.height)+2*rim, im.Channels)
	c.turned.Reshape(c.canvas.Width, c.canvas.Height, im.Channels)
	fill(c.canvas.Pix, paper)
	for y := range c.scaled.Height {
		copy(c.canvas.Row(y + rim)[rim*im.Channels:], c.scaled.Row(y))
	}
	onCanvas := func(x, y float64) (int, int) { // between the centres of pixels
		x, y = p.onPage(x+0.5, y+0.5)
		x, y = (x-float64(box.X0))*float64(c.scaled.Width)/width, (y-float64(box.Y0))*float64(c.scaled.Height)/height
		return int(math.Round((x + rim - 0.5) * pixel.Unit)), int(math.Round((y + rim - 0.5) * pixel.Unit))
	}
	x, y := onCanvas(0, 0)
	rightX, rightY := onCanvas(1, 0)
	downX, downY := onCanvas(0, 1)
	pixel.Warp(c.turned.Pix, c.canvas.Pix, c.canvas.Width, c.canvas.Height, im.Channels,
		pixel.Affine{XX: rightX - x, XY: downX - x, X: x, YX: rightY - y, YY: downY - y, Y: y})
	return c.turned, paper
}

// scale fills c.scaled from a box of the page, with dark type on light paper.
func (c *Cutter) scale(im source, from page.Box, p *piece) {
	c.resizer.Resize(c.scaled, im.Image, from)
	if p.region.Reversed {
		pixel.Invert(c.scaled.Pix, c.scaled.Pix)
	}
}

// paperOf returns a colour of an image that is lighter than three quarters of it.
func paperOf(im page.Image) []uint8 {
	const samples = 256
	var counts [256]int
	var example [256]int
	pixels := im.Width * im.Height
	for i := range samples {
		at := (i*pixels/samples + i*i%im.Width) % pixels * im.Channels // scattered, not down one column
		level := im.Pix[at+im.Channels/2]
		counts[level], example[level] = counts[level]+1, at
	}
	level := 0
	for darker := counts[0]; darker < samples*3/4; darker += counts[level] {
		level++
	}
	return slices.Clone(im.Pix[example[level]:][:im.Channels])
}

func fill(pixels, colour []uint8) {
	for done := copy(pixels, colour); done < len(pixels); done *= 2 {
		copy(pixels[done:], pixels[:done])
	}
}

type span struct{ left, right int }

// spans returns for each row of the piece how far the region's outline reaches. What lies beyond
// belongs to a neighbouring region.
func (p *piece) spans() []span {
	spans := slices.Repeat([]span{{p.width, 0}}, p.height)
	for _, outline := range p.outlines {
		p.widen(spans, outline)
	}
	return spans
}

func (p *piece) widen(spans []span, outline []page.Point) {
	for i, corner := range outline {
		x0, y0 := p.onPiece(corner)
		x1, y1 := p.onPiece(outline[(i+1)%len(outline)])
		if y0 > y1 {
			x0, y0, x1, y1 = x1, y1, x0, y0
		}
		for y := max(int(y0)-slack, 0); y <= min(int(y1)+slack, p.height-1); y++ {
			a, b := x0, x1 // the ends of as much of the edge as lies within the slack of this row
			if y1 > y0 {
				at := func(y int) float64 { return x0 + float64((x1-x0)*min(max((float64(y)-y0)/(y1-y0), 0), 1)) }
				a, b = at(y-slack), at(y+1+slack)
			}
			spans[y] = span{max(min(spans[y].left, int(min(a, b))-slack), 0), min(max(spans[y].right, int(max(a, b))+1+slack), p.width)}
		}
	}
}
