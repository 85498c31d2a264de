package textindex

import (
	"slices"
	"strings"

	"foxing/internal/passage"
	"foxing/page"
)

// Hit is a passage that was found.
type Hit struct {
	Page  *Page
	Span  passage.Span   // in the page's text
	Marks []passage.Span // the words that match, in the page's text and in order; none if only the meaning does
	Score float64
}

// Text returns the passage.
func (h Hit) Text() string { return h.Page.Text[h.Span.Start:h.Span.End] }

// Boxes returns where the marked words are, with a box for each line of each mark.
func (h Hit) Boxes() (boxes []page.Box) {
	for _, mark := range h.Marks {
		boxes = append(boxes, h.Page.Boxes(mark.Start, mark.End)...)
	}
	return boxes
}

// Regions returns where the passage is: one box, and another each time that it goes on elsewhere, as in the next column.
func (h Hit) Regions() (regions []page.Box) {
	for _, line := range h.Page.Boxes(h.Span.Start, h.Span.End) {
		if last := len(regions) - 1; last >= 0 && continues(regions[last], line) {
			regions[last] = regions[last].Union(line)
		} else {
			regions = append(regions, line)
		}
	}
	return regions
}

// continues reports whether a line is within a few times its thickness of a region, and not beside it.
func continues(region, line page.Box) bool {
	reach := 4 * min(line.Y1-line.Y0, line.X1-line.X0)
	if upright := line.Y1-line.Y0 > 3*(line.X1-line.X0); upright {
		return !region.Intersect(page.Box{X0: line.X0 - reach, Y0: line.Y0, X1: line.X1 + reach, Y1: line.Y1}).Empty()
	}
	return !region.Intersect(page.Box{X0: line.X0, Y0: line.Y0 - reach, X1: line.X1, Y1: line.Y1 + reach}).Empty()
}

// Pieces yields the passage's text in runs, and whether each is marked.
func (h Hit) Pieces(yield func(text string, marked bool) bool) {
	at := h.Span.Start
	for _, mark := range h.Marks {
		if !yield(h.Page.Text[at:mark.Start], false) || !yield(h.Page.Text[mark.Start:mark.End], true) {
			return
		}
		at = mark.End
	}
	yield(h.Page.Text[at:h.Span.End], false)
}

// hitMaker reads each page once.
type hitMaker struct {
	*transaction
	locator *locator
	pages   map[int64]*Page
}

func (x *Index) newHitMaker(t *transaction) hitMaker {
	return hitMaker{t, newLocator(x.db.folder), map[int64]*Page{}}
}

// hit takes marks that count from the passage's start. The hit grows to hold any that run past its end.
func (m hitMaker) hit(id int64, marks []passage.Span, score float64) Hit {
	var pageID int64
	if m.query("SELECT page FROM passages WHERE id = ?", with(id), &pageID).first() && m.pages[pageID] == nil {
		m.pages[pageID] = m.page(pageID, m.locator)
	}
	h := Hit{Page: m.pages[pageID], Score: score}
	if h.Page == nil {
		m.ok(errDamaged)
		return h
	}
	for i, text := range h.Page.passages.texts {
		if h.Page.passages.ids[i] == id {
			h.Span.End = h.Span.Start + len(strings.TrimRight(text, " \n"))
			break
		}
		h.Span.Start += len(text)
	}
	slices.SortFunc(marks, func(a, b passage.Span) int { return a.Start - b.Start })
	for _, mark := range marks {
		start, end, last := h.Span.Start+mark.Start, h.Span.Start+mark.End, len(h.Marks)-1
		if last >= 0 && (start <= h.Marks[last].End || h.Page.Text[h.Marks[last].End:start] == " ") {
			h.Marks[last].End = max(h.Marks[last].End, end)
		} else if start < end {
			h.Marks = append(h.Marks, passage.Span{Start: start, End: end})
		}
		h.Span.End = max(h.Span.End, end)
	}
	return h
}
