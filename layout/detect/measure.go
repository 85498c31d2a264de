package detect

import "foxing/page"

// TypeSize returns the height in pixels of a typical small letter on a page, or 0 if it has none.
func (d *Detector) TypeSize(im page.Image) float64 {
	grey, factor := d.reduce(im)
	grey, _ = d.positive(grey)
	d.runs = d.threshold(d.runs[:0], grey)
	return typeSize(d.connect(d.runs), grey.Width, grey.Height) * float64(factor)
}
