package strip

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"foxing/internal/pixel"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// Strip is a drawn strip.
type Strip struct {
	Image page.Image // grey
	// Text is what is drawn, with the prefix, and with a line end for a black patch within it.
	Text string
	// Patches is how many are in use, the end patch included. A model attends to no others.
	Patches   int
	Truncated bool // some of the text did not fit
}

// Printer draws strips. It serves one goroutine.
type Printer struct {
	style      Style
	face       *fonts.Face
	compositor *synth.Compositor
	newlines   *strings.Replacer

	// The strip in hand.
	columns   []uint8 // its pixels, column after column
	image     page.Image
	left      int // where the next text starts
	edge      int // the first column that its ink may take
	right     int // the column after the ink
	text      []byte
	direction synth.Direction
}

// NewPrinter returns a printer for a valid style, with fonts from [Style.OpenFonts].
func NewPrinter(style Style, set *fonts.Set) *Printer {
	return &Printer{
		style: style, face: set.Faces()[0], compositor: synth.NewCompositor(set),
		newlines: strings.NewReplacer("\r\n", style.Newline, "\n", style.Newline, "\r", style.Newline),
		columns:  make([]uint8, style.ImageWidth()*Height),
		image:    page.NewImage(style.ImageWidth(), Height, 1),
		right:    style.ImageWidth(),
	}
}

// Draw draws one text in the style's own font. For many, use a [Printer].
func Draw(style Style, text string) (Strip, error) {
	if err := style.Validate(); err != nil {
		return Strip{}, err
	}
	set, err := style.OpenFonts(nil)
	if err != nil {
		return Strip{}, err
	}
	return NewPrinter(style, set).Draw(text)
}

// Draw draws as many of the text's words as fit. The image is reused by the next call.
func (p *Printer) Draw(text string) (Strip, error) {
	if err := p.begin(); err != nil {
		return Strip{}, err
	}
	whole, err := p.add(p.oneLine(text), p.limit())
	return p.finish(!whole), err
}

// DrawPair draws two texts. Where they are too long, the second keeps what it needs of half the
// strip, so that a hypothesis is not lost to a long premise.
func (p *Printer) DrawPair(first, second string) (Strip, error) {
	if err := p.begin(); err != nil {
		return Strip{}, err
	}
	first, second = p.oneLine(first), p.oneLine(second)
	gap := p.pairGap()
	if !p.style.PairPatch {
		gap, second = 0, p.style.Newline+second
		if fit, err := p.fit(first+second, p.limit()); err != nil {
			return Strip{}, err
		} else if fit.End == len(first)+len(second) {
			err := p.print(fit)
			return p.finish(false), err
		}
	}
	share, err := p.fit(second, p.limit())
	if err != nil {
		return Strip{}, err
	}
	firstWhole, err := p.add(first, p.limit()-gap-min(share.Next-p.left, (p.limit()-p.left-gap)/2))
	if err != nil {
		return Strip{}, err
	}
	p.partPair()
	secondWhole, err := p.add(second, p.limit())
	return p.finish(!firstWhole || !secondWhole), err
}

// pairGap is room for a black patch, and at most as much white before it.
func (p *Printer) pairGap() int { return 2*p.style.PatchWidth + 2*p.style.Margin }

// partPair moves on to the second text of a pair.
func (p *Printer) partPair() {
	p.left = p.right
	if p.style.PairPatch {
		p.edge = p.blacken() * p.style.PatchWidth
		p.left, p.text = p.edge+p.style.Margin, append(p.text, '\n')
	}
}

// oneLine puts the style's mark for each line end, and one space for each run of other blanks.
func (p *Printer) oneLine(text string) string {
	return strings.Join(strings.Fields(p.newlines.Replace(strings.TrimSpace(text))), " ")
}

// limit is the column before which text must end.
func (p *Printer) limit() int {
	if p.style.EndPatch {
		return p.image.Width - p.style.PatchWidth - p.style.Margin
	}
	return p.image.Width
}

// rightEdge is the column before which ink must end.
func (p *Printer) rightEdge() int {
	if p.style.EndPatch {
		return p.image.Width - p.style.PatchWidth
	}
	return p.image.Width
}

// begin starts a strip with its prefix.
func (p *Printer) begin() error {
	page.Image{Pix: p.columns[:p.right*Height]}.Fill(page.White) // the rest still is
	p.left, p.right, p.text, p.direction = p.style.Margin, 0, p.text[:0], synth.FromText
	p.edge = 0
	prefix := strings.TrimSpace(p.style.Prefix)
	if prefix == "" {
		return nil
	}
	fit, err := p.fit(prefix, p.limit()/2)
	if err != nil {
		return fmt.Errorf("the prefix cannot be drawn: %v", err) //nolint:errorlint // it is no fault of the text in hand
	} else if fit.End < len(prefix) {
		return fmt.Errorf("the prefix takes more than half of a strip %d pixels wide", p.image.Width)
	}
	err = p.print(fit)
	p.left, p.text = fit.Next, append(p.text, ' ')
	return err
}

// add draws what fits of a text before a column.
func (p *Printer) add(text string, limit int) (whole bool, err error) {
	fit, err := p.fit(text, limit)
	if err != nil {
		return false, err
	}
	return fit.End == len(text), p.print(fit)
}

func (p *Printer) fit(text string, limit int) (synth.Fit, error) {
	return p.compositor.FitLine(synth.Line{
		Text: text, Face: p.face, Em: p.style.Em, Left: p.left, Right: limit,
		Direction: p.direction, LeftEdge: p.edge, RightEdge: p.rightEdge(),
	})
}

// print draws the text that was last fitted.
func (p *Printer) print(fit synth.Fit) error {
	right, err := p.compositor.DrawLine(p.columns, p.style.Baseline)
	p.right, p.text = max(p.right, right), append(p.text, fit.Text...)
	return err
}

// used returns the number of patches up to the end of the ink and its margin.
func (p *Printer) used() int {
	return min((p.right+p.style.Margin+p.style.PatchWidth-1)/p.style.PatchWidth, p.style.Patches())
}

// blacken fills the patch after the ink, and returns the number of patches in use.
func (p *Printer) blacken() int {
	used := min(p.used()+1, p.style.Patches())
	p.right = used * p.style.PatchWidth
	clear(p.columns[(p.right-p.style.PatchWidth)*Height : p.right*Height])
	return used
}

func (p *Printer) finish(truncated bool) Strip {
	used := max(p.used(), 1)
	if p.style.EndPatch {
		used = p.blacken()
	}
	pixel.Transpose(p.image.Pix, p.columns, Height, p.image.Width)
	text := strings.TrimRight(string(p.text), " ")
	if !utf8.ValidString(text) { // as where a tokenizer lacks some bytes; each stray one is drawn as U+FFFD
		text = string([]rune(text))
	}
	return Strip{Image: p.image, Text: text, Patches: used, Truncated: truncated}
}
