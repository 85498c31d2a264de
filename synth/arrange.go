package synth

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"

	"foxing/synth/internal/glyph"
)

// A slot is a piece or a space, in a line's order from left to right.
type slot struct {
	piece int32 // or space
	level int32 // of embedding: odd runs from right to left
}

const space = -1

// arrange gives each piece of the line its place between the margins.
func (c *Compositor) arrange(line Span, measure glyph.Fixed, justify bool) error {
	c.slots = c.slots[:0]
	mixed, reversed := c.rtl, c.rtl && c.addedHyphen == ""
	for i := range c.pieces {
		if c.pieces[i].spaced {
			c.slots = append(c.slots, slot{piece: space})
		}
		c.slots = append(c.slots, slot{piece: int32(i)})
		mixed, reversed = mixed || c.pieces[i].reversing, reversed && c.pieces[i].reversing
	}
	if reversed && !strings.ContainsFunc(c.Text[line.Start:line.End], func(r rune) bool { return !traitsOf(r).follows }) {
		slices.Reverse(c.slots)
	} else if mixed {
		if err := c.reorder(line); err != nil {
			return err
		}
	}
	spaces := glyph.Fixed(len(c.slots) - len(c.pieces))
	gap := c.strike.Space
	slack := measure - spaces*gap
	for i := range c.pieces {
		slack -= c.pieces[i].width
	}
	if justify && slack > 0 {
		slack -= c.track(slack, spaces)
	}
	// Shaping a line again in its true directions can leave it a little too wide.
	if (justify || slack < 0) && spaces > 0 {
		gap, slack = gap+slack/spaces, 0
	}
	x := glyph.Fixed(c.left) * glyph.Pixel
	if c.Centre {
		x += slack / 2
	} else if c.rtl != c.flushRight {
		x += slack
	}
	var shift glyph.Fixed // of the word from its even place
	for _, slot := range c.slots {
		if slot.piece == space {
			x -= shift
			shift, spaces = 0, spaces-1
			if spaces > 0 { // the last word stays at the margin
				shift = c.sway.shift(gap)
			}
			x += gap + shift
			continue
		}
		c.pieces[slot.piece].x = x
		x += c.pieces[slot.piece].width
	}
	return nil
}

// track justifies scripts without spaces by moving their letters apart, and returns how much of
// the slack that takes.
func (c *Compositor) track(slack, spaces glyph.Fixed) (taken glyph.Fixed) {
	gaps := func(p *piece) glyph.Fixed {
		if !p.unspaced {
			return 0
		}
		return c.letterGaps(p)
	}
	var total glyph.Fixed
	for i := range c.pieces {
		total += gaps(&c.pieces[i])
	}
	if total == 0 {
		return 0
	}
	tracking := min(slack/(total+spaces), c.strike.Em/8) // with more, words fall apart
	for i := range c.pieces {
		if n := gaps(&c.pieces[i]); n > 0 {
			c.pieces[i].tracking = tracking
			c.pieces[i].width += n * tracking
		}
	}
	return total * tracking
}

func (c *Compositor) letterGaps(p *piece) (n glyph.Fixed) {
	for i := p.first + 1; i < p.last; i++ {
		if c.glyphs[i].At != c.glyphs[i-1].At {
			n++
		}
	}
	return n
}

// reorder shapes the line again, each run in its own direction, and sorts the slots by Unicode's
// bidirectional algorithm.
func (c *Compositor) reorder(line Span) error {
	c.pieces, c.glyphs, c.slots = c.pieces[:0], c.glyphs[:0], c.slots[:0]
	base := bidi.LeftToRight
	if c.rtl {
		base = bidi.RightToLeft
	}
	runs := c.bidi.Segment(c.runesOf(c.Text[line.Start:line.End]), base)
	start := line.Start
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		end := skipRunes(c.Text, start, run.End-run.Start)
		// go-text parts runs by direction alone, so the levels are worked out here. Of
		// left-to-right text in a left-to-right line, only a number stays with what precedes it.
		level, number := int32(0), start
		switch {
		case !run.IsLeftToRight():
			level = 1
		case c.rtl:
			level = 2
		case i > 0:
			rest := strings.TrimLeftFunc(c.Text[start:end], func(r rune) bool { return !unicode.IsLetter(r) && !isSpace(r) })
			number += len(strings.TrimRight(c.Text[start:end-len(rest)], ".,:;!?)]"))
		}
		if err := c.addRun(Span{start, number}, 2); err != nil {
			return err
		}
		if err := c.addRun(Span{number, end}, level); err != nil {
			return err
		}
		start = end
	}
	for level := int32(2); level > 0; level-- {
		for i := 0; i < len(c.slots); i++ {
			from := i
			for i < len(c.slots) && c.slots[i].level >= level {
				i++
			}
			slices.Reverse(c.slots[from:i])
		}
	}
	return nil
}

// addRun adds the slots of text that has one level.
func (c *Compositor) addRun(run Span, level int32) error {
	dir := LeftToRight
	if level%2 == 1 {
		dir = RightToLeft
	}
	for at := run.Start; at < run.End; {
		spaced := len(c.slots) > 0 && c.slots[len(c.slots)-1].piece == space
		if next := c.skipSpace(at); next > at {
			if !spaced {
				c.slots = append(c.slots, slot{space, level})
			}
			at = next
			continue
		}
		first, end := len(c.pieces), run.End
		if size := strings.IndexFunc(c.Text[at:end], isSpace); size >= 0 {
			end = at + size
		}
		if _, err := c.shape(Span{at, end}, dir); err != nil {
			return err
		}
		c.pieces[first].spaced = spaced
		for i := first; i < len(c.pieces); i++ {
			c.slots = append(c.slots, slot{int32(i), level})
		}
		at = end
	}
	return nil
}
