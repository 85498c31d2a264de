package synth

import (
	"strings"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/internal/markup"
	"foxing/synth/internal/stock"
)

// advert adds one: a small notice in running text, or a display.
func (t *Typesetter) advert(frame *column) {
	const noticeChance, widestNotice = 0.45, 30 // ems
	if t.happens(noticeChance) && t.measure(frame) < times(t.galley.size, widestNotice) {
		t.region(page.Advert, func() { t.notice(frame) })
	} else {
		t.boxedAdvert(frame, t.happens(0.5), t.display)
	}
}

// boxedAdvert makes an advert of what fill sets, with a border if that is asked for.
func (t *Typesetter) boxedAdvert(frame *column, bordered bool, fill func(*column)) {
	g := &t.galley
	var b border
	if weight := ruleWeight(g.size); bordered {
		b = border{heavy: weight * chance.Between(t.random, 1, 4), thin: weight * t.random.IntN(2), white: times(g.size, 0.5)}
	}
	top, white := frame.top+times(g.size, ruleClearance/2), b.width()
	inner := column{left: frame.left + white, right: frame.right + white, top: top + white}
	if frame.foot > 0 {
		inner.foot = max(frame.foot-white-t.source.style.Gap, 1)
	}
	t.region(page.Advert, func() {
		if fill(&inner); inner.started {
			t.drawBorder(b, boxAt(frame.left, top, t.measure(frame), inner.top+white-top))
			frame.top, frame.baseline, frame.started = inner.top+white+t.source.style.Gap, 0, true
		}
	})
}

// notice sets a paragraph in small type that opens in capitals, perhaps beside a cut, and is signed.
func (t *Typesetter) notice(frame *column) {
	const cutChance, fistChance = 0.3, 0.2
	g := &t.galley
	opening, _ := capitals(t.standing(func(w *stock.Words) []string { return w.Openings }), g.rest.Face)
	stress := string(markup.Bold)
	body := t.smallParagraph(stress+strings.TrimSuffix(opening, ".")+stress+".—", 12, 45)
	signs, lines := tradeCuts, 3
	if draw := t.random.Float64(); draw < cutChance+fistChance && DirectionOf(body.Text) == LeftToRight {
		if draw < fistChance {
			signs, lines = fists, 1
		}
		cut := Paragraph{Text: string(pick(t, []rune(signs))), Size: min(body.Size*max(float64(lines), 1.8), maxSize)}
		if ink := t.stampCut(cut, *frame, 0); !ink.Empty() {
			g.page.AddPicture(ink)
			pitch := max(body.Leading, times(body.Size, 0.9))
			body.Indent, body.IndentLines = int(ink.X1)-frame.left+times(body.Size, ruleClearance), (int(ink.Y1)-frame.top)/pitch+1
			defer func() { frame.top = max(frame.top, int(ink.Y1)+t.source.style.Gap) }()
		}
	}
	t.put(inRegion, body, frame)
	for _, forms := range []func(*stock.Words) []string{firms, addresses}[:chance.Between(t.random, 1, 2)] {
		signature := t.plain(t.standing(forms), smallerType)
		signature.flushRight, signature.Indent, signature.IndentLines = true, body.Indent, maxSide
		t.put(inRegion, signature, frame)
	}
}

func firms(w *stock.Words) []string     { return w.Firms }
func addresses(w *stock.Words) []string { return w.Addresses }
func goods(w *stock.Words) []string     { return w.Goods }

// smallParagraph returns an opening and some words of the corpus, in the type of adverts.
func (t *Typesetter) smallParagraph(opening string, fewest, most int) Paragraph {
	p := t.plain(opening+t.excerpt(chance.Between(t.random, fewest, most)), smallerType)
	p.Justify, p.Hyphenate = t.source.style.Justify, t.galley.hyphenate
	return p
}

// display sets centred lines, each in another type, between a cry and a firm's address.
func (t *Typesetter) display(frame *column) {
	shout := func(text string, low, high float64) {
		t.displayLine(inRegion, frame, t.displayed(text, chance.Uniform(t.random, low, high)))
	}
	say := func(text string) {
		line := t.plain(text, smallerType)
		line.Centre = true
		t.displayLine(inRegion, frame, line)
	}
	if t.happens(0.6) {
		shout(t.standing(func(w *stock.Words) []string { return w.Cries }), 1.4, 3)
	} else {
		shout(t.excerpt(chance.Between(t.random, 1, 3)), 1.3, 2.6)
	}
	for _, part := range t.random.Perm(7)[:chance.Between(t.random, 1, 4)] {
		switch part {
		case 0, 1:
			say(t.standing(func(w *stock.Words) []string { return w.Links }))
			shout(t.standing(goods), 1.2, 2.8)
		case 2, 3:
			t.put(inRegion, t.smallParagraph("", 10, 30), frame)
		case 4:
			t.setTable(frame, t.priceList(chance.Between(t.random, 2, 5), 1))
		case 5:
			t.ornament(frame)
		case 6:
			if !t.sometimes(min(10*t.source.style.Period.Pictures, 0.6)) || !t.picture(frame, 0.5) {
				t.ruleAcross(frame, 0.25, false)
			}
		}
	}
	shout(t.standing(firms), 1, 1.6)
	if t.happens(0.8) {
		say(t.standing(addresses))
	}
}
