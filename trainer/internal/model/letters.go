package model

import (
	"fmt"
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"

	"foxing/internal/reading"
)

// LetterNetwork names the letters along a row of text lines. Two layers look at strokes, with the
// same weights at every height. Then blocks of convolutions along the row take in a few letters on
// either side. All are products of matrices, which is what both CPUs and GPUs are fast at.
type LetterNetwork struct {
	layout           *Layout
	patches, strokes linear
	columns          linear
	blocks           []letterBlock
	classes          linear
	epsilon          float64
}

type letterBlock struct {
	mix, back linear
	reach     int // frames to the neighbours that it looks at
}

// taps is a frame and its two neighbours.
const taps = 3

// NewLetterNetwork declares the tensors of a reader.
func NewLetterNetwork(c Config) *LetterNetwork {
	l := &Layout{}
	l.begin(Body)
	const patchValues = reading.PatchSide * reading.PatchSide
	rectified := func(name string, in, out int) linear {
		return newMatrix(l, name, in, out, normal(math.Sqrt(2/float64(in))))
	}
	n := &LetterNetwork{layout: l, epsilon: c.NormEpsilon, patches: rectified("patches", patchValues, c.PatchFeatures)}
	n.strokes = rectified("strokes", taps*reading.GroupPatches*c.PatchFeatures, c.StrokeFeatures)
	n.columns = newMatrix(l, "columns", reading.Groups*c.StrokeFeatures, c.Width, xavier(reading.Groups*c.StrokeFeatures, c.Width))
	reaches := [...]int{1, 2, 1, 4, 2, 6}
	for i := range c.Layers {
		name := fmt.Sprint("blocks.", i)
		back := newMatrix(l, name+".back", c.Inner, c.Width, normal(0.25/math.Sqrt(float64(c.Inner))))
		n.blocks = append(n.blocks, letterBlock{rectified(name+".mix", taps*c.Width, c.Inner), back, reaches[i%len(reaches)]})
	}
	n.classes = newLetterClasses(l, "classes", c.Width, c.Alphabet)
	l.seal()
	return n
}

// Layout returns the network's tensors.
func (n *LetterNetwork) Layout() *Layout { return n.layout }

// Scores maps patches, uint8 [row, frame, value], to logits [row × frame, class].
func (n *LetterNetwork) Scores(p *Pass, patches *Node) *Node {
	batch, frames := size(patches, 0), size(patches, 1)
	// Paper is not at 0, so the first layer needs no bias to tell it from ink.
	const middleInk, inkSpread = 64, 96
	x := graph.Reshape(graph.ConvertDType(patches, p.dtype), -1, reading.PatchSide*reading.PatchSide)
	x = graph.MulScalar(graph.AddScalar(x, -middleInk), 1.0/inkSpread)
	x = n.patches.rectify(p, x) // [row × frame × group × patch, feature]

	x = withNeighbours(graph.Reshape(x, batch, frames*reading.Groups, -1), reading.Groups)
	x = n.strokes.rectify(p, x) // [row × frame × group, feature]

	x = n.columns.apply(p, graph.Reshape(x, batch*frames, -1)) // [row × frame, width]
	bare := norm{epsilon: n.epsilon, centred: true}
	for _, block := range n.blocks {
		around := withNeighbours(unrows(bare.standardise(x), batch), block.reach)
		x = graph.Add(x, block.back.apply(p, block.mix.rectify(p, around)))
	}
	return n.classes.apply(p, bare.standardise(x))
}

// rectify is a layer without a bias, and ReLU.
func (m linear) rectify(p *Pass, x *Node) *Node {
	if x.DType() != dtypes.Float32 {
		return activation.Relu(m.apply(p, x))
	}
	return nn.Dense(x, p.master(m.weight), nil, compute.DenseLayoutOutputsInput, activation.TypeRelu)
}

// withNeighbours turns x [batch, position, width] into [batch × position, 3 × width], in which each
// position lies between those that are reach before and after it.
func withNeighbours(x *Node, reach int) *Node {
	width := size(x, 2)
	y := rows(graph.Concatenate([]*Node{shifted(x, reach), x, shifted(x, -reach)}, 2))
	return withGradient(y, []*Node{x}, func(dy *Node) []*Node {
		tap := func(i int) *Node {
			return graph.SliceAxis(unrows(dy, size(x, 0)), 2, graph.AxisRange(i*width, (i+1)*width))
		}
		return []*Node{graph.Add(graph.Add(shifted(tap(0), -reach), tap(1)), shifted(tap(2), reach))}
	})
}

// shifted moves x [batch, position, width] so many positions on, or back, and fills in zeros.
func shifted(x *Node, by int) *Node {
	positions := size(x, 1)
	kept := graph.SliceAxis(x, 1, graph.AxisRange(max(-by, 0), positions-max(by, 0)))
	zeros := graph.ZerosLike(head(x, max(by, -by)))
	if by > 0 {
		return graph.Concatenate([]*Node{zeros, kept}, 1)
	}
	return graph.Concatenate([]*Node{kept, zeros}, 1)
}

// LetterLoss returns, for each row, minus the logarithm of the chance that its frames say what
// [reading.Targets] ask for. Classes and windows are int32 [row, frame].
//
// That chance is the one of all frames being blank, times, for each letter, the odds against that
// of all the ways of naming it within its window.
func LetterLoss(scores, classes, windows *Node) *Node {
	g, batch := scores.Graph(), size(classes, 0)
	blank := CrossEntropy(scores, graph.ZerosLike(classes))
	frame := graph.Iota(g, graph.Reshape(classes, -1, 1).Shape(), 0)
	score := func(class *Node) *Node {
		return CastF32(graph.Gather(scores, graph.Concatenate([]*Node{frame, graph.Reshape(class, -1, 1)}, 1)))
	}
	odds := graph.Reshape(graph.Sub(score(classes), score(graph.ZerosLike(classes))), batch, -1, 1)
	first, second, third := odds, shifted(odds, -1), shifted(odds, -2)
	ways := graph.Concatenate([]*Node{
		graph.ZerosLike(odds), first, second, graph.Add(first, second),
		third, graph.Add(second, third), graph.Add(graph.Add(first, second), third),
	}, 2)
	const no = -1e9
	ways = graph.Add(ways, lookUp(graph.Const(g, [][]float32{ // by the length of the window that starts here
		{0, no, no, no, no, no, no},
		{no, 0, no, no, no, no, no},
		{no, 0, 0, 0, no, no, no},
		{no, 0, 0, 0, 0, 0, 0},
	}), windows))
	best := graph.StopGradient(graph.ReduceAndKeep(ways, graph.ReduceMax, 2))
	named := graph.Add(graph.Log(graph.ReduceSum(graph.Exp(graph.Sub(ways, best)), 2)), graph.Reshape(best, batch, -1))
	return graph.ReduceSum(graph.Sub(blank, named), 1)
}
