package model

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// norm normalises rows, in f32 whatever the type of the activations. Centred it is LayerNorm,
// and otherwise RMSNorm, which leaves the mean in. The zero value does nothing.
type norm struct {
	gain, bias *Tensor
	epsilon    float64
	centred    bool
}

func newRMSNorm(l *Layout, name string, width int, epsilon float64) norm {
	return norm{gain: l.add(name+".weight", Undecayed, constant(1), width), epsilon: epsilon}
}

func newLayerNorm(l *Layout, name string, width int, epsilon float64) norm {
	m := newRMSNorm(l, name, width, epsilon)
	m.bias, m.centred = l.add(name+".bias", Undecayed, constant(0), width), true
	return m
}

func (m norm) apply(p *Pass, x *Node) *Node {
	if m.gain == nil {
		return x
	}
	gain := p.master(m.gain)
	if m.bias == nil {
		return p.cast(nn.RMSNorm(CastF32(x), gain, []int{1}, m.epsilon, 0, dtypes.Float32))
	}
	if !p.Training() {
		return p.cast(nn.LayerNorm(CastF32(x), []int{1}, m.epsilon, gain, p.master(m.bias), nil))
	}
	return p.cast(graph.Add(graph.Mul(m.bare(CastF32(x)), asRow(gain)), asRow(p.master(m.bias))))
}

// bare is LayerNorm without gain and bias. The Go backend would add up their gradients in the order
// in which its threads finish, and no two runs would be the same.
func (m norm) bare(x *Node) *Node { return nn.LayerNorm(x, []int{1}, m.epsilon, nil, nil, nil) }

// into normalises x and sends it through each of several linear layers. The gain and bias are
// folded into their weights, so that the gradients of the two come from the small matrices and not
// from a pass over the activations.
func (m norm) into(p *Pass, x *Node, layers ...linear) []*Node {
	results := make([]*Node, len(layers))
	if m.gain == nil || !p.Training() && fuses(x, compute.OpTypeFusedLayerNorm) { // with nothing to learn, folding only costs
		x = m.apply(p, x)
		for i, layer := range layers {
			results[i] = layer.apply(p, x)
		}
		return results
	}
	x = m.standardise(x)
	for i, layer := range layers {
		weight, bias := p.master(layer.weight), p.master(layer.bias)
		if m.bias != nil && !layer.anyShift {
			shift := graph.ReduceSum(graph.Mul(weight, asRow(p.master(m.bias))), 1)
			if bias != nil {
				shift = graph.Add(shift, bias)
			}
			bias = shift
		}
		results[i] = p.dense(x, graph.Mul(weight, asRow(p.master(m.gain))), bias)
	}
	return results
}

// standardise is the norm without gain and bias. The gradient needs only the result, which the next
// layer keeps anyway.
func (m norm) standardise(x *Node) *Node {
	if m.centred && fuses(x, compute.OpTypeFusedLayerNormVJP) {
		return m.bare(x)
	}
	centred, variance := CastF32(x), rowMean(graph.Square(CastF32(x)))
	if m.centred {
		mean := rowMean(centred)
		centred, variance = graph.Sub(centred, mean), graph.MaxScalar(graph.Sub(variance, graph.Square(mean)), 0)
	}
	scale := graph.Rsqrt(graph.AddScalar(variance, m.epsilon))
	z := graph.ConvertDType(graph.Mul(centred, scale), x.DType())
	return withGradient(z, []*Node{x}, func(dz *Node) []*Node {
		z, dz := CastF32(stored(z)), CastF32(dz)
		dx := dz
		if m.centred {
			dx = graph.Sub(dz, rowMean(dz))
		}
		dx = graph.Sub(dx, graph.Mul(z, rowMean(graph.Mul(dz, z))))
		return []*Node{graph.ConvertDType(graph.Mul(dx, scale), x.DType())}
	})
}
