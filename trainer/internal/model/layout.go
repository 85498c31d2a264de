package model

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"foxing/internal/chance"
)

// Role says what the optimiser does with a tensor.
type Role int

// The roles, in the order in which their tensors lie in the flat vector.
const (
	Decayed   Role = iota // matrices
	Undecayed             // biases, norms, special tokens and positions
	Frozen
)

// Part is a group of tensors that a checkpoint has all or none of.
type Part string

// The parts. A network can start from a checkpoint that lacks any but the body.
const (
	Body          Part = "encoder"
	TaskHead      Part = "head"
	pooler        Part = "pooler"
	embeddingNorm Part = "embedding norm"
	imageDecoder  Part = "decoder of patches"
	textDecoder   Part = "decoder of text"
	letterLayers  Part = "head for letters"
	patchLayers   Part = "layers for patches"
)

// Row divides the length of every flat vector, so that a sum over one can be taken row by row,
// which keeps its rounding error small.
const Row = 1024

// Tensor is one named part of the flat vector.
type Tensor struct {
	Name   string
	Shape  []int
	Role   Role
	Part   Part
	offset int
	start  initialiser
	refit  func(values []float32, shape []int) []float32
}

// Size returns the number of values in the tensor.
func (t *Tensor) Size() int {
	size := 1
	for _, n := range t.Shape {
		size *= n
	}
	return size
}

// In returns the tensor's part of a flat vector.
func (t *Tensor) In(flat []float32) []float32 { return flat[t.offset : t.offset+t.Size()] }

// Within reports whether a flat vector reaches as far as the tensor.
func (t *Tensor) Within(flat []float32) bool { return t.offset+t.Size() <= len(flat) }

// Refit adapts stored values of another shape to the tensor, or returns nil if it cannot.
func (t *Tensor) Refit(values []float32, shape []int) []float32 {
	if t.refit == nil {
		return nil
	}
	return t.refit(values, shape)
}

// Layout lists a network's tensors.
type Layout struct {
	Tensors      []*Tensor
	Size         int // of the flat vector, padding included
	part         Part
	mostlyFrozen bool
}

// Count returns the number of values that have one of the roles.
func (l *Layout) Count(roles ...Role) int {
	count := 0
	for _, t := range l.Tensors {
		if slices.Contains(roles, t.Role) {
			count += t.Size()
		}
	}
	return count
}

// Moving returns the length of the start of the flat vector that an optimiser need work on. A few
// frozen values are cheaper to carry along than to cut off.
func (l *Layout) Moving() int {
	if l.mostlyFrozen {
		return (l.Count(Decayed, Undecayed)/Row + 1) * Row
	}
	return l.Size
}

// Initial returns the weights that training starts from.
func (l *Layout) Initial(seed uint64) []float32 {
	flat := make([]float32, l.Size)
	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range l.Tensors {
		drawing.Go(func() error {
			t.Reset(flat, seed)
			return nil
		})
	}
	_ = drawing.Wait() // nothing fails
	return flat
}

// Reset gives the tensor its starting values, which depend only on its name, its shape and the seed.
func (t *Tensor) Reset(flat []float32, seed uint64) {
	t.start(t.In(flat), chance.Stream(seed, 0, t.Name))
}

// begin starts the part that the next tensors belong to.
func (l *Layout) begin(part Part) { l.part = part }

func (l *Layout) add(name string, role Role, start initialiser, shape ...int) *Tensor {
	t := &Tensor{Name: name, Shape: shape, Role: role, Part: l.part, start: start}
	l.Tensors = append(l.Tensors, t)
	return t
}

// seal places the tensors once all are declared.
func (l *Layout) seal() {
	slices.SortStableFunc(l.Tensors, func(a, b *Tensor) int { return cmp.Compare(a.Role, b.Role) })
	offset := 0
	for _, t := range l.Tensors {
		t.offset = offset
		offset += t.Size()
	}
	l.Size = (offset/Row + 1) * Row
}

type initialiser func(values []float32, r *rand.Rand)

func constant(value float32) initialiser {
	return func(values []float32, _ *rand.Rand) {
		for i := range values {
			values[i] = value
		}
	}
}

func normal(deviation float64) initialiser {
	return func(values []float32, r *rand.Rand) {
		for i := range values {
			values[i] = float32(deviation * r.NormFloat64())
		}
	}
}

// xavier keeps the variance of activations and gradients level, as MAE's matrices start.
func xavier(in, out int) initialiser {
	limit := math.Sqrt(6 / float64(in+out))
	return func(values []float32, r *rand.Rand) {
		for i := range values {
			values[i] = float32(chance.Uniform(r, -limit, limit))
		}
	}
}
