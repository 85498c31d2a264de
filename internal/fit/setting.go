package fit

import (
	"math"
	"slices"
	"strings"

	"foxing/internal/quantile"
	"foxing/page"
)

// A span is the two ends of a range in a recipe.
type span [2]float64

func (s span) middle() float64 { return (s[0] + s[1]) / 2 }

func (s span) times(factor float64) span { return span{s[0] * factor, s[1] * factor} }

// spanOf returns the even spread that has the values' quartiles, or a share to either side if that is more.
func spanOf(values []float64, leastShare float64) span {
	low, high := quantile.Of(values, 0.25), quantile.Of(values, 0.75)
	middle := (low + high) / 2
	reach := max(high-low, leastShare*middle)
	return span{max(middle-reach, min(values[0], middle*(1-leastShare))), min(middle+reach, max(values[len(values)-1], middle*(1+leastShare)))}
}

// A setting is how the collection's type stands. Lengths are pixels of the recipe's pages.
type setting struct {
	xHeight       float64
	size, pitch   span
	measure       span // of a column, in ems
	column        int
	width, height int // of a scan
	longS         float64
}

// cameraShrinks is what the recipe's perspective leaves of a length, on average.
const cameraShrinks = 0.975

func settingOf(seen *collection, shape Shape, xHeightInEms float64) (s setting) {
	const votes = 64 // of each page
	var heights, pitches, columns, measures []float64
	var widths, tall []int
	for _, l := range seen.leaves {
		var weighed []block
		for _, b := range l.blocks {
			weighed = append(weighed, slices.Repeat([]block{b}, len(b.Lines))...)
		}
		for i := range votes {
			b, scale := weighed[i*len(weighed)/votes], 1.0
			if box := b.Box(); shape == Crop {
				scale = page.Side / max(float64(box.X1-box.X0), b.width)
			}
			heights, pitches = append(heights, b.xHeight*scale), append(pitches, b.pitch*scale)
			columns, measures = append(columns, b.width*scale), append(measures, b.width/b.xHeight*xHeightInEms)
		}
		widths, tall = append(widths, l.width), append(tall, l.height)
		if text := strings.Join(l.paragraphs, ""); 4*strings.Count(text, "ſ") > strings.Count(text, "s") {
			s.longS += 1 / float64(len(seen.leaves))
		}
	}
	s.xHeight, s.column = quantile.Median(heights), int(quantile.Median(columns))
	s.size, s.pitch = spanOf(heights, 0.04).times(1/xHeightInEms/cameraShrinks), spanOf(pitches, 0.02).times(1/cameraShrinks)
	s.measure, s.width, s.height = spanOf(measures, 0.05), quantile.Median(widths), quantile.Median(tall)
	return s
}

func (s *setting) meanPitch() float64 { return s.pitch.middle() }

func (s *setting) shrinkType(by float64) { s.size = s.size.times(1 / by) }

func (s *setting) sizes() [2]int {
	const smallest, largest = 4, 512
	whole := func(size float64) int { return min(max(int(math.Round(size)), smallest), largest) }
	return [2]int{whole(s.size[0]), whole(s.size[1])}
}

// leading gives the smallest type the least pitch, and the largest the greatest.
func (s *setting) leading() span {
	const most = 4
	sizes := s.sizes()
	a, b := min(s.pitch[0]/float64(sizes[0]), most), min(s.pitch[1]/float64(sizes[1]), most)
	if a > b { // the sizes vary more than the pitch
		return span{(a + b) / 2, (a + b) / 2}
	}
	return span{a, b}
}
