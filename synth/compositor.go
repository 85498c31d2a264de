package synth

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/segmenter"

	"foxing/internal/pixel"
	"foxing/page"
	"foxing/synth/fonts"
	"foxing/synth/internal/glyph"
	"foxing/synth/internal/spelling"
)

// Paragraph is text and the way to set it. Lengths are pixels.
type Paragraph struct {
	Text string // any run of white space is set as one space
	// These parts of the text are set apart. Small is for capitals, which shrink to small ones.
	Bold, Italic, Small, Letterspaced []Span
	// Offset is added to the byte offsets in labels, to tell several paragraphs apart.
	Offset int
	// Direction is needed where Text is only a part of a paragraph.
	Direction Direction

	Face *fonts.Face
	// Size is that of Liberation Serif or Times; other faces are scaled to the same x-height.
	Size        float64
	Left, Right int // margins
	Top         int // the first row of ink
	Justify     bool
	// WholeLines leaves out a line that the foot of the page would cut.
	WholeLines bool

	// Baseline, unless 0, places the first line in place of Top.
	Baseline int
	// Follows, unless 0, is the baseline of a line above, with which the first keeps step in place of Top.
	Follows int
	// Foot, unless 0, is the row before which the ink must end.
	Foot int
	// Leading is the distance between baselines; 0 means the face's own. A line whose ink would run
	// into that above it moves further down.
	Leading int
	// Indent shortens the first line, or the first IndentLines.
	Indent, IndentLines int
	Centre              bool
	// Hyphenate parts a word that would leave a loose line. In the labels, the hyphen shares its
	// offset with the letter that follows.
	Hyphenate bool
	// WholeWords ends a line only at a space, unless a word is wider than the line.
	WholeWords bool
	Play       Play

	trueSize bool // Size is the em of every face, as in a [Line]
	// A period page knows more of its paragraphs.
	rules        spelling.Rules
	doubleHyphen bool        // parts words, where their face has one
	roman        []Span      // foreign words in blackletter text,
	romanFace    *fonts.Face // and their face
	keepsLines   bool        // a line feed ends a line
	flushRight   bool
}

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// Extent tells how much of a paragraph was set.
type Extent struct {
	End    int    // the first byte of the text left over, or its length
	Bottom int    // the row below the ink, or the paragraph's Top if there is none
	Lines  []Span // valid until the compositor's next call
	Cut    bool   // the foot of the page runs through the last line
	// Baseline is that of the last line.
	Baseline int
}

// MissingError reports a character that no font has.
type MissingError struct{ Char rune }

func (e *MissingError) Error() string {
	return fmt.Sprintf("no font has %#U; %sadd a font that has it, or take it out of the text", e.Char, installAdvice(e.Char))
}

// Compositor sets paragraphs. It serves one goroutine.
type Compositor struct {
	fonts *fonts.Set
	// sawInvisible is set by shaping such a character, so that other text need not be searched for them.
	sawInvisible bool

	// The paragraph in hand.
	Paragraph
	strike *glyph.Strike
	rtl    bool
	marked bool // some of it is set apart
	spans  []Span
	used   []*fonts.Face
	marks  []pixel.Mark
	edges  []edgeGlyph

	// The line in hand.
	pieces      []piece
	glyphs      []glyph.Glyph
	slots       []slot
	left        int    // its margin
	addedHyphen string // its last piece, if that is a hyphen that the text lacks
	sway        sway

	sideways   *[sidewaysSlots]sidewaysGlyph
	rasteriser glyph.Rasteriser
	segmenter  segmenter.Segmenter
	bidi       bidi.Paragraph
	runes      []rune
	floor      []int32   // for each column, and one on either side, the first row that is clear of the line above
	scratch    page.Page // takes the labels of Measure
}

// NewCompositor returns a compositor that turns to the set's fallbacks for missing characters.
func NewCompositor(set *fonts.Set) *Compositor { return &Compositor{fonts: set} }

