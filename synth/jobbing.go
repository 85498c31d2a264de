package synth

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"unicode"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/internal/spelling"
	"foxing/synth/internal/stock"
)

// Jobbing is all that is not running text: headlines, adverts, tables and pictures. It is made of many
// small pieces, so a piece that cannot be set is left out, and any other error is kept in the galley.

// inRegion is the type of a piece that becomes part of the region in the making.
const inRegion page.RegionType = ""

// smallerType is the size of adverts, tables and captions, as a share of the body's.
const smallerType = 0.85

// furnish adds the adverts, tables and pictures that come before a story, and reports whether there were any.
func (t *Typesetter) furnish(frame *column) (added bool) {
	const leastLines, leastEms, mostPieces, runOn = 5, 8, 40, 0.75
	g, period := &t.galley, t.source.style.Period
	for range mostPieces {
		if t.room(frame) < times(g.size, leastLines) || t.measure(frame) < times(g.size, leastEms) {
			break
		}
		var add func(*column)
		// One advert is seldom alone.
		switch g.advertising = g.advertising && t.happens(runOn) || t.sometimes(period.Adverts); {
		case g.advertising:
			add = t.advert
		case t.sometimes(period.Tables):
			add = t.marketTable
		case t.sometimes(period.Pictures):
			add = t.illustration
		default:
			return added
		}
		if frame.started {
			t.ruleAcross(frame, 1, t.happens(0.1))
		}
		add(frame)
		added = true
	}
	return added
}

func (t *Typesetter) measure(frame *column) int {
	return t.galley.page.Width - frame.left - frame.right
}

// room returns how many rows a column has left.
func (t *Typesetter) room(frame *column) int {
	return cmp.Or(frame.foot, t.galley.page.Height) - frame.top
}

func (t *Typesetter) keep(err error) {
	if _, missing := errors.AsType[*MissingError](err); !missing {
		t.galley.err = cmp.Or(t.galley.err, err)
	}
}

// put sets a piece.
func (t *Typesetter) put(kind page.RegionType, p Paragraph, frame *column) Extent {
	extent, err := t.set(kind, p, frame)
	t.keep(err)
	return extent
}

// widthOf returns the length of a piece in one line.
func (t *Typesetter) widthOf(p Paragraph) int {
	width, err := t.compositor.width(p)
	t.keep(err)
	return width
}

// region makes one region of the lines that fill sets. It encloses their rules and pictures, which keep their own labels.
func (t *Typesetter) region(kind page.RegionType, fill func()) {
	p := t.galley.page
	lines, regions := len(p.Lines), len(p.Regions)
	fill()
	p.Enclose(kind, lines, regions)
}

// plain returns a text as the page's printer would set it in the body face, at a multiple of the body's size.
func (t *Typesetter) plain(text string, sizes float64) Paragraph {
	g := &t.galley
	p := Paragraph{Text: text, Face: g.rest.Face, Size: t.sized(sizes), Play: g.play}
	p.Leading = t.leadingFor(firstLetter(text), p.Size)
	t.dress(&p)
	return p
}

// sized returns a multiple of the body's size in whole pixels. Smaller type stays legible.
func (t *Typesetter) sized(sizes float64) float64 {
	const leastLegible = 11
	return min(max(math.Round(t.galley.size*sizes), min(t.galley.size, leastLegible)), maxSize)
}

// dress gives a piece the printer's marks and spelling.
func (t *Typesetter) dress(p *Paragraph) {
	if g := &t.galley; g.habits.printersMarks {
		p.Text = withPrintersMarks(p.Text, g.rules.Language == spelling.German)
	}
	t.keep(t.spell(p))
}

// excerpt is [Typesetter.phrase] for a piece.
func (t *Typesetter) excerpt(words int) string {
	text, err := t.phrase(words)
	t.keep(err)
	return text
}

// standing fills in one of the standing forms of the page's language. Any other language gets a few words of the corpus.
func (t *Typesetter) standing(forms func(*stock.Words) []string) string {
	words := stock.Of(t.galley.rules.Language)
	if words == nil {
		return t.excerpt(chance.Between(t.random, 1, 3))
	}
	return t.filled(pick(t, forms(words)), func(name string) string {
		switch name {
		case "town":
			return pick(t, words.Towns)
		case "initial":
			return string(pick(t, []rune("ABCDEFGHJLMPRSTW")))
		}
		return t.name()
	})
}

// filled gives a form its digits, and the values of the names in its braces.
func (t *Typesetter) filled(form string, value func(name string) string) string {
	if !strings.Contains(form, "{") {
		return strings.Map(t.digit, form)
	}
	return placeholder.ReplaceAllStringFunc(strings.Map(t.digit, form), func(name string) string {
		if name == "{century}" {
			return "18"
		}
		return value(strings.Trim(name, "{}"))
	})
}

// name returns a word of the corpus that could be a firm's: if possible, one that has a capital in mid-sentence.
func (t *Typesetter) name() string {
	const searched, leastLetters = 30, 4
	name, before := "", "."
	for word := range strings.FieldsSeq(t.excerpt(searched)) {
		if len(word) >= leastLetters && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if name = word; unicode.IsUpper(firstLetter(word)) && !strings.ContainsAny(before, ".!?") {
				break
			}
		}
		before = word
	}
	return withCapitals(name, t.galley.rest.Face, false)
}
