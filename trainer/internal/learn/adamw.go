package learn

import (
	"math"
	"math/rand/v2"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
)

const (
	adamEpsilon = 1e-8 // the papers' and PyTorch's
	clipEpsilon = 1e-6 // as in torch.nn.utils.clip_grad_norm_
)

// The numbers that change from step to step reach each replica as one vector of controls.
const (
	meanShare       = iota // turns a sum over micro-batches and replicas into a mean
	stepSize               // learning rate over the first moment's bias correction
	inverseRootBias        // corrects the second moment
	decayShare             // learning rate times weight decay
	plainRate              // for Muon
	noiseHigh              // the seed of dropout, in halves that f32 holds exactly
	noiseLow
)

const halfWord = 1 << 16

func (s Settings) controls(step int64, parts, replicas int, noise *rand.Rand) device.Host {
	rate := s.rateAt(step)
	var values []float32
	for range replicas {
		values = append(values, []float32{
			meanShare:       1 / float32(parts*replicas),
			stepSize:        float32(rate / (1 - math.Pow(s.Beta1, float64(step)))),
			inverseRootBias: float32(1 / math.Sqrt(1-math.Pow(s.Beta2, float64(step)))),
			decayShare:      float32(rate * s.WeightDecay),
			plainRate:       float32(rate),
			noiseHigh:       float32(noise.IntN(halfWord)),
			noiseLow:        float32(noise.IntN(halfWord)),
		}...)
	}
	return device.NewHost(values, len(values))
}

func control(controls *model.Node, which int) *model.Node {
	return graph.Reshape(graph.Slice(controls, graph.AxisElem(which)))
}

func noiseOf(controls *model.Node) *model.Node {
	half := func(which int) *model.Node { return graph.ConvertDType(control(controls, which), dtypes.Uint32) }
	return graph.Add(graph.MulScalar(half(noiseHigh), halfWord), half(noiseLow))
}

// adamW is torch.optim.AdamW after clipping, over flat vectors whose first values decay. From the
// state (weights and two moments) and one replica's sums of gradient and loss it returns the new
// state, then the mean loss and the gradient's norm as one vector.
func (s Settings) adamW(layout *model.Layout, state []*model.Node, controls, gradient, loss *model.Node) []*model.Node {
	weights, first, second := moving(layout, state[0]), state[1], state[2]
	gradient, loss = device.SumOverReplicas(gradient), device.SumOverReplicas(loss)
	if gradient.Graph().Backend().Capabilities().Operations[compute.OpTypeOptimizationBarrier] {
		gradient = graph.OptimizationBarrier(gradient) // or XLA puts it together once for each use
	}
	scalar := func(which int) *model.Node { return control(controls, which) }
	g := weights.Graph()

	squares := graph.ReduceSum(graph.Reshape(graph.Square(gradient), -1, model.Row), 1)
	scale := scalar(meanShare)
	norm := graph.Mul(graph.Sqrt(graph.ReduceAllSum(squares)), scale)
	if s.Clip > 0 {
		room := graph.MulScalar(graph.Reciprocal(graph.AddScalar(norm, clipEpsilon)), s.Clip)
		scale = graph.Mul(scale, graph.MinScalar(room, 1))
	}
	gradient = graph.Mul(gradient, scale)

	blend := func(old, fresh *model.Node, beta float64) *model.Node {
		return graph.Add(graph.MulScalar(old, beta), graph.MulScalar(fresh, 1-beta))
	}
	first, second = blend(first, gradient, s.Beta1), blend(second, graph.Square(gradient), s.Beta2)
	spread := graph.AddScalar(graph.Mul(graph.Sqrt(second), scalar(inverseRootBias)), adamEpsilon)
	change := graph.Mul(graph.Div(first, spread), scalar(stepSize))

	decayed := layout.Count(model.Decayed)
	if s.Optimiser == "muon" {
		matrices := graph.Mul(orthogonalSteps(layout, blend(first, gradient, s.Beta1)), scalar(plainRate)) // Nesterov's momentum
		change = graph.Concatenate([]*model.Node{matrices, graph.Slice(change, graph.AxisRangeToEnd(decayed))}, 0)
	}

	place := graph.Iota(g, shapes.Make(dtypes.Uint32, weights.Shape().Size()), 0)
	decay := graph.Where(graph.LessThan(place, graph.Const(g, uint32(decayed))),
		graph.Mul(weights, scalar(decayShare)), graph.ScalarZero(g, dtypes.Float32))
	figures := graph.Stack([]*model.Node{graph.Mul(loss, scalar(meanShare)), norm}, 0)
	weights = graph.Sub(weights, graph.Add(change, decay))
	if layout.Moving() < layout.Size {
		weights = graph.Concatenate([]*model.Node{weights, graph.Slice(state[0], graph.AxisRangeToEnd(layout.Moving()))}, 0)
	}
	return []*model.Node{weights, first, second, figures}
}

// moving returns the part of the weights that has gradients and moments.
func moving(layout *model.Layout, weights *model.Node) *model.Node {
	if layout.Moving() == layout.Size {
		return weights
	}
	return graph.Slice(weights, graph.AxisRangeFromStart(layout.Moving()))
}
