// Package typecase takes the type from a scanned page. The page and the words that a reader found go
// in, and fonts of the page's own letters come out.
//
//	spacing    how far letters stand from their neighbours
//	cut        a letter is cut from between them
//	cell       its impressions are laid over one another, and averaged
//	trace      an average becomes an outline
//	nearest    which of some faces the letters are most like
package typecase

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"foxing/internal/truetype"
	"foxing/layout"
	"foxing/page"
)

// Case is the letters of one size of type.
type Case struct {
	sorts map[string]*letter // by their text
	cuts  int
}

// A letter is what is kept of all the impressions of a character or a ligature.
type letter struct {
	count       int
	cuts        []*cell // the first is the average of most, and each other of a few that are alike
	measured    reach
	left, right float32 // from the middle to the neighbours' room
}

const (
	// mostImpressions of a letter are compared. More no longer change the average.
	mostImpressions = 48
	// The reader's mean confidence in the letters of a word that is used.
	leastConfidence = 0.9
)

// ligatures are the pairs that printers cast as one piece, in roman or in Fraktur.
var ligatures = []string{"ch", "ck", "tz", "ſt", "ſi", "ſſ", "ſl", "ff", "fi", "fl", "ft", "ll"}

// An impression is one place at which a character or a ligature was printed.
type impression struct {
	word        *word
	first, last int
}

type word struct {
	chars []rune
	feet  []page.Point
	along page.Point // a cell's pixel, along the line
}

// Take collects the letters of some lines of a grey page, whose small letters are xHeight pixels
// high. It makes so many cuts of each.
func Take(grey page.Image, lines []layout.Line, xHeight float64, cuts int) Case {
	words := confidentWords(lines, xHeight)
	room, c := measureSpacing(words), Case{map[string]*letter{}, cuts}
	for text, all := range impressionsIn(words) {
		var cells []*cell
		for i := range min(len(all), mostImpressions) {
			if one := all[i*max(len(all), mostImpressions)/mostImpressions].cut(grey, room); one != nil {
				cells = append(cells, one)
			}
		}
		if made := averages(cells, text, cuts); made != nil {
			c.sorts[text] = &letter{count: len(all), cuts: made, measured: room.around(all)}
		}
	}
	c.setBearings()
	return c
}

// impressionsIn takes a letter out of its ligatures only where it seldom stands alone, as c in German.
func impressionsIn(words []*word) map[string][]impression {
	const enough = 3
	found, tied := map[string][]impression{}, map[string][]impression{}
	for _, w := range words {
		end := 0 // of the last ligature
		for i, r := range w.chars {
			if pair := string(w.chars[i:min(i+2, len(w.chars))]); i >= end && slices.Contains(ligatures, pair) {
				found[pair], end = append(found[pair], impression{w, i, i + 1}), i+2
			}
			into := found
			if i < end {
				into = tied
			}
			if r < unicode.ReplacementChar && !unicode.IsMark(r) {
				into[string(r)] = append(into[string(r)], impression{w, i, i})
			}
		}
	}
	for text, more := range tied {
		if len(found[text]) < enough {
			found[text] = append(found[text], more...)
		}
	}
	return found
}

func confidentWords(lines []layout.Line, xHeight float64) (words []*word) {
	for _, line := range lines {
		if len(line.Baseline) < 2 || line.RightToLeft {
			continue
		}
		from, to := line.Baseline[0], line.Baseline[len(line.Baseline)-1]
		sin, cos := math.Sincos(math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X)))
		along := page.Point{X: float32(cos * xHeight / band), Y: float32(sin * xHeight / band)}
		for _, w := range line.Words {
			chars := []rune(w.Text)
			confidence := math.Pow(float64(w.Confidence), 1/float64(len(chars)))
			if len(chars) == len(w.Feet) && confidence >= leastConfidence {
				words = append(words, &word{chars, w.Feet, along})
			}
		}
	}
	return words
}

// Usable reports whether the case has enough of an alphabet to set text with.
func (c Case) Usable() bool {
	const fewestLetters, fewestImpressions = 15, 5
	common := 0
	for _, r := range c.commonest(fewestLetters) {
		if c.sorts[string(r)].count >= fewestImpressions {
			common++
		}
	}
	return common >= fewestLetters
}

// standIns are characters that a printer set with one piece of type, or that a reader spells alike.
var standIns = [][2]string{{"⸗", "-"}, {"'", "’"}, {"’", "'"}}

// Fonts returns a font for each cut of each case, named after a family. A letter that is rare in
// one case is taken from the one that has most of it. XHeight is in ems.
func Fonts(cases []Case, family string, xHeight float64) (fonts []truetype.Font) {
	const enough, space = 3, 0.55 // impressions; x-heights
	commonest := map[string]*letter{}
	for _, c := range cases {
		for text, l := range c.sorts {
			if commonest[text] == nil || l.count > commonest[text].count {
				commonest[text] = l
			}
		}
	}
	units := xHeight * truetype.UnitsPerEm
	for _, c := range cases {
		for cut := range c.cuts {
			glyphs := map[string]truetype.Glyph{" ": {Advance: int(space * units)}}
			for text, l := range commonest {
				own := c.sorts[text]
				if own != nil && (own.count >= enough || cut%2 == 1) {
					l = own
				}
				if own != nil || !slices.Contains(ligatures, text) {
					glyphs[text] = l.glyph(cut%len(l.cuts), units/band)
				}
			}
			for _, pair := range standIns {
				if _, has := glyphs[pair[0]]; !has && commonest[pair[1]] != nil {
					glyphs[pair[0]] = glyphs[pair[1]]
				}
			}
			fonts = append(fonts, truetype.Font{Family: fmt.Sprint(family, " ", len(fonts)+1), XHeight: int(units), Glyphs: glyphs})
		}
	}
	return fonts
}

// commonest returns up to so many letters, the most frequent first.
func (c Case) commonest(count int) []rune {
	var chars []rune
	for text := range c.sorts {
		if r, size := utf8.DecodeRuneInString(text); size == len(text) && unicode.IsLetter(r) {
			chars = append(chars, r)
		}
	}
	slices.SortFunc(chars, func(a, b rune) int { return cmp.Or(c.sorts[string(b)].count-c.sorts[string(a)].count, int(a-b)) })
	return chars[:min(len(chars), count)]
}
