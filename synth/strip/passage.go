package strip

import (
	"encoding/binary"
	"math/bits"
	"sort"

	"foxing/page"
	"foxing/synth"
)

// Passage is a text whose words are to be found again on its strips.
type Passage struct {
	Text  string       // one line, with single spaces
	Words []synth.Span // in order
	// Second, unless 0, is where the second text of a pair starts. With Share it keeps what it needs
	// of half the strip, as in [Printer.DrawPair].
	Second int
	Share  bool
	// Apart starts each word at a patch of its own, from left to right in any script, as PIXEL does for tagging.
	Apart bool
	// Short leaves out some of the blank patches at the end of the image.
	Short bool
}

// DrawPassage draws what fits of a passage from a byte on, and sets the boxes of the words that it
// draws, which must have been empty. It returns the one or two parts of the text that were drawn.
func (p *Printer) DrawPassage(text *Passage, from int, boxes []page.Box) (Strip, []synth.Span, error) {
	if err := p.begin(); err != nil {
		return Strip{}, nil, err
	}
	l := &labeller{Printer: p, Passage: text, boxes: boxes}
	var err error
	switch {
	case text.Apart:
		err = l.addApart(from)
	case from < text.Second:
		err = l.addPair(from)
	default:
		err = l.addRun(text.Second, synth.Span{Start: from, End: len(text.Text)}, p.limit())
	}
	if err != nil {
		return Strip{}, nil, err
	}
	if text.Short {
		const step = 32 // which transposes fastest
		defer p.image.Reshape(p.image.Width, Height, 1)
		p.image.Reshape(min(((p.used()+1)*p.style.PatchWidth+step-1)/step*step, p.image.Width), Height, 1)
	}
	return p.finish(l.drawn[len(l.drawn)-1].End < len(text.Text) || len(l.drawn) > 1), l.drawn, nil
}

// labeller draws one strip of a passage.
type labeller struct {
	*Printer
	*Passage
	boxes []page.Box
	drawn []synth.Span
}

// addRun draws a part of the text that starts at the byte whole, which decides its direction.
func (l *labeller) addRun(whole int, part synth.Span, limit int) error {
	l.direction = synth.DirectionOf(l.Text[whole:part.End])
	fit, err := l.fit(l.Text[part.Start:part.End], limit)
	if err != nil {
		return err
	}
	return l.printLabelled(part.Start, fit)
}

func (l *labeller) addPair(from int) error {
	first, second := synth.Span{Start: from, End: l.Second}, synth.Span{Start: l.Second, End: len(l.Text)}
	gap, limit := 0, l.limit()
	if l.style.PairPatch {
		gap = l.pairGap()
	} else if fit, err := l.fit(l.Text[from:], limit); err != nil {
		return err
	} else if from+fit.End == len(l.Text) || !l.Share {
		return l.addRun(0, synth.Span{Start: from, End: len(l.Text)}, limit)
	}
	if l.Share {
		share, err := l.fit(l.Text[l.Second:], limit)
		if err != nil {
			return err
		}
		limit -= gap + min(share.Next-l.left, (limit-l.left-gap)/2)
	}
	if err := l.addRun(0, first, limit); err != nil {
		return err
	}
	const longWord = 12 // ems; with less room the second text might start with a broken word
	if !l.Share && (l.drawn[0].End < l.Second || l.limit()-l.right-gap < int(longWord*l.style.Em)) {
		return nil
	}
	l.partPair()
	return l.addRun(l.Second, second, l.limit())
}

func (l *labeller) addApart(from int) error {
	l.drawn = append(l.drawn, synth.Span{Start: from, End: from})
	begun := false
	for _, word := range l.Words[l.WordAt(from):] {
		word.Start = max(word.Start, from)
		if l.right > 0 {
			l.edge = l.used() * l.style.PatchWidth
			l.left = l.edge + l.style.Margin
		}
		fit, err := l.fit(l.Text[word.Start:word.End], l.limit())
		if err != nil {
			return err
		}
		whole := word.Start+fit.End == word.End && (word.Start == word.End || l.left+int(l.style.Em) <= l.limit())
		if !whole && begun {
			return nil
		}
		l.drawn[0].End, begun = word.Start, true
		if err := l.printLabelled(word.Start, fit); err != nil || !whole {
			return err
		}
		l.drawn[0].End, l.text = min(word.End+1, len(l.Text)), append(l.text, ' ')
	}
	return nil
}

// WordAt returns the first word that ends after a byte, or starts no earlier.
func (p *Passage) WordAt(at int) int {
	return sort.Search(len(p.Words), func(i int) bool { return p.Words[i].End > at || p.Words[i].Start >= at })
}

// printLabelled draws the text that was last fitted, which starts at a byte of the passage.
func (l *labeller) printLabelled(start int, fit synth.Fit) error {
	if err := l.print(fit); err != nil {
		return err
	}
	if last := len(l.drawn) - 1; last >= 0 && l.drawn[last].End == start {
		l.drawn[last].End += fit.End
	} else {
		l.drawn = append(l.drawn, synth.Span{Start: start, End: start + fit.End})
	}
	first := l.WordAt(start)
	word := first
	l.compositor.LineInk(func(at int, left, right int32) {
		if at += start; word == len(l.Words) || at < l.Words[word].Start || at >= l.Words[word].End {
			word = l.WordAt(at)
		}
		if word < len(l.Words) && at >= l.Words[word].Start { // and not in the mark for a line end
			l.boxes[word] = l.boxes[word].Union(page.Box{X0: max(left, 0), X1: min(right, int32(l.image.Width)), Y1: Height})
		}
	})
	for word = first; word < len(l.Words) && l.Words[word].Start < start+fit.End; word++ {
		l.boxes[word] = l.inkedRows(l.boxes[word])
	}
	return nil
}

// inkedRows narrows a box to the rows in which its columns have ink.
func (p *Printer) inkedRows(box page.Box) page.Box {
	var upper, lower uint64 // a byte for each row
	for columns := p.columns[box.X0*Height : box.X1*Height]; len(columns) >= Height; columns = columns[Height:] {
		upper, lower = upper|^binary.LittleEndian.Uint64(columns), lower|^binary.LittleEndian.Uint64(columns[8:])
	}
	if upper|lower == 0 {
		return page.Box{}
	}
	above, below := bits.TrailingZeros64(upper)/8, bits.LeadingZeros64(lower)/8
	if upper == 0 {
		above += bits.TrailingZeros64(lower) / 8
	}
	if lower == 0 {
		below += bits.LeadingZeros64(upper) / 8
	}
	box.Y0, box.Y1 = int32(above), int32(Height-below)
	return box
}
