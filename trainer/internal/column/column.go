// Package column cuts a user's scan into the columns and windows that a model of pages reads.
package column

import (
	"cmp"
	"fmt"
	"slices"

	"foxing/internal/pixel"
	"foxing/layout/detect"
	"foxing/page"
)

// maxColumnRows bounds a scan once it is scaled to a model's width: some 800 windows.
const maxColumnRows = 100_000

// Column is a part of a scan, scaled to a model's width as PHD treats paragraphs and adverts.
type Column struct{ page.Image }

// Fit scales a part of a scan to a width.
func Fit(name string, scan page.Image, part page.Box, side int) (Column, error) {
	if scan.Width == side && part == scan.Bounds() {
		return Column{scan}, nil
	}
	width := int(part.X1 - part.X0)
	height := max((int(part.Y1-part.Y0)*side+width/2)/width, 1)
	if height > maxColumnRows {
		return Column{}, fmt.Errorf("%s is too tall and narrow: at a width of %d it has over %d rows", name, side, maxColumnRows)
	}
	var c Column
	c.Reshape(side, height, scan.Channels)
	new(pixel.Resizer).Resize(c.Image, scan, part)
	return c, nil
}

// Square returns the window that starts at a row, or as near as the column allows, and that row.
// A short column is padded with white.
func (c Column) Square(top int) (page.Image, int) {
	top = max(min(top, c.Height-c.Width), 0)
	im := page.NewImage(c.Width, c.Width, c.Channels)
	copy(im.Pix, c.Pix[top*c.Width*c.Channels:])
	return im, top
}

const (
	// leastColumn is the width of the narrowest column, in heights of a small letter. Anything
	// narrower is a heading, a signature or a part of a table.
	leastColumn = 22
	// columnDrift is how much wider a column may be than its widest paragraph, as on a tilted page.
	columnDrift = 1.1
)

// Find returns the parts of a scan that each fill a model's width, in reading order. A scan
// with no columns side by side is one part.
func Find(scan page.Image, side int) []page.Box {
	whole := []page.Box{scan.Bounds()}
	if scan.Width <= side {
		return whole
	}
	var detector detect.Detector
	var regions, wide []page.Box
	letter := int32(detector.TypeSize(scan))
	for _, region := range detector.Layout(scan).TextRegions() {
		box := region.Box().Intersect(scan.Bounds())
		if !box.Empty() {
			regions = append(regions, box)
		}
		if widthOf(box) > leastColumn*letter {
			wide = append(wide, box)
		}
	}
	if !sideBySide(wide) {
		return whole
	}
	usual := widthOf(slices.SortedFunc(slices.Values(wide), func(a, b page.Box) int { return cmp.Compare(widthOf(a), widthOf(b)) })[len(wide)/2])
	parts := stack(regions, wide)
	for i, part := range parts {
		margin := letter / 2
		sides := margin
		if widthOf(part) <= leastColumn*letter { // a scrap keeps the size of type that the columns have
			sides += (usual - widthOf(part)) / 2
		}
		parts[i] = page.Box{X0: part.X0 - sides, Y0: part.Y0 - margin, X1: part.X1 + sides, Y1: part.Y1 + margin}.Intersect(scan.Bounds())
	}
	return parts
}

// sideBySide reports whether some box lies to the left of another, at the same height.
func sideBySide(boxes []page.Box) bool {
	return slices.ContainsFunc(boxes, func(a page.Box) bool {
		return slices.ContainsFunc(boxes, func(b page.Box) bool {
			return a.X1-b.X0 < min(widthOf(a), widthOf(b))/4 && a.Y0 < b.Y1 && b.Y0 < a.Y1
		})
	})
}

// stack joins each region to those before it while they make one column, which takes in none of the
// other wide regions.
func stack(regions, wide []page.Box) (parts []page.Box) {
	first, widest := 0, int32(0) // of the last part's regions
	for i, region := range regions {
		if i > 0 {
			joined := parts[len(parts)-1].Union(region)
			takesIn := func(other page.Box) bool {
				shared := joined.Intersect(other)
				return widthOf(shared) > widthOf(other)/3 && shared.Y1-shared.Y0 > (other.Y1-other.Y0)/3 && !slices.Contains(regions[first:i+1], other)
			}
			// A paragraph of a narrow column does not go on a heading that spans several.
			narrower := slices.Contains(wide, region) && region.Y1-region.Y0 > widthOf(region)/2 && 3*widthOf(region) < 2*widest
			widest = max(widest, widthOf(region))
			if float64(widthOf(joined)) <= columnDrift*float64(widest) && !narrower && !slices.ContainsFunc(wide, takesIn) {
				parts[len(parts)-1] = joined
				continue
			}
		}
		parts, first, widest = append(parts, region), i, widthOf(region)
	}
	return parts
}

func widthOf(b page.Box) int32 { return b.X1 - b.X0 }

// Area counts a box's pixels.
func Area(b page.Box) int { return int(widthOf(b)) * int(b.Y1-b.Y0) }
