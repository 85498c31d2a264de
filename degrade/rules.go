package degrade

import (
	"bytes"
	"math"

	"foxing/internal/chance"
	"foxing/page"
)

// rules are the settings shared by both directions of black bar.
type rules struct {
	Count     ints    `yaml:"count" within:"1,100"`
	Thickness ints    `yaml:"thickness" within:"1,100"`
	Partial   float64 `yaml:"partial" within:"0,1"` // how often a rule does not span the page
	Length    reals   `yaml:"length" within:"0,1"`  // of such a rule, as a share of the page
}

func (r *rules) drawLength(j *job, side int) int {
	if j.random.Float64() >= r.Partial {
		return note(j, "length", side)
	}
	share := chance.Uniform(j.random, r.Length.Low, r.Length.High)
	return note(j, "length", max(1, int(math.Round(share*float64(side)))))
}

// drawPlaces picks up to Count different places.
func (r *rules) drawPlaces(j *job, places []int) []int {
	count := note(j, "count", min(len(places), chance.Between(j.random, r.Count.Low, r.Count.High)))
	for i := range count {
		other := chance.Between(j.random, i, len(places)-1)
		places[i], places[other] = places[other], places[i]
	}
	return places[:count]
}

// horizontalRules draws centred bars, each starting on a row without ink.
type horizontalRules struct {
	rules `yaml:",inline"`
}

func newHorizontalRules() effect {
	return &horizontalRules{rules{Count: span(1, 2), Thickness: span(2, 4), Partial: 0.5, Length: span(0.136, 1)}}
}

func (h *horizontalRules) apply(j *job) bool {
	white := whiteRow(j)
	blank := sized(&j.places, j.Height)[:0]
	for y := range j.Height {
		if bytes.Equal(j.Row(y), white) {
			blank = append(blank, y)
		}
	}
	for _, y := range h.drawPlaces(j, blank) {
		note(j, "y", y)
		length := h.drawLength(j, j.Width)
		j.paint((j.Width-length)/2, y, length, j.between("thickness", h.Thickness), 0)
	}
	return len(blank) > 0
}

// verticalRules draws bars of one size, each starting on a column without ink near a side edge.
type verticalRules struct {
	rules  `yaml:",inline"`
	Margin int `yaml:"margin" within:"1,10000"` // how far from the edge a rule may reach
}

func newVerticalRules() effect {
	return &verticalRules{rules{Count: span(1, 2), Thickness: span(2, 4), Partial: 0.5, Length: span(0.68, 1)}, 15}
}

func (v *verticalRules) apply(j *job) bool {
	thickness := j.between("thickness", v.Thickness)
	length := v.drawLength(j, j.Height)
	top := j.place("y", length, j.Height)

	blank := sized(&j.places, j.Width)[:0]
	for x := range j.Width {
		if min(x, j.Width-x) < v.Margin-thickness && blankColumn(j.Image, x) {
			blank = append(blank, x)
		}
	}
	for _, x := range v.drawPlaces(j, blank) {
		j.paint(note(j, "x", x), top, thickness, length, 0)
	}
	return len(blank) > 0
}

func blankColumn(im page.Image, x int) bool {
	for channel := range im.Channels {
		for i := x*im.Channels + channel; i < len(im.Pix); i += im.Width * im.Channels {
			if im.Pix[i] != page.White {
				return false
			}
		}
	}
	return true
}

func whiteRow(j *job) []uint8 {
	row := sized(&j.line, j.Width*j.Channels)
	fill(row, page.White)
	return row
}
