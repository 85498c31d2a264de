package synth

import (
	"fmt"
	"math"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/internal/markup"
)

// Columns lays out a whole page of a newspaper: a masthead, and below it bands of columns, some of
// which share a banner. The style's margin goes all round.
type Columns struct {
	// Width is that of a column in ems. A page gets as many as it has room for.
	Width  Range[float64] `within:"0,200" yaml:"width"`
	Gutter Range[float64] `within:"0,10"  yaml:"gutter"` // in ems
	// Bands is the number of parts, one above the other, each of which is read to its end first.
	Bands    Range[int] `within:"0,8" yaml:"bands"`
	Masthead float64    `within:"0,1" yaml:"masthead"` // the chance of a title and a date line
	// Titles and Dateline are the user's own masthead: titles to draw from, and the left, middle and right
	// of the line below. They may hold {town}, {date}, {year}, {number}, {volume} and {price}.
	Titles   []string `yaml:"titles"`
	Dateline []string `yaml:"dateline"`
	// Banners is the chance, at each column, that a headline starts there which spans several.
	Banners float64 `within:"0,1" yaml:"banners"`
}

// Validate refuses columns that hold no word, or that touch.
func (c Columns) Validate() error {
	const narrowest, closest = 6, 0.25
	if c.Width.Low < narrowest || c.Gutter.Low < closest {
		return fmt.Errorf("width must be at least %d ems and gutter at least %g, not %g and %g", narrowest, closest, c.Width.Low, c.Gutter.Low)
	}
	return c.checkMasthead()
}

// A grid is the columns of a page.
type grid struct {
	count, width, gutter int
	margin, pageWidth    int
	ruled, rightToLeft   bool
}

// frame returns the room of some columns, counted in reading order.
func (g grid) frame(first, count, top, foot int) column {
	before := g.margin + first*(g.width+g.gutter)
	after := g.pageWidth - before - count*(g.width+g.gutter) + g.gutter
	if g.rightToLeft {
		before, after = after, before
	}
	return column{left: before, right: after, top: top, foot: foot}
}

// minBandLines keeps a band, or what a banner leaves of it, from being a few lines deep.
const minBandLines = 12

func (t *Typesetter) fillSheet() error {
	g, style := &t.galley, &t.source.style
	if err := t.takeParagraph(true, false); err != nil {
		return err
	}
	size, room := g.size, style.Width-2*style.Margin
	columns := grid{
		gutter: times(size, t.uniform(style.Columns.Gutter)), margin: style.Margin, pageWidth: style.Width,
		ruled: t.happens(style.Period.ColumnRules), rightToLeft: g.rest.Direction == RightToLeft,
	}
	columns.count = max(int(math.Round(float64(room+columns.gutter)/float64(times(size, t.uniform(style.Columns.Width))+columns.gutter))), 1)
	columns.width = (room+columns.gutter)/columns.count - columns.gutter

	sheet := columns.frame(0, columns.count, style.Margin, style.Height-style.Margin)
	least := times(size, minBandLines)
	if t.happens(style.Columns.Masthead) && sheet.foot-sheet.top > 2*least {
		t.masthead(&sheet)
	}
	bands := chance.Between(t.random, style.Columns.Bands.Low, style.Columns.Bands.High)
	for left := max(min(bands, (sheet.foot-sheet.top)/(2*least)), 1); left > 0; left-- {
		foot := sheet.foot
		if left > 1 { // from a half to one and a half of an even share
			foot = sheet.top + times(float64((sheet.foot-sheet.top)/left), chance.Uniform(t.random, 0.5, 1.5))
		}
		if err := t.fillBand(columns, sheet.top, foot); err != nil {
			return err
		}
		if left > 1 {
			sheet.top = foot
			t.ruleAcross(&sheet, 1, t.happens(0.5))
			if err := t.nextParagraph(true); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillBand fills the columns between two rows.
func (t *Typesetter) fillBand(columns grid, top, foot int) error {
	const widestBanner = 4
	g := &t.galley
	under, below := 0, top // the columns still to come under a banner, and where they start
	for i := range columns.count {
		if under == 0 {
			below = top
		}
		if i > 0 && columns.ruled {
			t.ruleBefore(columns, i, below, foot)
		}
		if under == 0 && i+1 < columns.count && foot-top > 2*times(g.size, minBandLines) && t.happens(t.source.style.Columns.Banners) {
			under = chance.Between(t.random, 2, min(widestBanner, columns.count-i))
			if err := t.nextParagraph(true); err != nil {
				return err
			}
			banner := columns.frame(i, under, top, foot)
			t.banner(&banner)
			below = banner.top
		}
		frame := columns.frame(i, 1, below, foot)
		if err := t.pour(&frame); err != nil {
			return err
		}
		under = max(under-1, 0)
	}
	return nil
}

// banner adds what spans several columns: a headline, or sometimes an advert or a picture.
func (t *Typesetter) banner(frame *column) {
	const mostWords, asOften = 7, 3 // as in a column
	g, period := &t.galley, t.source.style.Period
	upper := *frame // leaves the columns below some lines
	upper.foot -= times(g.size, minBandLines)
	switch {
	case t.sometimes(asOften * period.Adverts):
		g.size *= 1.5
		t.advert(&upper)
		g.size /= 1.5
		t.ruleAcross(&upper, 1, false)
	case t.sometimes(asOften * period.Pictures):
		t.illustration(&upper)
		t.ruleAcross(&upper, 1, false)
	case len(g.blocks) > 0 && g.blocks[0].Kind == markup.Heading:
		t.heading(page.Heading, &upper, t.displayed(g.blocks[0].Text, chance.Uniform(t.random, 1.5, 3)))
		g.blocks, g.headed = g.blocks[1:], true
	case len(g.blocks) == 0:
		t.headline(&upper, chance.Uniform(t.random, 1.5, 3), mostWords)
		g.headed = true
	}
	frame.top = upper.top
}

// ruleBefore adds a rule down the gutter between a column and the one read before it.
func (t *Typesetter) ruleBefore(columns grid, i, top, foot int) {
	frame, weight := columns.frame(i, 1, top, foot), ruleWeight(t.galley.size)
	gutter := frame.left - columns.gutter
	if columns.rightToLeft {
		gutter = columns.pageWidth - frame.right
	}
	t.rule(gutter+(columns.gutter-weight)/2, top, weight, foot-top)
}
