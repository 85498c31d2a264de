package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/chance"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
)

// ErrNotFinite is the error of a step whose loss or gradient is infinite or not a number.
var ErrNotFinite = errors.New("the loss or its gradient is not finite")

// Objective is a network and what it is asked to compute.
type Objective interface {
	Layout() *model.Layout
	// Compute returns f32 results, each with one row for each sample of the batch. Where the
	// objective can be learnt, the first is the loss.
	Compute(p *model.Pass, batch []*model.Node) []*model.Node
}

// State is what the optimiser needs to go on: flat vectors, and the number of steps taken.
type State struct {
	Weights, First, Second []float32 // the moments are nil before the first step, and cover the weights that move
	Step                   int64
}

// Learner trains one network.
type Learner struct {
	device                 *device.Device
	settings               Settings
	seed                   uint64
	step                   int64
	weights, first, second device.Array

	wholeStep, zeros, accumulate, update *device.Program
}

// New copies the state to the device.
func New(d *device.Device, objective Objective, settings Settings, seed uint64, state State) (*Learner, error) {
	layout := objective.Layout()
	l := &Learner{device: d, settings: settings, seed: seed, step: state.Step}
	for array, values := range map[*device.Array][]float32{
		&l.weights: state.Weights, &l.first: state.First, &l.second: state.Second,
	} {
		if values == nil {
			values = make([]float32, layout.Moving())
		}
		var err error
		*array, err = d.Copy(device.NewHost(values, len(values)))
		if err != nil {
			return nil, err
		}
	}
	gradient := func(weights, controls *model.Node, batch []*model.Node) (gradient, loss *model.Node) {
		pass := model.NewPass(layout, weights, d.DType, noiseOf(controls))
		loss = graph.ReduceAllMean(objective.Compute(pass, batch)[0])
		return pass.Gradient(loss), loss
	}
	update := func(state []*model.Node, controls, gradient, loss *model.Node) []*model.Node {
		return settings.adamW(layout, state, controls, gradient, loss)
	}
	l.zeros = d.Program("empty sums", func(in []*model.Node) []*model.Node {
		return []*model.Node{graph.ZerosLike(moving(layout, in[0])), graph.ScalarZero(in[0].Graph(), in[0].DType())}
	})
	l.accumulate = d.Program("gradient", func(in []*model.Node) []*model.Node {
		g, loss := gradient(in[0], in[1], in[4:])
		return []*model.Node{graph.Add(in[2], g), graph.Add(in[3], loss)}
	})
	l.update = d.Program("update", func(in []*model.Node) []*model.Node {
		return update(in[:3], in[3], in[4], in[5])
	})
	// A GPU stands idle for about 2 ms between programs, so a step of one part is a single program.
	l.wholeStep = d.Program("gradient and update", func(in []*model.Node) []*model.Node {
		g, loss := gradient(in[0], in[3], in[4:])
		return update(in[:3], in[3], g, loss)
	})
	return l, nil
}

// Weights returns the current weights, which stay valid until the next step.
func (l *Learner) Weights() device.Array { return l.weights }

// State copies the state back from the device.
func (l *Learner) State() (State, error) {
	weights, err1 := device.Read[float32](l.weights)
	first, err2 := device.Read[float32](l.first)
	second, err3 := device.Read[float32](l.second)
	return State{weights, first, second, l.step}, errors.Join(err1, err2, err3)
}

// Result describes one step.
type Result struct{ Loss, GradientNorm, Rate float64 }

// Step learns from one batch, given as micro-batches of equal size. On an error the state is as before.
func (l *Learner) Step(parts [][]device.Array) (Result, error) {
	program, rest := l.wholeStep, parts[0]
	if len(parts) > 1 {
		sums, err := l.sumGradients(parts)
		if err != nil {
			return Result{}, err
		}
		defer device.Free(sums...)
		program, rest = l.update, sums
	}
	out, err := l.run(program, []device.Array{l.weights, l.first, l.second}, 0, len(parts), rest)
	if err != nil {
		return Result{}, err
	}
	defer device.Free(out[3])
	figures, err := device.Read[float32](out[3])
	if err == nil && !Finite(figures) {
		err = ErrNotFinite
	}
	if err != nil {
		device.Free(out[:3]...)
		return Result{}, err
	}
	device.Free(l.weights, l.first, l.second)
	l.weights, l.first, l.second = out[0], out[1], out[2]
	l.step++
	return Result{Loss: float64(figures[0]), GradientNorm: float64(figures[1]), Rate: l.settings.rateAt(l.step)}, nil
}

// Finite reports whether all values are real numbers.
func Finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
}

// sumGradients returns each replica's sums of gradient and loss over the micro-batches.
func (l *Learner) sumGradients(parts [][]device.Array) ([]device.Array, error) {
	sums, err := l.zeros.Run(l.weights)
	for i := 0; i < len(parts) && err == nil; i++ {
		before := sums
		sums, err = l.run(l.accumulate, []device.Array{l.weights}, i, len(parts), slices.Concat(before, parts[i]))
		device.Free(before...)
	}
	return sums, err
}

// run calls a program on the state, the controls for one part of the coming step, and the rest.
func (l *Learner) run(program *device.Program, state []device.Array, part, parts int, rest []device.Array) ([]device.Array, error) {
	noise := chance.Stream(l.seed, l.step, fmt.Sprint("dropout ", part))
	controls, err := l.device.Shard(l.settings.controls(l.step+1, parts, l.device.Replicas, noise))
	if err != nil {
		return nil, err
	}
	defer device.Free(controls...)
	return program.Run(slices.Concat(state, controls, rest)...)
}
