package synth

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/fonts"
	"foxing/synth/internal/glyph"
)

// headStory adds what may come before a story: a rule and a headline.
func (t *Typesetter) headStory(frame *column) {
	const mostWords = 6
	t.partStories(frame)
	if period := t.source.style.Period; t.happens(period.Headlines) {
		t.headline(frame, t.uniform(period.HeadlineSize), mostWords)
		t.decks(frame)
	}
}

// partStories adds a rule, an ornament or some white.
func (t *Typesetter) partStories(frame *column) {
	const doubleChance = 0.15
	g, period := &t.galley, t.source.style.Period
	g.headed = true
	switch ruled := t.happens(period.Rules); {
	case !frame.started:
	case !ruled:
		frame.top, frame.baseline = frame.top+times(g.size, ruleClearance), 0
	case t.sometimes(period.Ornaments):
		t.ornament(frame)
	default:
		t.ruleAcross(frame, pick(t, []float64{1, 1, 0.5, 0.25}), t.happens(doubleChance))
	}
}

// headline adds a few centred words, in so many sizes of the body type.
func (t *Typesetter) headline(frame *column, sizes float64, mostWords int) {
	t.heading(page.Heading, frame, t.displayed(t.excerpt(chance.Between(t.random, 2, mostWords)), sizes))
}

// decks stacks lesser headlines under one, each below a short rule.
func (t *Typesetter) decks(frame *column) {
	const leastLines, mostDecks, mostWords = 9, 3, 10
	if !t.sometimes(t.source.style.Period.Decks) {
		return
	}
	for range chance.Between(t.random, 1, mostDecks) {
		if t.room(frame) < times(t.galley.size, leastLines) {
			return
		}
		t.ruleAcross(frame, 0.2, false)
		t.headline(frame, 1, mostWords)
	}
	t.ruleAcross(frame, 0.2, false)
}

// displayed returns a text centred in some display type, at a multiple of the body's size.
func (t *Typesetter) displayed(text string, sizes float64) Paragraph {
	const displayChance, otherFaceChance, capitalsChance, romanChance = 0.65, 0.3, 0.6, 0.1
	g := &t.galley
	p := Paragraph{Text: text, Face: g.rest.Face, Size: g.size * sizes, Centre: true, Play: g.play}
	display := len(t.source.set.Display()) > 0 && t.happens(displayChance)
	if display {
		p.Face = t.displayFace(text, p.Face.Blackletter() && !t.happens(romanChance))
	} else if t.happens(otherFaceChance) || !p.Face.Has(firstLetter(text)) {
		p.Face = t.chooseFace(text)
	}
	if t.happens(capitalsChance) {
		p.Text, _ = capitals(text, p.Face)
	}
	t.dress(&p)
	switch whole, style := []Span{{0, len(p.Text)}}, t.random.IntN(5); {
	case style == 3:
		p.Letterspaced = whole
	case display: // which is bold enough
	case style < 2:
		p.Bold = whole
	case style == 2:
		p.Italic = whole
	}
	return p
}

// displayFace returns one that has the text's alphabet, and is or is not a blackletter; or else the body's.
func (t *Typesetter) displayFace(text string, blackletter bool) *fonts.Face {
	const tries = 16
	faces, first := t.source.set.Display(), firstLetter(text)
	for try := 0; try < tries && len(faces) > 0; try++ {
		if face := pick(t, faces); face.Blackletter() == blackletter && face.Has(first) {
			return face
		}
	}
	return t.galley.rest.Face
}

// heading sets display type that may take several lines, but no smaller than the body's.
func (t *Typesetter) heading(kind page.RegionType, frame *column, p Paragraph) Extent {
	const longWord = 9 // in ems
	p.Size = max(min(p.Size, float64(t.measure(frame))/longWord), t.galley.size)
	return t.putDisplay(kind, frame, p)
}

// displayLine sets display type in one line, unless it would be much smaller than the body's.
func (t *Typesetter) displayLine(kind page.RegionType, frame *column, p Paragraph) {
	p.Size = displaySize(p.Size)
	if width, measure := t.widthOf(p)+times(p.Size, 0.2), t.measure(frame); width > measure {
		p.Size = max(p.Size*float64(measure)/float64(width), t.sized(smallerType))
	}
	t.putDisplay(kind, frame, p)
}

