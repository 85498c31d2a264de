package synth

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/internal/glyph"
)

// ruleClearance is the least white beside a rule, in type sizes.
const ruleClearance = 0.3

// ruleWeight returns the thickness of a rule: about that of the type's stems.
func ruleWeight(size float64) int { return max(times(size, 1.0/14), 1) }

// rule prints a black rectangle, as far as it is on the page.
func (t *Typesetter) rule(x, y, width, height int) {
	p := t.galley.page
	ink := page.Box{X0: int32(x), Y0: int32(y), X1: int32(x + width), Y1: int32(y + height)}.Intersect(p.Bounds())
	for row := ink.Y0; row < ink.Y1 && !ink.Empty(); row++ {
		clear(p.Row(int(row))[ink.X0:ink.X1])
	}
	p.AddRule(ink)
}

// ruleAcross adds a centred rule, single or thick and thin, that takes a share of a column's width.
func (t *Typesetter) ruleAcross(frame *column, share float64, double bool) {
	size := t.galley.rest.Size
	measure, weight, white := t.galley.page.Width-frame.left-frame.right, ruleWeight(size), times(size, ruleClearance)
	length := times(float64(measure), share)
	x, y := frame.left+(measure-length)/2, frame.top+white
	if double {
		t.rule(x, y, length, 2*weight)
		y += 4 * weight
	}
	t.rule(x, y, length, weight)
	frame.top, frame.baseline = y+weight+white+t.source.style.Gap, 0
}

// headStory adds what may come before a story: a rule and a headline.
func (t *Typesetter) headStory(frame *column) error {
	g, period := &t.galley, t.source.style.Period
	g.headed = true
	if t.happens(period.Rules) && frame.started {
		const doubleChance = 0.15
		shares := [...]float64{1, 1, 0.5, 0.25}
		t.ruleAcross(frame, shares[t.random.IntN(len(shares))], t.happens(doubleChance))
	} else if frame.started {
		frame.top, frame.baseline = frame.top+times(g.rest.Size, ruleClearance), 0
	}
	if !t.happens(period.Headlines) {
		return nil
	}
	const mostWords = 6
	return t.headline(page.Heading, frame, t.uniform(period.HeadlineSize), mostWords)
}

// headline adds a few centred words, in so many sizes of the body type.
func (t *Typesetter) headline(kind page.RegionType, frame *column, sizes float64, mostWords int) error {
	g := &t.galley
	text, direction, err := t.phrase(chance.Between(t.random, min(2, mostWords), mostWords))
	if err != nil || text == "" {
		return err
	}
	p := Paragraph{Text: text, Direction: direction, Face: g.rest.Face, Centre: true, Play: g.play}
	const otherFaceChance, capitalsChance, longWord = 0.3, 0.6, 9 // in ems
	if t.happens(otherFaceChance) || !p.Face.Has(firstLetter(text)) {
		p.Face = t.chooseFace(text)
	}
	if t.happens(capitalsChance) {
		p.Text, _ = capitals(text, p.Face)
	}
	if err := t.spell(&p); err != nil {
		return err
	}
	switch whole := []Span{{0, len(p.Text)}}; t.random.IntN(5) {
	case 0, 1:
		p.Bold = whole
	case 2:
		p.Italic = whole
	case 3:
		p.Letterspaced = whole
	}
	measure := g.page.Width - frame.left - frame.right
	p.Size = displaySize(max(min(g.rest.Size*sizes, float64(measure)/longWord), g.rest.Size))
	p.Play.Wander, p.Play.Jitter = p.Play.Wander*g.rest.Size/p.Size, p.Play.Jitter*g.rest.Size/p.Size
	extent, err := t.set(kind, p, frame)
	if _, missing := errors.AsType[*MissingError](err); missing {
		return nil // the story does without
	}
	if len(extent.Lines) > 0 {
		frame.top += times(p.Size, ruleClearance)
	}
	return err
}

// displaySize rounds down to a size of three significant bits. A founder cast few large sizes, and
// their glyphs take much of the cache.
func displaySize(size float64) float64 {
	const steps = 8
	fraction, exponent := math.Frexp(min(size, maxSize))
	return max(math.Floor(math.Ldexp(math.Floor(fraction*2*steps)/(2*steps), exponent)), minSize)
}

// phrase returns some words from anywhere on the page's side of the corpus, spelt as a title, and
// the direction of their paragraph.
func (t *Typesetter) phrase(words int) (string, Direction, error) {
	const lettersToAWord = 8 // bounds a phrase in a script without spaces
	number, _, err := t.follow(t.galley.number, t.galley.drawn.Validation, true)
	if err != nil {
		return "", 0, err
	}
	text, err := t.source.corpus.Text(number)
	if err != nil {
		return "", 0, err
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
	return text, direction, nil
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
