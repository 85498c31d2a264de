package detect

import "slices"

// longestTear is how many rows of a column a tear or a blot may spoil.
const longestTear = 24

// joinTorn makes one gutter of two that a tear has parted. Its halves may have slipped apart, and
// each then runs on a little way into the text beside the other.
func (f *field) joinTorn(gutters []*gutter) []*gutter {
	slices.SortStableFunc(gutters, func(a, b *gutter) int { return a.top - b.top })
	for i := 0; i < len(gutters); i++ {
		upper := gutters[i]
		j := slices.IndexFunc(gutters[i+1:], func(lower *gutter) bool { return f.isTorn(upper, lower) })
		if j >= 0 {
			f.join(upper, gutters[i+1+j])
			gutters = slices.Delete(gutters, i+1+j, i+2+j)
			i--
		}
	}
	return gutters
}

// isTorn reports whether one gutter goes on from another, with no heading, rule or white between them.
func (f *field) isTorn(upper, lower *gutter) bool {
	if min(upper.evidence, lower.evidence) < sure || lower.bottom() <= upper.bottom() || lower.top <= upper.top {
		return false
	}
	from, to := upper.at(lower.top), lower.at(upper.bottom())
	gap, slip := (lower.top-upper.bottom())/f.dy, abs(from-to)
	if gap > longestTear || -2*gap > min(len(upper.x), len(lower.x)) || slip >= f.px(narrowestColumn) {
		return false
	}
	ruled := func(g *gutter, y int) bool {
		return slices.ContainsFunc(f.down, box{g.at(y), y, g.at(y), y}.grown(f.px(2), longestTear*f.dy).touches)
	}
	if gap > 0 && slip < f.px(wideGap) && (!ruled(upper, upper.bottom()) || !ruled(lower, lower.top)) {
		return false // a few lines may well span two columns
	}
	for y := upper.bottom()/f.dy - 1; y <= min(lower.top/f.dy, f.rows-1) && gap > 0; y++ {
		if f.row(y)[from/f.dx] == barred && f.row(y)[to/f.dx] == barred || f.isOpen(to/f.dx, y) {
			return false
		}
	}
	return true
}

// join passes from one gutter to the other in the row where that crosses least text.
func (f *field) join(upper, lower *gutter) {
	first, last := min(upper.bottom(), lower.top), max(upper.bottom(), lower.top)
	crosses := func(g *gutter, y int) int {
		if f.row(y / f.dy)[g.at(y)/f.dx] >= written {
			return 1
		}
		return 0
	}
	change, lead, least := first, 0, 0
	for y := first; y < last; y += f.dy {
		if lead += crosses(upper, y) - crosses(lower, y); lead <= least {
			change, least = y+f.dy, lead
		}
	}
	var path []int
	for y := upper.top; y < lower.bottom(); y += f.dy {
		if y < change {
			path = append(path, upper.at(y))
		} else {
			path = append(path, lower.at(y))
		}
	}
	upper.x, upper.evidence = path, upper.evidence+lower.evidence
}
