package synth

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/synth/internal/glyph"
	"foxing/synth/internal/markup"
	"foxing/synth/internal/spelling"
)

// spell gives a paragraph the old letters of the page's printer, as far as its face has them, and
// turns the stresses that are marked in its text into spans.
func (t *Typesetter) spell(p *Paragraph) error {
	g := &t.galley
	font, err := glyph.Load(p.Face)
	if err != nil {
		return err
	}
	broken := p.Face.Blackletter()
	p.rules, p.doubleHyphen = g.rules, broken && g.doubleHyphen && font.Has(glyph.DoubleHyphen)
	if broken {
		p.romanFace = g.romanFace
	}
	longS, smallE := g.longS && font.Has(spelling.LongS), broken && g.smallE
	stressed := strings.IndexByte(p.Text, markup.Italic) >= 0 || strings.IndexByte(p.Text, markup.Bold) >= 0
	if !longS && !smallE && !p.doubleHyphen && p.romanFace == nil && !stressed {
		return nil
	}
	spelt := stresses{italic: -1, bold: -1}
	spelt.Grow(len(p.Text) + len(p.Text)/8)
	foreign := 0 // words still to be set in roman
	for word := range strings.SplitSeq(p.Text, " ") {
		if spelt.Len() > 0 {
			spelt.WriteByte(' ')
		}
		if p.romanFace != nil && foreign == 0 {
			foreign = t.foreignWords(word)
		}
		start := spelt.Len()
		if foreign == 0 && longS {
			word = g.rules.WithLongS(word)
		}
		if foreign == 0 && smallE {
			word = spelling.WithSmallE(word)
		}
		if foreign == 0 && p.doubleHyphen {
			word = strings.ReplaceAll(word, "-", string(glyph.DoubleHyphen))
		}
		spelt.add(word, p)
		if foreign > 0 {
			p.roman, foreign = append(p.roman, Span{start, spelt.Len()}), foreign-1
		}
	}
	p.Text = spelt.String()
	return nil
}

// foreignWords returns how many words from this one on a printer of blackletter sets in roman: any
// with French accents or in capitals alone, and others by chance, as he knew them for Latin.
func (t *Typesetter) foreignWords(word string) int {
	const longestPhrase = 3
	upper, lower := 0, 0
	for _, r := range word {
		switch {
		case r >= utf8.RuneSelf && strings.ContainsRune("àâçèéêëîïôùûœÉ", r) && t.galley.rules.Language != spelling.French:
			return 1
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		}
	}
	if upper > 1 && lower == 0 {
		return 1
	}
	if t.happens(t.source.style.Period.Roman) {
		return chance.Between(t.random, 1, longestPhrase)
	}
	return 0
}

// stresses builds a text without its marks of stress.
type stresses struct {
	strings.Builder
	italic, bold int // where each began, or -1
}

// add appends a word. A mark at its end with none before has lost its fellow to a cut in the text.
func (s *stresses) add(word string, p *Paragraph) {
	for {
		at := strings.IndexFunc(word, func(r rune) bool { return r == markup.Italic || r == markup.Bold })
		if at < 0 {
			s.WriteString(word)
			return
		}
		s.WriteString(word[:at])
		start, isBold := &s.italic, word[at] == markup.Bold
		if word = word[at+1:]; isBold {
			start = &s.bold
		}
		switch span := (Span{*start, s.Len()}); {
		case span.Start < 0 && strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsSymbol(r) }):
			*start = span.End
		case span.Start < 0:
		case isBold:
			p.Bold, *start = append(p.Bold, span), -1
		default:
			p.stress(span)
			*start = -1
		}
	}
}
