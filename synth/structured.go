package synth

import (
	"slices"

	"foxing/page"
	"foxing/synth/internal/markup"
)

// setBlock deals with the next block of a structured text, which is set as it is given, and reports
// whether the column is full.
func (t *Typesetter) setBlock(frame *column) (full bool, _ error) {
	g := &t.galley
	block := &g.blocks[0]
	if t.room(frame) <= 0 || (!g.headed || block.Kind != markup.Paragraph) && t.nearlyFull(frame) {
		return true, nil
	}
	if !g.headed {
		t.partStories(frame)
	}
	g.story = false
	switch block.Kind {
	case markup.Paragraph:
		t.begin(block.Text, firstLetter(block.Text))
		t.dress(&g.rest)
		g.rest.keepsLines, g.opening = true, !markup.HasLines(block.Text)
	case markup.Heading, markup.Subheading:
		t.ownHeading(page.Heading, frame, *block)
	case markup.Cells:
		done := 0
		t.region(page.Table, func() { done = t.setTable(frame, block.Table) })
		if done < len(block.Table.Rows) {
			block.Table.Rows, block.Table.Headed = block.Table.Rows[done:], block.Table.Headed && done == 0
			return true, nil
		}
	case markup.AdvertStart:
		end := slices.IndexFunc(g.blocks, func(b markup.Block) bool { return b.Kind == markup.AdvertEnd })
		if end < 0 {
			end = len(g.blocks) - 1
		}
		t.boxedAdvert(frame, t.measure(frame) > times(g.size, 8), func(inner *column) { t.ownAdvert(inner, g.blocks[:end+1]) })
		g.blocks = g.blocks[end:]
	case markup.AdvertEnd:
	}
	g.blocks = g.blocks[1:]
	return false, nil
}

// ownHeading keeps the user's capitals and small letters.
func (t *Typesetter) ownHeading(kind page.RegionType, frame *column, block markup.Block) {
	g := &t.galley
	p := Paragraph{Text: block.Text, Face: t.displayFace(block.Text, g.rest.Face.Blackletter()), Size: g.size, Centre: true, Play: g.play}
	if block.Kind == markup.Heading {
		p.Size *= max(t.source.style.Period.HeadlineSize.High, 1)
	}
	if t.dress(&p); p.Face == g.rest.Face {
		p.Bold = []Span{{0, len(p.Text)}}
	}
	if frame.baseline > 0 {
		frame.top += times(g.size, ruleClearance)
	}
	t.heading(kind, frame, p)
}

func (t *Typesetter) ownAdvert(frame *column, blocks []markup.Block) {
	for _, block := range blocks {
		switch block.Kind {
		case markup.Heading, markup.Subheading:
			t.ownHeading(inRegion, frame, block)
		case markup.Cells:
			t.setTable(frame, block.Table)
		case markup.Paragraph:
			p := t.plain(block.Text, 1)
			p.keepsLines, p.Hyphenate = true, t.galley.hyphenate
			p.Centre = markup.HasLines(p.Text) || t.widthOf(p) < t.measure(frame)
			p.Justify = t.source.style.Justify && !p.Centre
			t.put(inRegion, p, frame)
		case markup.AdvertStart, markup.AdvertEnd:
		}
	}
}
