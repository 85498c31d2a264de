package typecase

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"foxing/internal/pixel"
	"foxing/internal/quantile"
)

// The measures of a cell, in its pixels.
const (
	band                  = 24 // the height of the small letters
	cellWidth, cellHeight = 72, 66
	middle, baseline      = cellWidth / 2, 46
	solid                 = 128 // ink
)

// A cell is the picture of one letter, in ink from 0 to 255.
type cell [cellWidth * cellHeight]uint8

var wholeCell = image.Rect(0, 0, cellWidth, cellHeight)

func (c *cell) row(y int) []uint8 { return c[y*cellWidth:][:cellWidth] }

// box returns the bounds of the pixels that have at least some ink.
func (c *cell) box(least uint8) (box image.Rectangle) {
	for i, ink := range c {
		if ink >= least {
			box = box.Union(image.Rect(i%cellWidth, i/cellWidth, i%cellWidth+1, i/cellWidth+1))
		}
	}
	return box
}

// extents returns how far the ink reaches to the left and to the right of the middle.
func (c *cell) extents() [2]float32 {
	box := c.box(solid)
	return [2]float32{float32(middle - box.Min.X), float32(box.Max.X - middle)}
}

func (c *cell) moved(by image.Point) *cell {
	moved, box := new(cell), wholeCell.Intersect(wholeCell.Add(by))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		copy(moved.row(y)[box.Min.X:box.Max.X], c.row(y - by.Y)[box.Min.X-by.X:])
	}
	return moved
}

// overlap sums the products of the ink within a box with that of another cell, which is moved first.
func (c *cell) overlap(box image.Rectangle, other *cell, by image.Point) (sum int) {
	box = box.Intersect(wholeCell.Add(by))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		own := c.row(y)[box.Min.X:box.Max.X]
		theirs := other.row(y - by.Y)[box.Min.X-by.X:][:len(own)]
		for x, ink := range own {
			sum += int(ink) * int(theirs[x])
		}
	}
	return sum
}

// laidOn returns the cell moved to where it covers a model best, by climbing from where it is.
func (c *cell) laidOn(model *cell, box image.Rectangle) *cell {
	const farthest = band / 3
	var at image.Point
	most := model.overlap(box, c, at)
	for range farthest {
		from := at
		for _, step := range []image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 3}, {X: -3}} {
			if sum := model.overlap(box, c, from.Add(step)); sum > most && max(from.X+step.X, -from.X-step.X) <= farthest {
				at, most = from.Add(step), sum
			}
		}
		if at == from {
			break
		}
	}
	return c.moved(at)
}

func (c *cell) distance(other *cell) (sum int) {
	for i, ink := range c {
		difference := int(ink) - int(other[i])
		sum += difference * difference
	}
	return sum
}

func (c *cell) correlation(other *cell) float64 {
	product := func(a, b *cell) float64 { return float64(a.overlap(wholeCell, b, image.Point{})) }
	return product(c, other) / math.Sqrt(product(c, c)*product(other, other)+1)
}

func mean(cells []*cell) *cell {
	var sums [len(cell{})]int32
	for _, c := range cells {
		for i, ink := range c {
			sums[i] += int32(ink)
		}
	}
	average := new(cell)
	for i, sum := range sums {
		average[i] = uint8(sum / int32(len(cells)))
	}
	return average
}

// nearestFirst returns the cells in order of their distance from a model.
func nearestFirst(cells []*cell, model *cell) []*cell {
	distances := map[*cell]int{}
	for _, c := range cells {
		distances[c] = c.distance(model)
	}
	return slices.SortedStableFunc(slices.Values(cells), func(a, b *cell) int { return cmp.Compare(distances[a], distances[b]) })
}

// averages returns so many cuts of a character, or nil if too little is known of it. The impressions that
// are least like the rest are left out: they are misread, broken, or in another face.
func averages(cells []*cell, text string, cuts int) (made []*cell) {
	const rounds, alike, faint, leastAgreement = 2, 3, 24, 0.78
	if len(cells) < 2 { // one alone may be misread
		return nil
	}
	typical := func() []*cell { return cells[:(3*len(cells)+3)/4] }
	for range rounds {
		model := mean(typical())
		box := model.box(faint)
		for i, c := range cells {
			cells[i] = c.laidOn(model, box)
		}
		cells = nearestFirst(cells, mean(cells))
	}
	cells = typical()
	if cells[0].correlation(cells[len(cells)/2]) < leastAgreement {
		return nil
	}
	whole := sharpMean(cells, text)
	if whole.box(solid).Empty() {
		return nil
	}
	for cut := range cuts {
		one := whole
		if cut > 0 && len(cells) > alike {
			one = sharpMean(nearestFirst(cells, cells[(2*cut-1)*len(cells)/(2*cuts-2)])[:alike], text)
		}
		if one.box(solid).Empty() {
			one = whole
		}
		made = append(made, one)
	}
	return made
}

// sharpMean is a mean that has as much solid ink as its cells. A plain one loses the hairlines.
func sharpMean(cells []*cell, text string) *cell {
	const lightest, darkest = 90, 140
	var areas []int
	for _, c := range cells {
		areas = append(areas, c.area())
	}
	average := mean(cells)
	var counts [256]int
	for _, ink := range average {
		counts[ink]++
	}
	edge := quantile.Bin(counts[:], 1-float64(quantile.Median(areas))/float64(len(average)))
	pixel.Ramp(average[:], average[:], uint8(min(max(edge, lightest), darkest)), solid, 1.5)
	average.dropStrays(text)
	return average
}

func (c *cell) area() (pixels int) {
	for _, ink := range c {
		pixels += int(ink / solid)
	}
	return pixels
}

// dropStrays erases specks, slivers of the neighbours, and what hangs in from the lines above and below.
func (c *cell) dropStrays(text string) {
	marked := strings.ContainsFunc(norm.NFD.String(text), func(r rune) bool {
		return r == 'i' || r == 'j' || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	var seen [len(cell{})]bool
	whole := c.area()
	for start, ink := range c {
		if ink < solid || seen[start] {
			continue
		}
		part, box := c.part(start, &seen)
		above, below := box.Max.Y <= baseline-band, box.Min.Y >= baseline+band/4
		small := len(part) < whole/12 && (!marked || !above) || len(part) < 4
		if small || below || above && (!marked || box.Min.Y == 0 || box.Max.Y < baseline-3*band/2) {
			for _, i := range part {
				c[i] = 0
			}
		}
	}
}

// part returns the solid pixels that are joined to one, and their bounds.
func (c *cell) part(start int, seen *[len(cell{})]bool) (pixels []int, box image.Rectangle) {
	pixels, seen[start] = []int{start}, true
	for n := 0; n < len(pixels); n++ {
		at := image.Pt(pixels[n]%cellWidth, pixels[n]/cellWidth)
		box = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
		for around := range 9 {
			next := at.Add(image.Pt(around%3-1, around/3-1))
			if i := next.Y*cellWidth + next.X; next.In(wholeCell) && !seen[i] && c[i] >= solid {
				pixels, seen[i] = append(pixels, i), true
			}
		}
	}
	return pixels, box
}
