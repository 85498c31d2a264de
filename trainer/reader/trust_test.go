package reader

import (
	"slices"
	"testing"

	"foxing/layout"
)

func region(text string, confidences ...float32) (r layout.Region) {
	for _, confidence := range confidences {
		r.Lines = append(r.Lines, layout.Line{Text: text, Confidence: confidence})
	}
	return r
}

func TestALineIsJudgedWithItsNeighbours(t *testing.T) {
	const long, short = "a whole line of a column", "A 7"
	foreign := func() layout.Region { return region(long, 0.7, 0.65, 0.7, 0.75, 0.7, 0.7, 0.82) }
	worn := func() layout.Region { return region(long, 0.95, 0.7, 0.9, 0.65, 0.5, 0.85) }
	for name, c := range map[string]struct {
		regions []layout.Region
		kept    []int // lines of each region
	}{
		"worn type":               {[]layout.Region{worn(), region(short, 0.7)}, []int{5, 1}},
		"a foreign page":          {[]layout.Region{foreign(), region(short, 0.95)}, []int{0, 0}},
		"a foreign column":        {[]layout.Region{worn(), foreign()}, []int{5, 0}},
		"a picture and its title": {[]layout.Region{foreign(), foreign(), region(long, 0.95)}, []int{0, 0, 1}},
		"one worn line":           {[]layout.Region{region(long, 0.7)}, []int{1}},
	} {
		dropDoubtful(c.regions)
		kept := make([]int, len(c.regions))
		for i, r := range c.regions {
			for _, line := range r.Lines {
				if line.Text != "" {
					kept[i]++
				}
			}
		}
		if !slices.Equal(kept, c.kept) {
			t.Errorf("%s: kept %v lines, want %v", name, kept, c.kept)
		}
	}
}
