// Package degrade ages a page: a clean page goes in, and the same page comes out unevenly inked,
// stained, torn, warped or badly filmed. Whatever moves pixels moves the labels too, and words
// record how much of them was destroyed.
package degrade

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"foxing/internal/chance"
	"foxing/page"
)

// Degrader applies a recipe's steps. It keeps buffers between pages and serves one goroutine.
type Degrader struct {
	// Verso supplies the effect show_through, which does nothing without one.
	Verso Verso

	steps   []Step
	streams []string // the purpose of each step's random stream
	source  rand.PCG
	job     job
}

// A Verso returns what is printed on the back of the page: a different page of the given size, grey
// and black on white, ideally with type of about em pixels. It must depend on its arguments and the
// front alone. An empty image stands for a blank back.
type Verso func(width, height int, em float64, seed uint64) page.Image

// New returns a Degrader for the steps. With channels 1 a grey page stays grey; with 3 a step may
// turn it into RGB, and a page that no step colours keeps its one channel. Binarisation makes any page grey.
func New(steps []Step, channels int) *Degrader {
	d := &Degrader{steps: steps}
	d.job.random, d.job.colour = rand.New(&d.source), channels == 3
	// Streams go by name, not position, so that adding a step leaves the others' draws alone.
	uses := map[string]int{}
	for _, step := range steps {
		d.streams = append(d.streams, fmt.Sprintf("degrade/%s/%d", step.Name, uses[step.Name]))
		uses[step.Name]++
	}
	return d
}

// Apply degrades a grey or RGB page of any size in place and appends what it did to p.Effects.
// The result depends only on the page, the steps, seed and index. It may exchange p.Pix for
// another buffer, and reuses the memory of records left beyond the length of p.Effects.
func (d *Degrader) Apply(p *page.Page, seed uint64, index int64) {
	if len(p.Pix) == 0 {
		return
	}
	j := &d.job
	j.Page, j.verso, j.typeSize, j.levelsHold = p, d.Verso, 0, false
	first := len(p.Effects)
	for i, step := range d.steps {
		d.source = chance.Source(seed, index, d.streams[i])
		if j.random.Float64() >= step.chance() || !step.suits(p.Effects[first:]) {
			continue
		}
		j.prepare(step.needs)
		n := len(p.Effects)
		p.Effects = slices.Grow(p.Effects, 1)[:n+1]
		record := &p.Effects[n]
		record.Name, record.Values = step.Name, record.Values[:0]
		j.record, j.strength = record, step.strength
		if !step.effect.apply(j) {
			p.Effects = p.Effects[:n]
		}
		j.levelsHold = j.levelsHold && step.needs.keepsLevels()
	}
	j.applyMesh()
	j.judge()
	j.arrange(false)
}
