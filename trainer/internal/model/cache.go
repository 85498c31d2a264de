package model

import "github.com/gomlx/gomlx/core/graph"

// Cache carries each layer's keys and values, [1, place, head, value], from one pass to the next.
type Cache struct {
	Capacity int     // places
	Before   []*Node // nil in the first pass, which reads the prompt
	Used     *Node   // int32 [1]: the places that Before fills
	After    []*Node
}

// extend adds the next layer's new keys or values, and returns those to attend to.
func (c *Cache) extend(fresh *Node) *Node {
	zero := graph.ScalarZero(fresh.Graph(), fresh.DType())
	if c.Before == nil {
		c.After = append(c.After, graph.Pad(fresh, zero, graph.PadAxis{}, graph.PadAxis{End: c.Capacity - size(fresh, 1)}))
		return fresh
	}
	place := graph.Reshape(c.Used)
	origin := graph.ZerosLike(place)
	all := graph.DynamicUpdateSlice(c.Before[len(c.After)], fresh, []*Node{origin, place, origin, origin})
	c.After = append(c.After, all)
	return all
}
