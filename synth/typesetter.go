package synth

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
	"foxing/synth/internal/picture"
)

// Typesetter fills pages from a [Source]. It serves one goroutine.
type Typesetter struct {
	source     *Source
	compositor *Compositor
	state      rand.PCG
	random     *rand.Rand
	galley     galley
	press      picture.Press
	side       *bool // of the split, if the page in hand must be on one
}

// Drawn tells what went into a page.
type Drawn struct {
	Validation bool // all of its text is from held-out documents; otherwise none is
	Skipped    int  // paragraphs passed over because no font has one of their characters
}

// NewTypesetter returns a typesetter for one goroutine.
func (s *Source) NewTypesetter() *Typesetter {
	t := &Typesetter{source: s, compositor: NewCompositor(s.set)}
	t.random = rand.New(&t.state)
	return t
}

// With at most a fifth of the paragraphs unusable, chance never gives this many in a row.
const maxFailures = 1000

// Fill replaces p with the page that has this seed and index.
func (t *Typesetter) Fill(p *page.Page, seed uint64, index int64) (Drawn, error) {
	return t.fill(p, seed, index, nil)
}

// FillFromSide is [Typesetter.Fill] with text from a given side of the split, which must have some.
func (t *Typesetter) FillFromSide(p *page.Page, seed uint64, index int64, validation bool) (Drawn, error) {
	return t.fill(p, seed, index, &validation)
}

// fill takes text from either side of the split if side is nil.
func (t *Typesetter) fill(p *page.Page, seed uint64, index int64, side *bool) (drawn Drawn, err error) {
	t.state = chance.Source(seed, index, "typeset")
	t.side, t.compositor.sawInvisible = side, false
	p.Reset(t.source.style.Width, t.source.style.Height)
	if t.source.style.Period != nil {
		drawn, err = t.fillPeriod(p)
	} else {
		drawn, err = t.fillPlain(p)
	}
	if t.compositor.sawInvisible {
		dropInvisible(p)
	}
	if t.source.relabel != nil {
		t.source.applyConvention(p)
	}
	return drawn, err
}

// open picks a page's first paragraph, and tells its side of the split.
func (t *Typesetter) open() (number int64, validation bool, err error) {
	for {
		number = t.random.Int64N(t.source.corpus.Len())
		validation, err = t.source.corpus.HeldOut(number)
		if err != nil || t.side == nil || validation == *t.side {
			return number, validation, err
		}
	}
}

// fillPlain follows the rule of PHD.
func (t *Typesetter) fillPlain(p *page.Page) (drawn Drawn, err error) {
	next := Paragraph{Top: t.source.style.Gap, Justify: t.source.style.Justify}
	number, failures := int64(-1), 0
	for {
		opening := len(p.Lines) == 0
		fresh := true
		if opening {
			number, drawn.Validation, err = t.open()
		} else {
			number, fresh, err = t.follow(number, drawn.Validation, failures > 0)
		}
		if err != nil {
			return drawn, err
		}
		if next.Text, err = t.source.corpus.Text(number); err != nil {
			return drawn, err
		}
		next.Direction = DirectionOf(next.Text)
		if opening {
			next.Text = t.fromAnySpot(next.Text)
		}
		t.chooseType(&next, fresh)
		lines := len(p.Lines)
		extent, err := t.compositor.Set(p, next)
		p.AddRegion(page.Paragraph, min(lines, len(p.Lines)))
		if _, missing := errors.AsType[*MissingError](err); missing {
			drawn.Skipped++
		} else if err != nil {
			return drawn, err
		}
		full := err == nil && (extent.End < len(next.Text) || float64(p.Height-extent.Bottom) <= t.source.style.MaxBlank*float64(p.Height))
		switch {
		case full && len(p.Lines) > 0:
			return drawn, nil
		case len(extent.Lines) > 0:
			next.Top, next.Offset, failures = extent.Bottom+t.source.style.Gap, next.Offset+len(next.Text)+1, 0
		case failures < maxFailures:
			failures++
		default:
			return drawn, cmp.Or(err, errNothingToSet)
		}
	}
}

// follow picks the paragraph to add after another, from the same side of the split, and reports
// whether it jumped there.
func (t *Typesetter) follow(number int64, validation, jump bool) (_ int64, jumped bool, err error) {
	number++
	jumped = jump || t.random.Float64() >= t.source.style.ContinueChance || number == t.source.corpus.Len()
	// The page's first paragraph is on this side, so the search ends. A small side takes many
	// draws to find, but as few pages need it: over all pages, two draws on average.
	for ; ; jumped = true {
		if jumped {
			number = t.random.Int64N(t.source.corpus.Len())
		}
		if heldOut, err := t.source.corpus.HeldOut(number); err != nil || heldOut == validation {
			return number, jumped, err
		}
	}
}

// fromAnySpot drops a random number of a paragraph's first characters, often parting a word.
func (t *Typesetter) fromAnySpot(text string) string {
	spare := utf8.RuneCountInString(text) - corpus.MinParagraph
	text = text[skipRunes(text, 0, t.random.IntN(max(spare, 0)+1)):]
	for i, r := range text {
		if !traitsOf(r).clings {
			return text[i:]
		}
	}
	return text
}

func (t *Typesetter) chooseType(p *Paragraph, fresh bool) {
	if fresh {
		p.Face = t.chooseFace(p.Text)
		p.Size = float64(chance.Between(t.random, t.source.style.Size[0], t.source.style.Size[1]))
	}
	p.Left, p.Right = t.source.style.Margin, t.source.style.Margin
	if t.random.Float64() < t.source.style.InsetChance {
		p.Left += chance.Between(t.random, 0, t.source.style.Inset)
		p.Right += chance.Between(t.random, 0, t.source.style.Inset)
	}
}

// chooseFace favours the faces that have the text's alphabet, so that a Russian page varies among
// those and is not always set in the first fallback. Where none has it, the fallback takes the
// spaces and figures too.
func (t *Typesetter) chooseFace(text string) (face *fonts.Face) {
	const tries = 16 // finds one face in ten four times out of five
	faces, first := t.source.set.Faces(), firstLetter(text)
	for range tries {
		face = faces[t.random.IntN(len(faces))]
		if face.Has(first) {
			return face
		}
	}
	// One odd initial does not make an alphabet.
	other, later := t.source.set.Fallback(first), firstLetter(text[len(text)/2:])
	if other != nil && other.Has(later) && !face.Has(later) {
		return other
	}
	return face
}

// firstLetter returns a space if the text has no letter.
func firstLetter(text string) rune {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return r
		}
	}
	return ' '
}
