package degrade

import (
	"math"
	"math/rand/v2"

	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/page"
)

type (
	ints  = Range[int]
	reals = Range[float64]
)

func span[T int | float64](low, high T) Range[T] {
	return Range[T]{Low: low, High: high}
}

// job is what an effect works with: the page, the step's random stream and reusable memory.
type job struct {
	*page.Page
	random *rand.Rand
	colour bool // whether a grey page may become RGB
	record *page.Effect
	verso  Verso
	// strength multiplies the amounts that an effect draws. It is 1 at the recipe's own severity.
	strength float64
	typeSize float64 // 0 until [job.em] has measured it

	planar  bool       // Pix holds one channel after another
	warping bool       // mesh holds shifts that are still to be applied,
	curved  bool       // which curve the lines
	before  page.Image // the page before any harm that is still to be judged, or empty
	views   [3]page.Image
	// What [job.levels] has measured, which holds until an effect changes the paper or the ink.
	paper, ink [3]uint8
	levelsHold bool

	spare   page.Image
	line    []uint8
	places  []int
	cells   []uint8
	weights []float32
	stencil pixel.Stencil

	copied    page.Image
	mask      []uint8
	marks     marks
	field     pixel.Field
	mesh      pixel.Mesh
	gaussian  pixel.Gaussian
	resizer   pixel.Resizer
	quantiser pixel.Quantiser
}

// note records a value under the current effect and returns it.
func note[T int | float64](j *job, name string, value T) T {
	j.record.Values = append(j.record.Values, page.Value{Name: name, Number: float64(value)})
	return value
}

// between draws and records an integer, both ends included.
func (j *job) between(name string, r ints) int {
	return note(j, name, chance.Between(j.random, r.Low, r.High))
}

// uniform draws and records a real number.
func (j *job) uniform(name string, r reals) float64 {
	return note(j, name, chance.Uniform(j.random, r.Low, r.High))
}

// amount draws and records a real number that grows in proportion to the severity.
func (j *job) amount(name string, r reals) float64 {
	return note(j, name, product(j.draw(r.Low, r.High), j.strength))
}

// width is [job.amount] for the width of a blur, whose square is what adds up.
func (j *job) width(name string, r reals) float64 {
	return note(j, name, j.draw(r.Low, r.High)*math.Sqrt(j.strength))
}

// share is [job.amount] for a number that cannot pass 1.
func (j *job) share(name string, r reals) float64 {
	return note(j, name, min(1, product(j.draw(r.Low, r.High), j.strength)))
}

// count draws and records how many marks to make: at least one, and more with the severity.
func (j *job) count(name string, r ints) int {
	return note(j, name, max(1, int(math.Round(float64(chance.Between(j.random, r.Low, r.High))*j.strength))))
}

// patchEms is the side of the patch of paper that densities refer to: about one of PHD's pages.
const patchEms = 20

// scattered draws a density, and records and returns how many marks that makes on this page.
func (j *job) scattered(density reals) int {
	patches := float64(j.Width*j.Height) / (patchEms * patchEms * j.em() * j.em())
	return note(j, "count", int(product(j.draw(density.Low, density.High)*j.strength, patches)+j.draw(0, 1)))
}

// draw draws a real number that is not worth recording.
func (j *job) draw(low, high float64) float64 { return chance.Uniform(j.random, low, high) }

// skewed draws from a range, mostly near its low end.
func (j *job) skewed(r reals) float64 {
	u := j.random.Float64()
	return lerp(r.Low, r.High, u*u*u)
}

// happens tosses a coin, and records 1 or 0.
func (j *job) happens(name string, probability float64) bool {
	outcome := 0
	if j.random.Float64() < probability {
		outcome = 1
	}
	return note(j, name, outcome) == 1
}

// noise adds a layer to the job's field, with square cells measured in ems.
func (j *job) noise(cell, deviation float64) {
	j.field.AddNoise(j.random.Uint64(), cell*j.em(), cell*j.em(), deviation)
}

// clouds is [job.noise] for a gentle shading. It is fastest before other layers.
func (j *job) clouds(cell, deviation float64) {
	j.field.AddClouds(j.random.Uint64(), cell*j.em(), cell*j.em(), deviation)
}

// grain is [job.noise] for cells that are mostly far smaller than a letter.
func (j *job) grain(cell, deviation float64) {
	j.field.AddGrain(j.random.Uint64(), cell*j.em(), cell*j.em(), deviation)
}

// normal draws from a normal distribution.
func (j *job) normal(mean, deviation float64) float64 {
	return mean + product(deviation, j.random.NormFloat64())
}

// place draws and records where something of the given length starts along a side of the page: so
// that it lies wholly inside, or covers the whole side if it is the longer.
func (j *job) place(name string, length, side int) int {
	return j.between(name, span(min(0, side-length), max(0, side-length)))
}

// redraw gives the page a buffer of undefined pixels and returns the old image, which stays valid
// until the next call.
func (j *job) redraw(channels int) page.Image {
	j.spare.Reshape(j.Width, j.Height, channels)
	j.Image, j.spare = j.spare, j.Image
	return j.spare
}

// paint sets a rectangle, as far as it is on the page, to one level.
func (j *job) paint(x, y, width, height int, level uint8) {
	left, right := max(x, 0), min(x+width, j.Width)
	for row := max(y, 0); row < min(y+height, j.Height) && left < right; row++ {
		fill(j.Row(row)[left*j.Channels:right*j.Channels], level)
	}
}

func fill(pixels []uint8, level uint8) {
	for i := range pixels {
		pixels[i] = level
	}
}

// sized makes a reusable buffer n long and returns it. Its contents are undefined.
func sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n)
	}
	return (*buffer)[:n]
}

// product multiplies and rounds. Without the conversion arm64 would fuse the multiplication with a
// following addition, and pages would differ between machines.
func product(a, b float64) float64 { return float64(a * b) }

func lerp(from, to, share float64) float64 { return from + product(to-from, share) }

// portable drops the last bits of a function such as math.Pow, which depend on the machine.
func portable(x float64) float64 { return float64(float32(x)) }

// level rounds and clamps to a byte.
func level(x float64) uint8 { return uint8(math.Round(min(max(x, 0), page.White))) }

// compounded returns the share that is lost by losing a share strength times over.
func (j *job) compounded(share float64) float64 { return 1 - portable(math.Pow(1-share, j.strength)) }
