package degrade

import "foxing/internal/pixel"

// blur softens the page with the 3×3 Gaussian kernel.
type blur struct {
	Passes ints `yaml:"passes" within:"1,100"`
}

func newBlur() effect { return &blur{Passes: span(1, 1)} }

func (b *blur) apply(j *job) bool {
	for pass := range j.count("passes", b.Passes) {
		if pass == 1 { // one pass destroys nothing
			j.watch()
		}
		sharp := j.redraw(j.Channels)
		pixel.Blur(j.Pix, sharp.Pix, j.Width, j.Height, j.Channels)
	}
	return true
}
