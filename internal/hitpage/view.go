// Package hitpage shows the hits of a search: as JSON lines, on a terminal, and with pictures from
// their scans as one HTML file or from a server on this machine. No page has a script.
package hitpage

import (
	_ "embed"
	"fmt"
	"html/template"
	"sync"

	"foxing/internal/textindex"
	"foxing/page"
)

//go:embed pages.html
var source string

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(source)) })

// shownHeight is that of a usual word on the screen, in CSS pixels.
const shownHeight = 18

// listView is a page of hits.
type listView struct {
	Query   textindex.Query
	Form    bool   // it has a search box
	Summary string // of the index, or of the hits
	Problem string
	Hits    []hitView
	More    string // a link
}

type hitView struct {
	Caption string
	Score   float64 // 0 for an exact search
	Link    string
	Pieces  []piece
	Figures []figure
	Problem string // why it has no figures
}

type piece struct {
	Text   string
	Marked bool
}

// figure is a part of a page.
type figure struct {
	Box     page.Box
	Picture template.URL
	Size    template.CSS
	Marks   []template.CSS // where each lies in it
}

func wholeOf(p *textindex.Page) page.Box { return page.Box{X1: p.Width, Y1: p.Height} }

// framesOf returns the regions of a hit, each with a margin.
func framesOf(hit textindex.Hit) (frames []page.Box) {
	margin := int32(wordHeight(hit.Page)/2) + 1
	for _, r := range hit.Regions() {
		if frame := (page.Box{X0: r.X0 - margin, Y0: r.Y0 - margin, X1: r.X1 + margin, Y1: r.Y1 + margin}).Intersect(wholeOf(hit.Page)); !frame.Empty() {
			frames = append(frames, frame)
		}
	}
	return frames
}

// newFigure returns one that has no picture yet.
func newFigure(hit textindex.Hit, frame page.Box) figure {
	width, height := frame.X1-frame.X0, frame.Y1-frame.Y0
	size := fmt.Sprintf("width:%.0fpx;aspect-ratio:auto %d/%d", float64(width)*shownHeight/wordHeight(hit.Page), width, height)
	f := figure{Box: frame, Size: template.CSS(size)}
	for _, box := range hit.Boxes() {
		if box = box.Intersect(frame); !box.Empty() {
			f.Marks = append(f.Marks, placeIn(frame, box))
		}
	}
	return f
}

func placeIn(frame, box page.Box) template.CSS {
	across, down := 100/float64(frame.X1-frame.X0), 100/float64(frame.Y1-frame.Y0)
	return template.CSS(fmt.Sprintf("left:%.3f%%;top:%.3f%%;width:%.3f%%;height:%.3f%%",
		float64(box.X0-frame.X0)*across, float64(box.Y0-frame.Y0)*down, float64(box.X1-box.X0)*across, float64(box.Y1-box.Y0)*down))
}

func newListView(q textindex.Query, r textindex.Result) listView {
	v := listView{Query: q, Summary: Summary(r)}
	for _, hit := range r.Hits {
		h := hitView{Caption: hit.Page.Caption()}
		if !q.Exact {
			h.Score = hit.Score
		}
		for text, marked := range hit.Pieces {
			h.Pieces = append(h.Pieces, piece{text, marked})
		}
		for _, frame := range framesOf(hit) {
			h.Figures = append(h.Figures, newFigure(hit, frame))
		}
		v.Hits = append(v.Hits, h)
	}
	return v
}

// Summary says what a user should know of a result besides its hits, if anything.
func Summary(r textindex.Result) string {
	switch {
	case r.Unfinished:
		return "The index is not finished, so some passages are found by their wording alone."
	case r.More:
		return fmt.Sprintf("These are the first %d passages that have the phrase, and there are more.", len(r.Hits))
	case len(r.Hits) == 0:
		return "No passage was found."
	}
	return ""
}