// Set draws as much of the paragraph as fits on a grey page, and adds its labels. After an error
// the page is as it was.
func (c *Compositor) Set(p *page.Page, paragraph Paragraph) (Extent, error) {
	if p.Channels != 1 {
		return Extent{}, errors.New("text can be set only on a grey page")
	}
	before := c.save(p)
	extent, err := c.compose(p, paragraph)
	if err != nil {
		c.restore(p, before)
		return Extent{}, err
	}
	pixel.Stamp(p.Pix, p.Width, c.marks)
	for _, edge := range c.edges {
		edge.bitmap.DrawIn(p.Image, edge.ink, edge.box.X0, edge.box.Y0)
	}
	if len(c.edges) > 0 {
		p.ClipLabels()
	}
	for _, face := range c.used {
		if !slices.Contains(p.Fonts, face.Name) {
			p.Fonts = append(p.Fonts, face.Name)
		}
	}
	return extent, nil
}

// Measure returns what [Compositor.Set] would on a page of that size, and draws nothing.
func (c *Compositor) Measure(width, height int, paragraph Paragraph) (Extent, error) {
	c.scratch.Reset(0, 0)
	c.scratch.Width, c.scratch.Height = width, height
	return c.compose(&c.scratch, paragraph)
}

// compose labels the paragraph's lines and lists the marks that draw them.
func (c *Compositor) compose(p *page.Page, paragraph Paragraph) (Extent, error) {
	c.spans, c.used, c.marks, c.edges = c.spans[:0], c.used[:0], c.marks[:0], c.edges[:0]
	if err := c.take(paragraph); err != nil {
		return Extent{}, err
	}
	extent := Extent{End: c.skipSpace(0), Bottom: c.Top}
	var above lineBox
	for extent.End < len(c.Text) && !extent.Cut {
		measure := c.startLine(p.Width)
		end, err := c.fillLine(extent.End, measure)
		if err != nil {
			return Extent{}, err
		}
		span, next := Span{extent.End, end}, c.skipSpace(end)
		if err := c.arrange(span, measure, c.Justify && next < len(c.Text) && !c.breaksAt(end)); err != nil {
			return Extent{}, err
		}
		line, fits, err := c.placeLine(p, above)
		if err != nil {
			return Extent{}, err
		}
		if !fits {
			break
		}
		extent.End = next
		if !line.ink.Empty() {
			above, c.spans = line, append(c.spans, span)
			extent.Baseline = line.baseline
			extent.Cut = int(line.ink.Y1) > p.Height
			extent.Bottom = max(extent.Bottom, min(int(line.ink.Y1), p.Height))
		}
	}
	extent.Lines = c.spans
	return extent, nil
}

// take makes a paragraph the one in hand.
func (c *Compositor) take(paragraph Paragraph) error {
	clear(c.pieces[:cap(c.pieces)]) // or they would keep dropped fonts alive
	if paragraph.Face == nil || !(paragraph.Size >= minSize && paragraph.Size <= maxSize) {
		return fmt.Errorf("a paragraph needs a face and a size from %d to %d", minSize, maxSize)
	}
	font, err := glyph.Load(paragraph.Face)
	if err != nil {
		return err
	}
	c.Paragraph, c.strike, c.rtl = paragraph, font.Strike(paragraph.Size), paragraph.Direction.reversed(paragraph.Text)
	c.marked = len(c.Bold)+len(c.Italic)+len(c.Small)+len(c.Letterspaced)+len(c.roman) > 0
	return nil
}

// width returns the length of a paragraph in one line, up to that of the widest page.
func (c *Compositor) width(paragraph Paragraph) (int, error) {
	if err := c.take(paragraph); err != nil {
		return 0, err
	}
	_, err := c.fillLine(c.skipSpace(0), maxSide*glyph.Pixel)
	width := glyph.Pixel
	for i := range c.pieces {
		if width += c.pieces[i].width; c.pieces[i].spaced {
			width += c.strike.Space
		}
	}
	return width.Round(), err
}

