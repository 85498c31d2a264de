package synth

import (
	"go.yaml.in/yaml/v3"

	"foxing/internal/settings"
)

// Range is an interval to draw from, both ends included.
type Range[T int | float64] struct{ Low, High T }

// UnmarshalYAML reads [low, high], or one number for both.
func (r *Range[T]) UnmarshalYAML(node *yaml.Node) error {
	return (*settings.Range[T])(r).UnmarshalYAML(node)
}
