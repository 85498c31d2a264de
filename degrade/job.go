package degrade

import (
	"math/rand/v2"

	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/internal/settings"
	"foxing/page"
)

type (
	ints  = settings.Range[int]
	reals = settings.Range[float64]
)

func span[T int | float64](low, high T) settings.Range[T] {
	return settings.Range[T]{Low: low, High: high}
}

// job is what an effect works with: the page, the step's random stream and reusable memory.
type job struct {
	*page.Page
	random *rand.Rand
	colour bool // whether a grey page may become RGB
	record *page.Effect

	spare   page.Image
	line    []uint8
	places  []int
	cells   []uint8
	weights []float32
	stencil pixel.Stencil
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
