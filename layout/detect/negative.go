package detect

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// positive returns a page with dark type on light paper, and whether it was the other way round.
func (d *Detector) positive(grey page.Image) (page.Image, bool) {
	if !isNegative(grey) {
		return grey, false
	}
	d.grey.Reshape(grey.Width, grey.Height, 1)
	pixel.Invert(d.grey.Pix, grey.Pix)
	return d.grey, true
}

// isNegative reports whether the busy parts of a page are mostly dark. In type there is more paper
// than ink, so a patch's mean lies nearer to the paper's level. Borders and photographs are calm.
func isNegative(grey page.Image) bool {
	const (
		patches = 24 // along each side
		samples = 16 // along a patch
		margin  = 2  // by which negative must win, as it is rare
	)
	step := max(max(grey.Width, grey.Height)/(2*patches*samples), 1)
	if min(grey.Width, grey.Height) < samples*step {
		return false
	}
	var light, dark int
	for patch := range patches * patches {
		left, top := (grey.Width-samples*step)*(patch%patches)/patches, (grey.Height-samples*step)*(patch/patches)/patches
		low, high, sum, changes := 255, 0, 0, 0
		for y := range samples {
			row := grey.Row(top + y*step)[left:]
			before := int(row[0])
			for x := range samples {
				level := int(row[x*step])
				low, high, sum, changes = min(low, level), max(high, level), sum+level, changes+(level-before)*(level-before)
				before = level
			}
		}
		lean := (2*sum - (low+high)*samples*samples) * changes / max(high-low, 1)
		light, dark = light+max(lean, 0), dark+max(-lean, 0)
	}
	return dark > margin*light
}
