package corpus

import (
	"bytes"
	"unicode/utf8"
)

// wrapping is the way a document marks the ends of its paragraphs.
type wrapping struct {
	kind  wrappingKind
	width int // in characters, where the kind is byShortLine
}

type wrappingKind int

const (
	byLine      wrappingKind = iota // each line is a paragraph
	byBlankLine                     // hard-wrapped, with blank lines between paragraphs
	byShortLine                     // hard-wrapped with none, so that only a short line shows an end
)

const (
	// Books are wrapped at 60 to 80 characters, and line printers took 132.
	maxWrapWidth = 132
	// A hard-wrapped book may have one longer line in this many, for a table or an address.
	linesPerStray = 50
	// Blank lines part paragraphs if there is one in this many lines; fewer part chapters.
	maxLinesPerBlank = 60
)

// wrappingOf judges a document by its beginning.
func wrappingOf(head []byte) wrapping {
	var lines, long, blank, width int
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			blank++
			continue
		}
		lines++
		if len(line) <= width {
			continue
		}
		if n := utf8.RuneCount(line[:min(len(line), utf8.UTFMax*maxWrapWidth+1)]); n > maxWrapWidth {
			long++
		} else {
			width = max(width, n)
		}
	}
	switch {
	case long*linesPerStray > lines:
		return wrapping{kind: byLine}
	case blank*maxLinesPerBlank >= lines:
		return wrapping{kind: byBlankLine}
	}
	return wrapping{byShortLine, width}
}

// ends reports whether a line, without its outer spaces, is the last of a paragraph.
func (w wrapping) ends(line []byte) bool {
	if w.kind != byShortLine || len(line) == 0 {
		return w.kind == byLine || len(line) == 0
	}
	const longWord = 15 // wrapping leaves less room than this at the end of a line
	return utf8.RuneCount(line) <= w.width-longWord || w.width <= longWord
}

// joinsTightly reports whether a line was wrapped between two characters that take no space.
func joinsTightly(before, after []byte) bool {
	wide := func(r rune) bool { return r >= 0x2E80 && r <= 0x9FFF || r >= 0xFF00 && r <= 0xFF60 } // Chinese and Japanese
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	return wide(last) && wide(first)
}
