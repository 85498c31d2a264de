package synth

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"foxing/page"
	"foxing/synth/internal/markup"
	"foxing/synth/internal/spelling"
)

// A galley is the running text of a page in a period style, which is poured into one column after another.
type galley struct {
	house
	habits      habits
	rules       spelling.Rules // of the last paragraph whose language was clear
	page        *page.Page
	drawn       Drawn
	size        float64        // of the body type
	err         error          // the first of any piece of jobbing
	advertising bool           // the last story was an advert
	blocks      []markup.Block // what is left of a structured text
	number      int64          // in the corpus, of the paragraph in hand
	rest        Paragraph      // what is left of it
	opening     bool           // none of it has been set
	story       bool           // and it begins a story
	headed      bool           // whose rule and headline are dealt with
	failures    int            // paragraphs in a row that set nothing
}

// A column is a frame that is filled from the top.
type column struct {
	left, right int // the margins of the page that it leaves
	top         int // the first free row
	foot        int // 0 where the page's edge cuts it
	baseline    int // of the line above, if the next is to keep step with it
	started     bool
}

func (t *Typesetter) fillPeriod(p *page.Page) (Drawn, error) {
	g := &t.galley
	*g = galley{house: t.chooseHouse(), page: p, rest: g.rest}
	g.habits = t.chooseHabits()
	var err error
	if g.number, g.drawn.Validation, err = t.open(); err != nil {
		return Drawn{}, err
	}
	if t.source.style.Columns != nil {
		err = t.fillSheet()
	} else {
		err = t.fillClipping()
	}
	return g.drawn, cmp.Or(err, g.err)
}

// fillClipping makes the page a piece cut from one column, which starts anywhere in a paragraph.
func (t *Typesetter) fillClipping() error {
	g, style := &t.galley, &t.source.style
	if err := t.takeParagraph(true, true); err != nil {
		return err
	}
	frame := column{left: g.rest.Left, right: g.rest.Right, top: style.Gap}
	if t.happens(style.Period.ColumnRules) {
		weight := ruleWeight(g.rest.Size)
		room := weight + times(g.rest.Size, ruleClearance)
		sides := t.random.IntN(3) // left, right or both
		if sides != 1 && frame.left >= room {
			t.rule(frame.left-room, 0, weight, style.Height)
		}
		if sides != 0 && frame.right >= room {
			t.rule(style.Width-frame.right+room-weight, 0, weight, style.Height)
		}
	}
	if len(g.blocks) == 0 && t.furnish(&frame) {
		if err := t.nextParagraph(true); err != nil {
			return err
		}
	}
	return t.pour(&frame)
}

// pour fills a column, and keeps what did not fit for the next.
func (t *Typesetter) pour(frame *column) error {
	g := &t.galley
	for {
		if g.rest.Text == "" && len(g.blocks) == 0 {
			if err := t.nextParagraph(false); err != nil {
				return err
			}
		}
		next := t.setParagraph
		if g.rest.Text == "" {
			next = t.setBlock
		}
		full, err := next(frame)
		if _, missing := errors.AsType[*MissingError](err); missing {
			g.drawn.Skipped++
			g.rest.Text = ""
		} else if err != nil || full {
			return err
		}
		g.failures++
		if g.failures > maxFailures {
			return cmp.Or(err, errNothingToSet)
		}
	}
}

func (t *Typesetter) nextParagraph(jump bool) (err error) {
	g := &t.galley
	// A paragraph that was set leaves one failure: that of the round which has just ended.
	if g.number, jump, err = t.follow(g.number, g.drawn.Validation, jump || g.failures > 1); err != nil {
		return err
	}
	return t.takeParagraph(jump, false)
}

// takeParagraph reads the paragraph in hand and marks it up.
func (t *Typesetter) takeParagraph(story, midway bool) error {
	g, p := &t.galley, &t.galley.rest
	text, err := t.source.corpus.Marked(g.number)
	if err != nil {
		return err
	}
	if g.blocks = markup.Blocks(text); len(g.blocks) > 0 {
		text, midway = markup.Plain(text), false
	}
	direction := DirectionOf(text)
	if g.rules, err = t.source.languages.rulesFor(text, g.rules); err != nil {
		return err
	}
	// A paper has one body face, and leaves it only for an alphabet that it lacks.
	if p.Text, p.Direction = text, direction; g.size == 0 || len(g.page.Lines)+len(g.page.Regions) == 0 && story && t.source.style.Columns == nil {
		t.chooseType(p, true)
		if g.size = p.Size; g.habits.suitsLanguage {
			p.Face = t.suitedFace(text, p.Face)
			g.longS = g.longS || p.Face.Blackletter()
		}
	} else if !p.Face.Has(firstLetter(text)) {
		p.Face = t.chooseFace(text)
	}
	if story {
		if p.Size = g.size; t.sometimes(t.source.style.Period.OtherSizes) {
			p.Size = t.sized(pick(t, []float64{0.75, smallerType, smallerType, 1.15}))
		}
	}
	g.opening, g.story, g.headed = !midway, story && !midway, false
	if len(g.blocks) > 0 {
		p.Text = ""
		return nil
	}
	initial := firstLetter(text)
	if midway {
		text = t.fromAnyWord(text)
	}
	t.begin(t.edited(text, p.Face), initial)
	if err := t.spell(p); err != nil {
		return err
	}
	if g.opening && t.happens(t.source.style.Period.SmallCapitals) {
		t.openInSmallCapitals(p)
	}
	t.emphasise(p)
	return nil
}

