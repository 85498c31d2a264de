package model

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// layerNorm normalises rows, in f32 whatever the type of the activations.
type layerNorm struct {
	gain, bias *Tensor
	epsilon    float64
}

func newLayerNorm(l *Layout, name string, width int, epsilon float64) layerNorm {
	return layerNorm{
		gain:    l.add(name+".weight", Undecayed, constant(1), width),
		bias:    l.add(name+".bias", Undecayed, constant(0), width),
		epsilon: epsilon,
	}
}

func (m layerNorm) apply(p *Pass, x *Node) *Node {
	return p.narrow(nn.LayerNorm(widen(x), []int{1}, m.epsilon, p.master(m.gain), p.master(m.bias), nil))
}

// into normalises x and sends it through each of several linear layers. Where the backend has no
// kernel for the norm, its gain and bias are folded into their weights, so that the gradients of
// the two come from the small matrices and not from a pass over the activations.
func (m layerNorm) into(p *Pass, x *Node, layers ...linear) []*Node {
	results := make([]*Node, len(layers))
	if fuses(x, compute.OpTypeFusedLayerNormVJP) {
		x = m.apply(p, x)
		for i, layer := range layers {
			results[i] = layer.apply(p, x)
		}
		return results
	}
	x = standardise(x, m.epsilon)
	for i, layer := range layers {
		weight, bias := p.master(layer.weight), p.master(layer.bias)
		if bias != nil {
			bias = graph.Add(bias, graph.ReduceSum(graph.Mul(weight, asRow(p.master(m.bias))), 1))
		}
		results[i] = dense(x, graph.Mul(weight, asRow(p.master(m.gain))), bias)
	}
	return results
}

// standardise gives each row a mean of 0 and a variance of 1. The gradient needs only the result,
// which the next layer keeps anyway.
func standardise(x *Node, epsilon float64) *Node {
	mean := rowMean(widen(x))
	variance := graph.MaxScalar(graph.Sub(rowMean(graph.Square(widen(x))), graph.Square(mean)), 0)
	scale := graph.Rsqrt(graph.AddScalar(variance, epsilon))
	z := graph.ConvertDType(graph.Mul(graph.Sub(widen(x), mean), scale), x.DType())
	return withGradient(z, []*Node{x}, func(dz *Node) []*Node {
		z, dz := widen(stored(z)), widen(dz)
		dx := graph.Sub(graph.Sub(dz, rowMean(dz)), graph.Mul(z, rowMean(graph.Mul(dz, z))))
		return []*Node{graph.ConvertDType(graph.Mul(dx, scale), x.DType())}
	})
}

func rowMean(x *Node) *Node { return graph.ReduceAndKeep(x, graph.ReduceMean, -1) }
