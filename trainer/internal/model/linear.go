package model

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// linear is a matrix [out, in] and a bias, which may be nil.
type linear struct {
	weight, bias *Tensor
	anyShift     bool // adding the same vector to every row of the result changes nothing
}

func newMatrix(l *Layout, name string, in, out int, start initialiser) linear {
	return linear{weight: l.add(name+".weight", Decayed, start, out, in)}
}

func newLinear(l *Layout, name string, in, out int) linear {
	m := newMatrix(l, name, in, out, xavier(in, out))
	m.bias = l.add(name+".bias", Undecayed, constant(0), out)
	return m
}

func (m linear) apply(p *Pass, x *Node) *Node {
	return p.dense(x, p.master(m.weight), p.master(m.bias))
}

// dense maps x [row, in] to [row, out] through a weight and a bias (or nil) in f32.
func (p *Pass) dense(x, weight, bias *Node) *Node {
	switch {
	case x.DType() != dtypes.Float32:
		return narrowDense(x, weight, bias)
	case p.Training() && bias != nil:
		// Given the bias, the Go backend would add up its gradient in the order in which threads finish.
		return graph.Add(p.dense(x, weight, nil), asRow(bias))
	}
	return nn.Dense(x, weight, bias, compute.DenseLayoutOutputsInput)
}

// narrowDense is dense in bf16. GoMLX would run the backward products in f32, which makes a step
// five times as slow.
func narrowDense(x, weight, bias *Node) *Node {
	dtype := x.DType()
	product := func(a *Node, axisA int, b *Node, axisB int, result dtypes.DType) *Node {
		// Tensor cores add up in f32 whatever is asked for here.
		return graph.Dot(a, b).WithAccumulatorDType(dtype).WithOutputDType(result).
			General([]int{axisA}, nil, []int{axisB}, nil)
	}
	narrow := graph.ConvertDType(weight, dtype)
	y, inputs := product(x, 1, narrow, 1, dtype), []*Node{x, weight}
	if bias != nil {
		y, inputs = graph.Add(y, asRow(graph.ConvertDType(bias, dtype))), append(inputs, bias)
	}
	return withGradient(y, inputs, func(dy *Node) []*Node {
		return []*Node{product(dy, 1, narrow, 0, dtype), product(dy, 0, x, 0, dtypes.Float32), graph.ReduceSum(CastF32(dy), 0)}
	})
}
