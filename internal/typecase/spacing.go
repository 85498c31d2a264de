package typecase

import (
	"slices"
	"unicode"

	"foxing/internal/quantile"
)

// spacing is how far each character's room reaches from its middle, in a cell's pixels.
type spacing map[rune]*reach

type reach struct {
	sides [2]float32 // left and right
	pairs [2]int     // that each was measured in
}

// offset returns how far along the line one letter of a word stands from another.
func (w *word) offset(from, to int) float32 {
	x, y := w.feet[to].X-w.feet[from].X, w.feet[to].Y-w.feet[from].Y
	return (x*w.along.X + y*w.along.Y) / (w.along.X*w.along.X + w.along.Y*w.along.Y)
}

// guessedReach stands where a character has few neighbours to tell better.
func guessedReach(r rune) float32 {
	switch {
	case unicode.IsUpper(r):
		return 0.75 * band
	case unicode.IsPunct(r) && r != '—':
		return 0.3 * band
	default:
		return 0.5 * band
	}
}

// measureSpacing explains the distance between each two letters as the sum of their reaches. Both
// sides are held equal at first, since all letters could otherwise lean one way.
func measureSpacing(words []*word) spacing {
	const evenRounds, rounds, damping = 6, 8, 0.6
	s := spacing{}
	for _, w := range words {
		for _, r := range w.chars {
			s[r] = &reach{sides: [2]float32{guessedReach(r), guessedReach(r)}}
		}
	}
	for round := range rounds {
		misses := map[rune][2][]float32{}
		for _, w := range words {
			for i := 1; i < len(w.chars); i++ {
				a, b := w.chars[i-1], w.chars[i]
				miss := w.offset(i-1, i) - s[a].sides[1] - s[b].sides[0]
				misses[a] = [2][]float32{misses[a][0], append(misses[a][1], miss)}
				misses[b] = [2][]float32{append(misses[b][0], miss), misses[b][1]}
			}
		}
		for r, sides := range misses {
			for side, own := range sides {
				s[r].pairs[side] = len(own)
				if round < evenRounds {
					own = slices.Concat(sides[0], sides[1])
				}
				s[r].sides[side] += damping * middleMean(own)
			}
		}
	}
	return s
}

// middleMean leaves out the outer fifths, which hold the letterspaced words. Few values count for less.
func middleMean(values []float32) (sum float32) {
	slices.Sort(values)
	middle := values[len(values)/5 : len(values)-len(values)/5]
	for _, value := range middle {
		sum += value
	}
	return sum / float32(len(middle)+1)
}

// around returns the reach of a character or a ligature.
func (s spacing) around(all []impression) reach {
	var spans []float32
	for _, m := range all {
		spans = append(spans, m.word.offset(m.first, m.last))
	}
	m, half := all[0], quantile.Median(spans)/2
	first, last := s[m.word.chars[m.first]], s[m.word.chars[m.last]]
	return reach{[2]float32{first.sides[0] + half, last.sides[1] + half}, [2]int{first.pairs[0], last.pairs[1]}}
}

// setBearings gives each letter its measured room, or where that is unsure, the usual gap beside its ink.
func (c Case) setBearings() {
	const enoughPairs, mostOverhang, mostGap = 8, 0.5 * band, 0.25 * band
	var gaps []float32
	for _, l := range c.sorts {
		if ink, room := l.cuts[0].extents(), l.measured; min(room.pairs[0], room.pairs[1]) >= enoughPairs {
			gaps = append(gaps, (room.sides[0]+room.sides[1]-ink[0]-ink[1])/2)
		}
	}
	gap := max(quantile.Median(gaps), 0)
	for text, l := range c.sorts {
		most := float32(mostGap)
		if slices.Contains(ligatures, text) { // whose reach is only that of its letters
			most = gap
		}
		room := l.cuts[0].extents()
		for side, ink := range room {
			room[side] = ink + gap
			if l.measured.pairs[side] >= enoughPairs {
				room[side] = min(max(l.measured.sides[side], ink-mostOverhang), ink+most)
			}
		}
		l.left, l.right = room[0], room[1]
	}
}