func (t *Typesetter) putDisplay(kind page.RegionType, frame *column, p Paragraph) Extent {
	p.Size = displaySize(p.Size)
	firmer := min(t.galley.size/p.Size, 1) // large type strays no further than small
	p.Play.Wander, p.Play.Jitter = p.Play.Wander*firmer, p.Play.Jitter*firmer
	extent := t.put(kind, p, frame)
	if len(extent.Lines) > 0 {
		frame.top += times(min(p.Size, 2*t.galley.size), ruleClearance)
	}
	return extent
}

// displaySize rounds down to a size of three significant bits. A founder cast few large sizes, and
// their glyphs take much of the cache.
func displaySize(size float64) float64 {
	const steps = 8
	fraction, exponent := math.Frexp(min(size, maxSize))
	return max(math.Floor(math.Ldexp(math.Floor(fraction*2*steps)/(2*steps), exponent)), minSize)
}

// phrase returns some words from anywhere on the page's side of the corpus, spelt as a title.
func (t *Typesetter) phrase(words int) (string, error) {
	const lettersToAWord = 8 // bounds a phrase in a script without spaces
	number, _, err := t.follow(t.galley.number, t.galley.drawn.Validation, true)
	if err != nil {
		return "", err
	}
	text, err := t.source.corpus.Text(number)
	if err != nil {
		return "", err
	}
	direction := DirectionOf(text)
	text = t.fromAnyWord(text)
	text = text[:wordsEnd(text, 0, words)]
	if limit := skipRunes(text, 0, words*lettersToAWord); limit < len(text) {
		if space := strings.LastIndexByte(text[:limit], ' '); space > 0 {
			limit = space
		}
		marks := strings.IndexFunc(text[limit:]+" ", func(r rune) bool { return !traitsOf(r).clings })
		text = text[:limit+marks]
	}
	text = strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	first, size := utf8.DecodeRuneInString(text)
	if upper := unicode.ToUpper(first); unicode.IsUpper(upper) && t.galley.rest.Face.Has(upper) {
		text = string(upper) + text[size:] + "."
	}
	switch direction { // a mark keeps the paragraph's direction
	case DirectionOf(text):
		return text, nil
	case RightToLeft:
		return "\u200f" + text, nil
	default:
		return "\u200e" + text, nil
	}
}

// dropCapital sets the paragraph's first letter two or three lines deep, as a line and a region of
// its own, and makes room for it. It returns the letter's baseline, or 0 if there is to be none.
func (t *Typesetter) dropCapital(p *Paragraph, frame *column) (int, error) {
	const usualLeading, gap = 1.2, 0.15 // in type sizes
	font, err := glyph.Load(p.Face)
	if err != nil {
		return 0, err
	}
	capHeight := font.CapHeight()
	g, lines := &t.galley, chance.Between(t.random, 2, 3)
	letter, bytes := utf8.DecodeRuneInString(p.Text)
	next, _ := utf8.DecodeRuneInString(p.Text[bytes:])
	leading := cmp.Or(p.Leading, times(p.Size, usualLeading))
	first := frame.top + times(p.Size, capHeight)
	if p.Follows > 0 {
		first = p.Follows + leading
	}
	capital := Paragraph{Text: p.Text[:bytes], Face: p.Face, Baseline: first + (lines-1)*leading}
	capital.Size = min(math.Floor(p.Size+float64((lines-1)*leading)/capHeight), maxSize)
	width := g.page.Width - frame.left - frame.right
	if !unicode.IsUpper(letter) || !unicode.IsLetter(next) || !font.Has(letter) || 3*capital.Size > float64(width) ||
		capital.Baseline+leading > cmp.Or(frame.foot, g.page.Height) {
		return 0, nil
	}
	// A character that no font has would leave the letter alone.
	trial := *p
	trial.Left, trial.Right = frame.left, frame.right
	if _, err := t.compositor.Measure(g.page.Width, g.page.Height, trial); err != nil {
		return 0, err
	}
	beside := *frame
	if extent, err := t.set(page.DropCapital, capital, &beside); err != nil || len(extent.Lines) == 0 {
		return 0, err
	}
	ink := g.page.Words[len(g.page.Words)-1].Box
	p.drop(bytes)
	p.Baseline, p.Leading, p.Indent = first, leading, int(ink.X1)-frame.left+times(p.Size, gap)
	// The tail of a Q or of a Fraktur letter takes another line.
	p.IndentLines = (int(ink.Y1) - first + times(p.Size, capHeight) + leading - 1) / leading
	return first + (p.IndentLines-1)*leading, nil
}
