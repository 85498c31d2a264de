package synthetic

import (
	"context"
	"fmt"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth"
)

type maker struct {
	seed       uint64
	export     Export
	letters    bool
	typesetter *synth.Typesetter
	degrader   *degrade.Degrader
	page       page.Page
	row        Row
	index      int64   // of page
	heldOut    bool    // whether page is
	backs      [2]back // for each side of the split
}

// A back is the page that shows through some neighbouring ones, each time with another blur, shift and
// patchiness. Typesetting one for each would take a twelfth of newsprint's time.
type back struct {
	page.Page
	group int64 // of those pages, counted from 1
}

const pagesToABack = 16

// verso returns another page, to show through. Its text is from the same side of the split.
func (m *maker) verso(int, int, float64, uint64) page.Image {
	const tries = 8 // then the back stays blank
	b, group := &m.backs[0], m.index/pagesToABack+1
	if m.heldOut {
		b = &m.backs[1]
	}
	seed := chance.Stream(m.seed, group, "back").Uint64()
	for try := int64(0); b.group != group; try++ {
		if b.group = 0; try == tries {
			return page.Image{}
		}
		if _, err := m.typesetter.FillFromSide(&b.Page, seed, try, m.heldOut); err == nil {
			b.group = group
		}
	}
	return b.Image
}

// draw typesets and degrades the maker's page.
func (m *maker) draw(index int64, tally func(string, int64)) (split string, err error) {
	p := &m.page
	drawn, err := m.typesetter.Fill(p, m.seed, index)
	if err != nil {
		return "", fmt.Errorf("page %d: %w", index, err)
	}
	m.index, m.heldOut = index, drawn.Validation
	m.degrader.Apply(p, m.seed, index)
	tally(skippedTally, int64(drawn.Skipped))
	if drawn.Validation {
		return store.Validation, nil
	}
	return store.Train, nil
}

func (m *maker) Make(_ context.Context, _, index int64, out *datasets.Rows[Row]) error {
	split, err := m.draw(index, out.Tally)
	if err != nil {
		return err
	}
	p := &m.page
	m.row = Row{
		Text: p.Text(), Words: m.row.Words[:0], Letters: m.row.Letters[:0], Lines: p.Lines, Regions: p.Regions,
		Fonts: p.Fonts, Effects: p.Effects, XML: m.export.xml(p, index),
	}
	for i := range p.Words {
		word := &p.Words[i]
		m.row.Words = append(m.row.Words, Word{word.Text, word.Box, word.Line, word.Cut, word.Illegible()})
	}
	if m.letters {
		m.row.Letters = p.AppendLetters(m.row.Letters)
	}
	return out.Add(index, split, p.Image, &m.row)
}
