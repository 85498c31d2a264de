package synth

import (
	"foxing/page"
	"foxing/synth/internal/glyph"
)

// fitHeights brings the pieces that are too tall for a strip inside it. A word of an alphabet is
// fitted alone. In other scripts most words are tall, so all in one face are fitted alike and keep
// a common baseline.
func (c *Compositor) fitHeights(baseline int) error {
	var group []*piece
	for i := range c.pieces {
		p := &c.pieces[i]
		if !p.tooTall || p.fitted {
			continue
		}
		group = append(group[:0], p)
		for k := 0; !p.alphabetic() && k < len(c.pieces); k++ {
			if other := &c.pieces[k]; k != i && !other.alphabetic() && other.strike == p.strike {
				group = append(group, other)
			}
		}
		if err := c.fitTogether(group, baseline); err != nil {
			return err
		}
	}
	return nil
}

// fitTogether gives pieces of one strike the greatest height at which they fit, and the nearest
// baseline. Their widths stay, so the line holds the same words.
func (c *Compositor) fitTogether(group []*piece, baseline int) error {
	for parts := glyph.FullHeight; ; {
		strike := group[0].strike.Squat(parts)
		var ink page.Box
		for _, p := range group {
			own, err := c.inkOf(p, strike)
			if err != nil {
				return err
			}
			ink = ink.Union(own)
		}
		if height := int(ink.Y1 - ink.Y0); height > lineHeight && parts > 1 {
			// Outlines end inside their first and last rows, so they may be up to two rows lower.
			parts = max(min(parts*lineHeight/(height-2), parts-1), 1)
			continue
		}
		sink := min(max(baseline, -int(ink.Y0)), lineHeight-int(ink.Y1)) - baseline
		for _, p := range group {
			p.strike, p.sink, p.fitted = strike, int8(sink), true
		}
		return nil
	}
}
