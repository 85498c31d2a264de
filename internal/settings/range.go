package settings

import (
	"fmt"
	"reflect"

	"go.yaml.in/yaml/v3"
)

// Range is an interval to draw from. A file gives it as [low, high], or as one number for both.
type Range[T int | float64] struct{ Low, High T }

// UnmarshalYAML reads either form.
func (r *Range[T]) UnmarshalYAML(node *yaml.Node) error {
	ends := []*yaml.Node{node, node}
	if node.Kind == yaml.SequenceNode {
		ends = node.Content
	}
	if len(ends) != 2 {
		return fmt.Errorf("expected [low, high] or one number, found a list of %d", len(ends))
	}
	for i, end := range []*T{&r.Low, &r.High} {
		if err := fillScalar(ends[i], reflect.ValueOf(end).Elem()); err != nil {
			return err
		}
	}
	if r.Low > r.High {
		return fmt.Errorf("the low end comes first: write [%v, %v]", r.High, r.Low)
	}
	return nil
}
