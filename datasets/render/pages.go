package render

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/datasets/look"
	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth"
)

// design is how all the pages of a row are set.
type design struct {
	synth.Paragraph
	columns, gutter int
}

// designOf takes from a period style what leaves the row's words as they are spelt.
func (a *artist) designOf(seed uint64, number int64) design {
	d, style := design{Paragraph: a.look.Paragraph(seed, number), columns: 1}, a.look.Style
	d.Top, d.WholeWords = max(d.Top, style.Margin), a.passage.Apart
	random := chance.Stream(seed, number, "design")
	draw := func(r synth.Range[float64]) float64 { return chance.Uniform(random, r.Low, r.High) }
	ems := func(r synth.Range[float64]) int { return int(math.Round(d.Size * draw(r))) }
	if period := style.Period; period != nil {
		d.Leading, d.Indent = ems(period.Leading), min(ems(period.Indent), (style.Width-d.Left-d.Right)/4)
		d.Hyphenate = random.Float64() < period.Hyphenation && !d.WholeWords
		d.Play = synth.Play{Wander: draw(period.Wander), Jitter: draw(period.Jitter), Spaces: draw(period.UnevenSpaces)}
	}
	if columns := style.Columns; columns != nil {
		d.gutter, d.Foot = ems(columns.Gutter), style.Height-style.Margin
		d.columns = max((style.Width-d.Left-d.Right+d.gutter)/(ems(columns.Width)+d.gutter), 1)
	}
	return d
}

func (a *artist) drawPage(seed uint64, number int64, from int) ([]synth.Span, error) {
	d, p, index := a.designOf(seed, number), &a.page, number*maxParts+int64(a.labels.Part)
	d.Play.Seed = chance.Stream(seed, index, "play").Uint64()
	whole := synth.Span{Start: from, End: len(a.passage.Text)}
	p.Reset(a.look.Width, a.look.Height)
	end, err := a.pour(d, whole)
	drawn := []synth.Span{{Start: from, End: end}}
	if err == nil && end < whole.End && a.passage.Second > 0 && a.passage.Share && d.columns == 1 {
		drawn, err = a.share(d)
	}
	if err != nil {
		return nil, err
	}
	a.degrader.Apply(p, seed, index)
	a.labelPage(drawn)
	return drawn, nil
}

// share sets a pair that is too long. The second text keeps what it needs of half the page.
func (a *artist) share(d design) ([]synth.Span, error) {
	p, first, second := &a.page, synth.Span{End: a.passage.Second}, synth.Span{Start: a.passage.Second, End: len(a.passage.Text)}
	p.Reset(p.Width, p.Height)
	d.Foot = p.Height / 2
	_, needed, err := a.fill(d.Paragraph, second)
	if err != nil {
		return nil, err
	}
	p.Reset(p.Width, p.Height)
	d.Foot = max(p.Height-needed, 1)
	if first.End, d.Top, err = a.fill(d.Paragraph, first); err != nil {
		return nil, err
	}
	d.Foot = 0
	second.End, _, err = a.fill(d.Paragraph, second)
	if first.End == second.Start {
		return []synth.Span{{End: second.End}}, err
	}
	return []synth.Span{first, second}, err
}

// pour fills one column after another, and returns the first byte left over.
func (a *artist) pour(d design, text synth.Span) (_ int, err error) {
	step := (a.page.Width - d.Left - d.Right + d.gutter) / d.columns
	for i := 0; i < d.columns && err == nil; i++ {
		before, after := i, d.columns-1-i
		if d.columns > 1 && synth.DirectionOf(a.passage.Text) == synth.RightToLeft {
			before, after = after, before
		}
		column := d.Paragraph
		column.Left, column.Right = d.Left+before*step, d.Right+after*step
		text.Start, _, err = a.fill(column, text)
	}
	return text.Start, err
}

// fill sets paragraphs down one column. It returns the first byte left over, and the first free row.
func (a *artist) fill(style synth.Paragraph, text synth.Span) (end, top int, _ error) {
	ends := a.passage.ends
	for i := sort.SearchInts(ends, text.Start+1); text.Start < text.End; i++ {
		opening := 0
		if i > 0 {
			opening = ends[i-1]
		}
		paragraph := style
		paragraph.Text, paragraph.Offset = a.passage.Text[text.Start:ends[i]], text.Start
		paragraph.Direction = synth.DirectionOf(a.passage.Text[opening:ends[i]])
		paragraph.Play.Seed += uint64(text.Start)
		if text.Start > opening {
			paragraph.Indent = 0
		}
		if !alphabetic(paragraph.Text) { // which would run together at a printer's leading
			paragraph.Leading = 0
		}
		extent, err := a.compositor.Set(&a.page, paragraph)
		if err != nil {
			return 0, 0, err
		}
		if len(extent.Lines) > 0 {
			style.Top = extent.Bottom + a.look.Gap + int(style.Size)/2
		}
		if text.Start += extent.End; text.Start < ends[i] {
			break
		}
	}
	return text.Start, style.Top, nil
}

func alphabetic(text string) bool {
	first := strings.IndexFunc(text, unicode.IsLetter)
	r, _ := utf8.DecodeRuneInString(text[max(first, 0):])
	return unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common)
}

func (a *artist) labelPage(drawn []synth.Span) {
	p, l := &a.page, &a.labels
	if a.passage.Apart {
		a.listWords(drawn)
		for i := range l.Words { // until its ink is found
			l.Words[i].Line, l.Words[i].Illegible = -1, true
		}
	}
	var ink page.Box
	for i := range p.Words {
		found := &p.Words[i]
		ink = ink.Union(found.Box)
		w := word{
			found.Text, found.Box, int32(a.passage.WordAt(int(found.Start))),
			a.patchesOf(found.Box, page.PatchSide, page.GridOf(p.Width, p.Height)), found.Line, found.Cut, found.Illegible(),
		}
		if a.passage.Apart {
			l.Words[w.Word-l.Words[0].Word].join(w)
		} else {
			l.Words = append(l.Words, w)
		}
	}
	l.DrawnText, l.TextPatches = p.Text(), int32(look.TextPatches(p.Image, int(ink.Y1)))
	l.Lines, l.Fonts, l.Effects = p.Lines, p.Fonts, p.Effects
}

// join adds ink to a word of a list, which has several parts if it holds a space or is wider than a line.
func (w *word) join(part word) {
	if w.Line < 0 {
		w.Line, w.Patches = part.Line, part.Patches
	} else {
		w.Patches = slices.Compact(slices.Sorted(slices.Values(append(w.Patches, part.Patches...))))
	}
	w.Box, w.Cut, w.Illegible = w.Union(part.Box), w.Cut || part.Cut, w.Illegible && part.Illegible
}
