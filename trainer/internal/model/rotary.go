package model

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// Rotary gives the frequencies of rotary positions.
type Rotary struct {
	Theta float64 `json:"rope_theta"          yaml:"rope_theta"`
	Type  string  `json:"rope_type,omitempty" yaml:"-"`
	// Checkpoints for long contexts slow all frequencies ("linear") or the low ones ("llama3").
	Factor        float64 `json:"factor,omitempty"                           yaml:"-"`
	LowFactor     float64 `json:"low_freq_factor,omitempty"                  yaml:"-"`
	HighFactor    float64 `json:"high_freq_factor,omitempty"                 yaml:"-"`
	TrainedLength int     `json:"original_max_position_embeddings,omitempty" yaml:"-"`
	OlderType     string  `json:"type,omitempty"                             yaml:"-"`
}

func (r Rotary) kind() string { return cmp.Or(r.Type, r.OlderType, "default") }

func (r Rotary) check() error {
	switch kind := r.kind(); {
	case !(r.Theta > 0):
		return fmt.Errorf("rope_theta is %g; it must be above 0", r.Theta)
	case kind == "default" || kind == "dynamic": // the same, within [Config.CheckPositions]
	case kind != "linear" && kind != "llama3" || !(r.Factor > 0):
		return fmt.Errorf("rope_type is %q with factor %g; the trainer knows default, dynamic, linear and llama3", kind, r.Factor)
	}
	return nil
}

func (r Rotary) frequency(pair, headSize int) float64 {
	frequency := math.Pow(r.Theta, -2*float64(pair)/float64(headSize))
	switch r.kind() {
	case "linear":
		return frequency / r.Factor
	case "llama3":
		turns := float64(r.TrainedLength) * frequency / (2 * math.Pi)
		kept := min(max((turns-r.LowFactor)/(r.HighFactor-r.LowFactor), 0), 1)
		return frequency * (kept + (1-kept)/r.Factor)
	}
	return frequency
}

// rotation returns what turns [batch, place, head, value] by positions, int32 [batch, place].
func (r Rotary) rotation(positions *Node, headSize int) func(*Node) *Node {
	frequencies := make([]float32, headSize/2)
	for pair := range frequencies {
		frequencies[pair] = float32(r.frequency(pair, headSize))
	}
	angles := graph.Mul(graph.InsertAxes(CastF32(positions), -1), graph.ExpandLeftToRank(graph.Const(positions.Graph(), frequencies), 3))
	cos, sin := stored(graph.Cos(angles)), stored(graph.Sin(angles)) // once, not in every layer
	turn := func(x, sin *Node) *Node { return nn.RoPE(x, cos, sin, nn.RoPEConfig{SeqAxis: 1}) }
	return func(x *Node) *Node {
		return withGradient(turn(x, sin), []*Node{x}, func(dy *Node) []*Node { return []*Node{turn(dy, graph.Neg(sin))} })
	}
}
