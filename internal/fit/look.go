package fit

import (
	"math"

	"foxing/internal/quantile"
	"foxing/page"
)

// The measures of a look. All but the levels are logarithms, so that a step means as much anywhere.
const (
	paperLevel = iota
	inkLevel
	paperNoise  // the deviation of bare paper
	inkShare    // of the window
	strokeWidth // along a row
	edgeStep    // from ink to paper, as a share of the contrast
	specks      // as a share of the marks
	markArea    // the median
	counters    // closed white shapes to a mark
	measures
)

// finest is the least difference in each measure that is worth matching.
var finest = [measures]float64{2, 2, 0.08, 0.04, 0.03, 0.02, 0.15, 0.08, 0.4}

// paperShare of a window's pixels are darker than its paper, and inkedShare than its ink.
const paperShare, inkedShare = 0.85, 0.01

// A look is what is measured in a window.
type look struct {
	values    [measures]float64
	bilevel   bool
	yellowing float64
}

// toned reports whether the scanner has kept the tone of the paper, or left the ink pale.
func (l look) toned() bool { return l.values[paperLevel] < 252 || l.values[inkLevel] > 70 }

func lookOf(grey page.Image) look {
	const speck = 3 // pixels
	var counts [256]int
	for _, level := range grey.Pix {
		counts[level]++
	}
	paper, ink, threshold := quantile.Bin(counts[:], paperShare), quantile.Bin(counts[:], inkedShare), otsu(&counts)
	dark, light := runsOf(grey, threshold)
	inked, edges, steps := 0, 0, 0
	for _, r := range dark {
		row := grey.Row(r.y)
		inked += r.end - r.start
		if r.start > 0 {
			edges, steps = edges+1, steps+int(row[r.start-1]-row[r.start])
		}
		if r.end < grey.Width {
			edges, steps = edges+1, steps+int(row[r.end]-row[r.end-1])
		}
	}
	areas, small := shapes(dark, 1), 0
	for _, area := range areas {
		if area <= speck {
			small++
		}
	}
	ratio := func(a, b int) float64 { return float64(a) / float64(max(b, 1)) }
	return look{bilevel: counts[0]+counts[page.White] == len(grey.Pix), values: [measures]float64{
		paperLevel:  float64(paper),
		inkLevel:    float64(ink),
		paperNoise:  math.Log(0.5 + bareDeviation(grey, dark)),
		inkShare:    math.Log(0.01 + ratio(inked, len(grey.Pix))),
		strokeWidth: math.Log(0.1 + ratio(2*inked, edges)),
		edgeStep:    math.Log(0.01 + ratio(steps, edges*(paper-ink))),
		specks:      math.Log(0.015 + ratio(small, len(areas))),
		markArea:    math.Log(4 + float64(quantile.Median(areas))),
		counters:    math.Log(0.05 + ratio(len(shapes(light, 0)), len(areas)-small)),
	}}
}

// otsu returns the last level of the darker of the two classes that lie farthest apart.
func otsu(counts *[256]int) (threshold uint8) {
	var total, sum, dark, darkSum, most float64
	for level, count := range counts {
		total, sum = total+float64(count), sum+float64(level*count)
	}
	for level, count := range counts {
		dark, darkSum = dark+float64(count), darkSum+float64(level*count)
		if apart := darkSum*total - sum*dark; dark > 0 && dark < total && apart*apart/(dark*(total-dark)) > most {
			threshold, most = uint8(level), apart*apart/(dark*(total-dark))
		}
	}
	return threshold
}

// A run is pixels of one row that lie on one side of a threshold.
type run struct{ y, start, end int }

func runsOf(grey page.Image, threshold uint8) (dark, light []run) {
	for y := range grey.Height {
		row := grey.Row(y)
		for x := 0; x < len(row); {
			start := x
			for x < len(row) && row[x] > threshold {
				x++
			}
			if x > start {
				light = append(light, run{y, start, x})
			}
			for start = x; x < len(row) && row[x] <= threshold; {
				x++
			}
			if x > start {
				dark = append(dark, run{y, start, x})
			}
		}
	}
	return dark, light
}

// shapes returns the areas of joined runs. With a reach of 1, corners join them too.
func shapes(runs []run, reach int) (areas []int) {
	parents, sizes := make([]int, len(runs)), make([]int, len(runs))
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	above := 0
	for i, r := range runs {
		parents[i], sizes[i] = i, r.end-r.start
		for runs[above].y < r.y-1 || runs[above].y < r.y && runs[above].end+reach <= r.start {
			above++
		}
		for j := above; runs[j].y < r.y && runs[j].start < r.end+reach; j++ {
			if a, b := root(j), root(i); a != b {
				parents[b], sizes[a] = a, sizes[a]+sizes[b]
			}
		}
	}
	for i, parent := range parents {
		if parent == i {
			areas = append(areas, sizes[i])
		}
	}
	return areas
}

// bareDeviation is that of the pixels that are more than two from any ink.
func bareDeviation(grey page.Image, dark []run) float64 {
	const clearance = 2
	bare := page.NewImage(grey.Width, grey.Height, 1)
	bare.Fill(1)
	for _, r := range dark {
		for y := max(r.y-clearance, 0); y <= min(r.y+clearance, grey.Height-1); y++ {
			clear(bare.Row(y)[max(r.start-clearance, 0):min(r.end+clearance, grey.Width)])
		}
	}
	var count, sum, squares int
	for i, is := range bare.Pix {
		level := int(is * grey.Pix[i])
		count, sum, squares = count+int(is), sum+level, squares+level*level
	}
	n := float64(max(count, 1))
	return math.Sqrt(max(float64(squares)/n-float64(sum)*float64(sum)/(n*n), 0))
}
