package detect

// cover says what lies on a square of the field.
type cover uint8

const (
	free    cover = iota
	ruled         // a vertical rule
	written       // a letter
	barred        // a picture, a horizontal rule or a headline: what no gutter crosses
)

// field is the sheet in squares one type size high and a fifth wide, with the evidence in each
// that a gutter passes through it.
type field struct {
	*sheet
	columns, rows int
	dx, dy        int // of a square, in pixels
	cover         []cover
	merged        []cover // the most that lies on a square or on those above and below it
	evidence      []float32
	nearby        *index // of the letters
	printed       box    // around the letters
}

// Lengths in type sizes.
const (
	// widestGutter is the widest gap that still tells of two columns: that beside short lines of verse.
	widestGutter = 25.0
	// headline is the least height of display letters, whose word spaces are as wide as a gutter.
	headline = 1.9
	// squareWidth is fine enough for the narrowest gutters, which are little wider than a word space.
	squareWidth = 0.2
	// A horizontal rule and a picture often reach into the gutter beside them by this much, and do not end it.
	ruleOverhang, pictureOverhang = 2.0, 1.0
)

// The evidence in one square.
const (
	ruleEvidence = 1.5 // a printed rule says more than any white space
	// A gap gives from a little less than nothing, where it touches a letter, to 1, where it is half a type size clear.
	touchingEvidence, evidencePerSize = -0.25, 2.5
)

func (s *sheet) field() *field {
	f := &field{sheet: s, dx: max(s.px(squareWidth), 1), dy: s.px(1), nearby: s.index(s.letters), printed: around(s.letters)}
	f.columns, f.rows = s.width/f.dx+1, s.height/f.dy+1
	f.cover, f.evidence = make([]cover, f.columns*f.rows), make([]float32, f.columns*f.rows)
	for _, b := range s.letters {
		if s.whole(b) {
			f.paint(b.box, written)
		}
	}
	paintRules := func(shortest int) {
		for _, rule := range s.down {
			if rule.height() >= shortest {
				f.paint(box{rule.centreX() - f.dx, rule.y0 + f.dy/2, rule.centreX() + f.dx, rule.y1 - f.dy/2}, ruled)
			}
		}
	}
	paintRules(0)
	f.barRunningHead()
	f.barHeadlines()
	for _, rule := range s.across {
		f.paint(rule.grown(-s.px(ruleOverhang), 0), barred)
	}
	paintRules(s.px(2 * ruleLength)) // a shorter one in a headline may be the stem of a letter
	for _, picture := range s.pictures {
		f.paint(picture.grown(-s.px(pictureOverhang), 0), barred)
	}
	for _, n := range s.insets {
		f.paint(n.grown(-s.px(pictureOverhang), 0), barred)
	}
	f.merged = make([]cover, len(f.cover))
	for y := range f.rows {
		f.weigh(y)
	}
	return f
}

func (f *field) paint(b box, c cover) {
	for y := max(b.y0/f.dy, 0); y <= min((b.y1-1)/f.dy, f.rows-1); y++ {
		for x := max((b.x0+f.dx/2)/f.dx, 0); x < min((b.x1+f.dx/2)/f.dx, f.columns); x++ {
			f.cover[y*f.columns+x] = c
		}
	}
}

func (f *field) row(y int) []cover { return f.cover[y*f.columns:][:f.columns] }

func (f *field) mergedRow(y int) []cover { return f.merged[y*f.columns:][:f.columns] }

// gap returns the squares around x that are not written on or barred.
func gap(row []cover, x int) (left, right int) {
	left, right = x, x
	for left > 0 && row[left-1] < written {
		left--
	}
	for right < len(row) && row[right] < written {
		right++
	}
	return left, right
}

// flanked reports whether a gap has something on both sides, near enough to be two columns.
func (f *field) flanked(left, right int) bool {
	return left > 0 && right < f.columns && (right-left)*f.dx < f.px(widestGutter)
}

// weigh sets the evidence along one row. A gap between letters counts by how clear of them a square
// is, so the word spaces that happen to line up count for little. The rows above and below are
// taken in, or the space between two lines would look like one wide gap.
func (f *field) weigh(y int) {
	row, near, evidence := f.row(y), f.mergedRow(y), f.evidence[y*f.columns:]
	above, below := f.row(max(y-1, 0)), f.row(min(y+1, f.rows-1))
	for x := range near {
		near[x] = max(above[x], row[x], below[x])
		if row[x] == ruled {
			evidence[x] = ruleEvidence
		}
	}
	perSquare := float32(f.dx) / float32(f.size)
	for x := 0; x < f.columns; x++ {
		if near[x] >= written {
			continue
		}
		left, right := gap(near, x)
		flanked := f.flanked(left, right)
		for ; flanked && x < right; x++ {
			if row[x] != ruled {
				clearance := (float32(min(x-left, right-1-x)) + 0.5) * perSquare
				evidence[x] = min(float32(evidencePerSize*clearance)+touchingEvidence, 1) // converted as in product
			}
		}
		x = right
	}
}
