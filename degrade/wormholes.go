package degrade

// wormholes are round where a larva bored through the leaf, and winding where it ate along it.
type wormholes struct {
	Count   ints    `yaml:"count" within:"1,200"`
	Size    reals   `yaml:"size" within:"0.02,3"`   // radius, in ems
	Tracks  float64 `yaml:"tracks" within:"0,1"`    // the share that wind
	Backing ints    `yaml:"backing" within:"0,255"` // the level of what is behind
}

func newWormholes() effect {
	return &wormholes{Count: span(2, 7), Size: span(0.15, 0.32), Tracks: 0.35, Backing: span(10, 140)}
}

func (w *wormholes) apply(j *job) bool {
	em, nest, backing := j.em(), j.somewhere(), greyOf(uint8(j.between("backing", w.Backing)))
	for range j.count("count", w.Count) {
		at, radius, turns, bend := nest.plus(j.jolt(3*em)), j.draw(w.Size.Low, w.Size.High)*em, j.draw(0, 1), 0.0
		steps := 1
		if j.random.Float64() < w.Tracks {
			steps = 4 + j.random.IntN(20)
		}
		for range steps {
			bend = j.normal(product(bend, 0.6), 0.05)
			turns += bend
			next := at.plus(heading(turns).times(radius * j.draw(0.3, 1)))
			j.stroke(at, next, nib{radius * j.draw(0.85, 1.15), radius, 1})
			at = next
		}
	}
	j.field.Reset(j.Width, 60)
	j.noise(0.15, 25)
	j.useRagged(func(x, y int, mask []uint8) {
		// The near wall casts a shadow on the row above.
		j.stain(x, max(y-1-int(em/usualEm), 0), mask, sepia, 0.35)
		j.cover(x, y, mask, backing, 1)
	})
	return true
}
