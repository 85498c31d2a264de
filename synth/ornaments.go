package synth

import (
	"strings"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/fonts"
)

// ruleClearance is the least white beside a rule, in type sizes.
const ruleClearance = 0.3

// ruleWeight returns the thickness of a rule: about that of the type's stems.
func ruleWeight(size float64) int { return max(times(size, 1.0/14), 1) }

func boxAt(x, y, width, height int) page.Box {
	return page.Box{X0: int32(x), Y0: int32(y), X1: int32(x + width), Y1: int32(y + height)}
}

// sidesOf returns the four strips inside the edges of a box.
func sidesOf(box page.Box, weight int) [4]page.Box {
	sides := [...]page.Box{box, box, box, box}
	sides[0].Y1, sides[1].Y0 = box.Y0+int32(weight), box.Y1-int32(weight)
	sides[2].X1, sides[3].X0 = box.X0+int32(weight), box.X1-int32(weight)
	return sides
}

// blacken prints a rectangle, and returns as much of it as is on the page.
func (t *Typesetter) blacken(box page.Box) page.Box {
	p := t.galley.page
	ink := box.Intersect(p.Bounds())
	for row := ink.Y0; row < ink.Y1 && !ink.Empty(); row++ {
		clear(p.Row(int(row))[ink.X0:ink.X1])
	}
	return ink
}

// rule prints a rectangle and labels it.
func (t *Typesetter) rule(x, y, width, height int) {
	t.galley.page.AddRule(t.blacken(boxAt(x, y, width, height)))
}

// ruleAcross adds a centred rule, single or thick and thin, that takes a share of a column's width.
func (t *Typesetter) ruleAcross(frame *column, share float64, double bool) {
	size := t.galley.size
	measure, weight, white := t.measure(frame), ruleWeight(size), times(size, ruleClearance)
	length := times(float64(measure), share)
	x, y := frame.left+(measure-length)/2, frame.top+white
	if frame.foot > 0 && y+5*weight > frame.foot {
		return
	}
	if double {
		t.rule(x, y, length, 2*weight)
		y += 4 * weight
	}
	t.rule(x, y, length, weight)
	frame.top, frame.baseline = y+weight+white+t.source.style.Gap, 0
}

// The cuts that a jobbing printer kept, as far as a built-in face has them.
const fists, flowers, tradeCuts = "☞☛", "❦❧❖✻❀✤⁂❉", "⚓⚒✂⚖☂♞⚜✉⚘☕♬⚙✒"

// ornament adds what parts stories in place of a plain rule: a swelled or a wavy one, or printers' flowers.
func (t *Typesetter) ornament(frame *column) {
	g, kind := &t.galley, t.random.IntN(3)
	weight, white, measure := ruleWeight(g.size), times(g.size, ruleClearance), t.measure(frame)
	if t.room(frame) < times(g.size, 2) {
		return
	}
	var ink page.Box
	if kind == 0 {
		row := strings.Repeat(string(pick(t, []rune(flowers)))+" ", min(pick(t, []int{1, 3, 3, 5}), max(measure/times(g.size, 2), 1)))
		ink = t.stampCut(Paragraph{Text: row, Size: g.size, Centre: true}, *frame, white)
	} else {
		length, swell := times(float64(measure), chance.Uniform(t.random, 0.25, 0.8)), max(times(g.size, 0.12), 2)
		for i := range length {
			x, y, half := frame.left+(measure-length)/2+i, frame.top+white+swell, (swell*min(i, length-i)*2+length/2)/length
			if kind == 1 {
				phase := i % (4 * swell)
				y, half = y-swell/2+min(phase, 4*swell-phase)/2, weight/2
			}
			ink = ink.Union(t.blacken(boxAt(x, y-half, 1, 2*half+weight)))
		}
	}
	g.page.AddRule(ink)
	frame.top, frame.baseline = max(frame.top, int(ink.Y1)+white+t.source.style.Gap), 0
}

// stampCut prints signs that are no text, some way below the top of a column, and returns their bounds.
func (t *Typesetter) stampCut(signs Paragraph, frame column, below int) (ink page.Box) {
	p := t.galley.page
	words, letters, lines := len(p.Words), len(p.Letters), len(p.Lines)
	signs.Face, signs.WholeLines, frame.top = fonts.Ornaments(), true, frame.top+below
	t.put(inRegion, signs, &frame)
	for i := range p.Words[words:] {
		ink = ink.Union(p.Words[words+i].Box)
	}
	p.Words, p.Letters, p.Lines = p.Words[:words], p.Letters[:letters], p.Lines[:lines]
	return ink
}

// A border goes round an advert. Its lengths are pixels, and a thin rule runs inside it unless that is 0.
type border struct{ heavy, thin, white int }

func (b border) width() int { return b.heavy + 2*b.thin + b.white }

func (t *Typesetter) drawBorder(b border, box page.Box) {
	for _, weight := range [...]int{b.heavy, b.thin} {
		for _, side := range sidesOf(box, weight) {
			t.galley.page.AddRule(t.blacken(side))
		}
		inset := int32(b.heavy + b.thin)
		box = page.Box{X0: box.X0 + inset, Y0: box.Y0 + inset, X1: box.X1 - inset, Y1: box.Y1 - inset}
	}
}
