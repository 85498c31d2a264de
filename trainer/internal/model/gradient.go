package model

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
)

// fuses reports whether the backend has a kernel of its own for an operation.
func fuses(x *Node, op compute.OpType) bool {
	return x.Graph().Backend().Capabilities().Operations[op]
}

// passByPass reports whether the backend is the Go one, which makes a pass over memory for each operation.
func passByPass(x *Node) bool { return fuses(x, compute.OpTypeFusedSoftmax) }

// stored makes a backward pass read x as it is in memory. XLA would otherwise share what it
// derived from x with the forward pass, and keep that too, in f32.
func stored(x *Node) *Node {
	if passByPass(x) {
		return x // the Go backend keeps every result anyway, and gains by sharing
	}
	return graph.OptimizationBarrier(x)
}

// withGradient returns y with a hand-derived gradient: backward maps the gradient of y to those
// of the inputs.
//
// GoMLX takes custom gradients only on identities. So each input passes through one, and is tied
// to y by a branch that is never taken. The reverse sweep meets y first, and the inputs after it.
func withGradient(y *Node, inputs []*Node, backward func(dy *Node) []*Node) *Node {
	var gradients []*Node
	g := y.Graph()
	tie := graph.ScalarZero(g, y.DType())
	for i, input := range inputs {
		hooked := graph.IdentityWithCustomGradient(input, func(_, _ *Node) *Node { return gradients[i] })
		first := graph.Reshape(graph.Slice(hooked, graph.AxisElem(0).Spacer()))
		tie = graph.Add(tie, graph.ConvertDType(first, y.DType()))
	}
	tied := graph.Where(graph.Const(g, true), graph.StopGradient(y), tie)
	return graph.IdentityWithCustomGradient(tied, func(_, dy *Node) *Node {
		gradients = backward(dy)
		return dy
	})
}