// begin makes a text the paragraph in hand, in the type of the one before.
func (t *Typesetter) begin(text string, initial rune) {
	g, p := &t.galley, &t.galley.rest
	*p = Paragraph{
		Text: text, Direction: p.Direction, Face: p.Face, Size: p.Size, Left: p.Left, Right: p.Right, Leading: t.leadingFor(initial, p.Size),
		Italic: p.Italic[:0], Small: p.Small[:0], Letterspaced: p.Letterspaced[:0],
		Justify: t.source.style.Justify, Hyphenate: g.hyphenate, Play: g.play,
	}
}

// leadingFor returns 0 for scripts that fill more of their lines, and would run into each other at a printer's leading.
func (t *Typesetter) leadingFor(initial rune, size float64) int {
	if unicode.In(initial, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common) {
		return times(size, t.galley.leading)
	}
	return 0
}

// fromAnyWord is [Typesetter.fromAnySpot] for a line that begins with a whole word.
func (t *Typesetter) fromAnyWord(text string) string {
	const longestWord = 40 // bytes; more is a script without spaces
	start := len(text) - len(t.fromAnySpot(text))
	if word := strings.LastIndexByte(text[:start], ' ') + 1; start-word <= longestWord {
		start = word
	}
	return text[start:]
}

// setParagraph sets as much as fits of the paragraph in hand, and reports whether the column is full.
func (t *Typesetter) setParagraph(frame *column) (full bool, err error) {
	g := &t.galley
	if g.story && !g.headed {
		t.furnish(frame)
		if t.nearlyFull(frame) {
			return true, nil
		}
		t.headStory(frame)
	}
	p := g.rest
	if g.opening {
		p.Indent = min(times(p.Size, g.indent), (g.page.Width-frame.left-frame.right)/4)
	}
	p.Follows = frame.baseline
	below := 0
	if g.story && t.happens(t.source.style.Period.DropCapitals) {
		if below, err = t.dropCapital(&p, frame); err != nil {
			return false, err
		}
	}
	extent, err := t.set(page.Paragraph, p, frame)
	if err != nil {
		return false, err
	}
	if len(extent.Lines) > 0 || below > 0 {
		frame.baseline, frame.top = max(extent.Baseline, below), max(frame.top, below+t.source.style.Gap)
		g.opening, g.story = false, false
	}
	g.rest.drop(len(g.rest.Text) - len(p.Text) + extent.End)
	return g.rest.Text != "" || extent.Cut, nil
}

// nearlyFull reports whether a headline would lack some lines of its story under it. A column cut by the page goes on.
func (t *Typesetter) nearlyFull(frame *column) bool {
	const leastLines = 5
	return frame.foot > 0 && frame.started && t.room(frame) < times(t.galley.size, leastLines)
}

// set adds a paragraph to a column, as a region unless it is [inRegion].
func (t *Typesetter) set(kind page.RegionType, p Paragraph, frame *column) (Extent, error) {
	g := &t.galley
	p.Left, p.Right, p.Top, p.Foot, p.Play.Seed = frame.left, frame.right, frame.top, frame.foot, t.random.Uint64()
	if words := g.page.Words; len(words) > 0 {
		p.Offset = int(words[len(words)-1].Start) + len(words[len(words)-1].Text) + 1
	}
	first := len(g.page.Lines)
	extent, err := t.compositor.Set(g.page, p)
	if err == nil && len(g.page.Lines) > first {
		if kind != inRegion {
			g.page.AddRegion(kind, first)
		}
		frame.top, frame.baseline, frame.started, g.failures = extent.Bottom+t.source.style.Gap, 0, true, 0
	}
	return extent, err
}

// drop takes bytes off the start of the text.
func (p *Paragraph) drop(bytes int) {
	p.Text = p.Text[bytes:]
	for _, spans := range []*[]Span{&p.Italic, &p.Bold, &p.Small, &p.Letterspaced, &p.roman} {
		moved := make([]Span, 0, len(*spans))
		for _, span := range *spans {
			if span.End > bytes {
				moved = append(moved, Span{span.Start - bytes, span.End - bytes})
			}
		}
		*spans = moved
	}
}