// breaksAt reports whether a line must end at the white space that starts at a byte.
func (c *Compositor) breaksAt(at int) bool {
	return c.keepsLines && strings.Contains(c.Text[at:c.skipSpace(at)], "\n")
}

// startLine sets the margin of the next line, and returns its length.
func (c *Compositor) startLine(pageWidth int) glyph.Fixed {
	indent := 0
	if len(c.spans) < max(c.IndentLines, 1) {
		indent = c.Indent
	}
	c.left = c.Left
	if !c.rtl {
		c.left += indent
	}
	c.sway.start(c.Play, len(c.spans), c.strike.Em)
	return glyph.Fixed(pageWidth-c.Left-c.Right-indent) * glyph.Pixel
}

// lineBox is where a line went.
type lineBox struct {
	baseline int
	descent  glyph.Fixed
	ink      page.Box // with what the page cuts off
	before   state    // where its marks begin
}

// placeLine puts the line in hand below another, or at the top if that has no ink.
func (c *Compositor) placeLine(p *page.Page, above lineBox) (line lineBox, fits bool, err error) {
	if line, err = c.usualPlace(above); err != nil {
		return line, false, err
	}
	line.before = c.save(p)
	play := c.sway.source
	if !c.legible(p, line.baseline) {
		return line, false, nil
	}
	if line.ink, err = c.stampLine(p, line.baseline); err != nil {
		return line, false, err
	}
	if overlap := c.overlap(p, line, above); overlap > 0 {
		c.restore(p, line.before)
		line.baseline, c.sway.source = line.baseline+overlap, play
		if !c.legible(p, line.baseline) {
			return line, false, nil
		}
		if line.ink, err = c.stampLine(p, line.baseline); err != nil {
			return line, false, err
		}
	}
	if c.WholeLines && int(line.ink.Y1) > p.Height || c.Foot > 0 && int(line.ink.Y1) > c.Foot {
		c.restore(p, line.before)
		return line, false, nil
	}
	return line, true, nil
}

// legible reports whether a line shows two thirds of its small letters. Leaving any other out keeps
// the page free of ink that has no label.
func (c *Compositor) legible(p *page.Page, baseline int) bool {
	return baseline-(c.strike.XHeight/3).Round() <= p.Height
}

// usualPlace returns the baseline that the leading gives to the line in hand, and its descent.
func (c *Compositor) usualPlace(above lineBox) (lineBox, error) {
	ascent, descent := c.strike.Ascent, c.strike.Descent
	for i := range c.pieces {
		ascent, descent = max(ascent, c.pieces[i].strike.Ascent), max(descent, c.pieces[i].strike.Descent)
	}
	line := lineBox{descent: descent}
	switch {
	case !above.ink.Empty():
		line.baseline = above.baseline + cmp.Or(c.Leading, (above.descent+ascent).Round())
	case c.Baseline > 0:
		line.baseline = c.Baseline
	case c.Follows > 0:
		line.baseline = c.Follows + cmp.Or(c.Leading, (descent+ascent).Round())
	default:
		rise, err := c.rise()
		line.baseline = c.Top + rise
		return line, err
	}
	return line, nil
}

// state is the length of every list that setting a line adds to.
type state struct{ words, letters, lines, used, marks, edges int }

func (c *Compositor) save(p *page.Page) state {
	return state{len(p.Words), len(p.Letters), len(p.Lines), len(c.used), len(c.marks), len(c.edges)}
}

func (c *Compositor) restore(p *page.Page, s state) {
	p.Words, p.Letters, p.Lines = p.Words[:s.words], p.Letters[:s.letters], p.Lines[:s.lines]
	c.used, c.marks, c.edges = c.used[:s.used], c.marks[:s.marks], c.edges[:s.edges]
}
