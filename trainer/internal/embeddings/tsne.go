package embeddings

import (
	"context"

	"foxing/internal/chance"
)

// The settings of van der Maaten and Hinton's paper, as scikit-learn has them.
const (
	iterations        = 750
	earlyIterations   = 250
	earlyExaggeration = 12
	// opening is the most that a group of points may span, over its distance, and still repel as one.
	opening = 0.5
)

// Point is a place in the plane.
type Point [2]float64

// TSNE places vectors in the plane so that neighbours by cosine stay neighbours, by Barnes and Hut's method.
func TSNE(ctx context.Context, vectors [][]float32, seed uint64) ([]Point, error) {
	links, err := affinities(ctx, vectors)
	if err != nil {
		return nil, err
	}
	n := len(vectors)
	points, velocity, gains := make([]Point, n), make([]Point, n), make([]Point, n)
	r := chance.Stream(seed, 0, "map")
	for i := range points {
		points[i], gains[i] = Point{1e-4 * r.NormFloat64(), 1e-4 * r.NormFloat64()}, Point{1, 1}
	}
	rate := max(float64(n)/earlyExaggeration, 200)
	for iteration := 0; iteration < iterations && n > 1 && ctx.Err() == nil; iteration++ {
		exaggeration, momentum := 1.0, 0.8
		if iteration < earlyIterations {
			exaggeration, momentum = earlyExaggeration, 0.5
		}
		pull := attraction(points, links)
		push, total := repulsion(points)
		for i := range points {
			for axis := range 2 {
				gradient := exaggeration*pull[i][axis] - push[i][axis]/total
				if gradient*velocity[i][axis] < 0 {
					gains[i][axis] += 0.2
				} else {
					gains[i][axis] = max(0.8*gains[i][axis], 0.01)
				}
				velocity[i][axis] = momentum*velocity[i][axis] - rate*gains[i][axis]*gradient
				points[i][axis] += velocity[i][axis]
			}
		}
	}
	return points, context.Cause(ctx)
}

func attraction(points []Point, links [][]link) []Point {
	pull := make([]Point, len(points))
	for i, p := range points {
		var x, y float64
		for _, l := range links[i] {
			dx, dy := p[0]-points[l.to][0], p[1]-points[l.to][1]
			force := float64(l.affinity) / (1 + dx*dx + dy*dy)
			x, y = x+force*dx, y+force*dy
			pull[l.to][0], pull[l.to][1] = pull[l.to][0]-force*dx, pull[l.to][1]-force*dy
		}
		pull[i][0], pull[i][1] = pull[i][0]+x, pull[i][1]+y
	}
	return pull
}

// repulsion returns the force on each point, and the sum that normalises it.
func repulsion(points []Point) (push []Point, total float64) {
	order := make([]int32, len(points))
	for i := range order {
		order[i] = int32(i)
	}
	cells := divide(make([]cell, 0, 2*len(points)), points, order)
	push = make([]Point, len(points))
	for _, i := range order { // neighbours take the same way through the cells
		p := points[i]
		var x, y float64
		for at := 0; at < len(cells); {
			c := &cells[at]
			dx, dy := p[0]-c.centre[0], p[1]-c.centre[1]
			square := dx*dx + dy*dy
			if square < c.reach {
				at++
				continue
			}
			near := 1 / (1 + square)
			force := c.count * near * near
			x, y, total, at = x+force*dx, y+force*dy, total+c.count*near, c.next
		}
		push[i], total = Point{x, y}, total-1 // it has met itself
	}
	return push, total
}

// cell is a group of points. The cells of its two halves follow it.
type cell struct {
	centre Point
	count  float64
	reach  float64 // the squared distance within which it is more than one body
	next   int     // the first cell that is no part of it
}

// divide appends the tree of cells over some of the points, which it reorders.
func divide(cells []cell, points []Point, members []int32) []cell {
	low, high, c := points[members[0]], points[members[0]], cell{count: float64(len(members))}
	for _, i := range members {
		for axis, at := range points[i] {
			low[axis], high[axis], c.centre[axis] = min(low[axis], at), max(high[axis], at), c.centre[axis]+at/c.count
		}
	}
	axis := 0
	if high[1]-low[1] > high[0]-low[0] {
		axis = 1
	}
	lower, middle := 0, (low[axis]+high[axis])/2
	for j, i := range members {
		if points[i][axis] < middle {
			members[lower], members[j] = i, members[lower]
			lower++
		}
	}
	own := len(cells)
	cells = append(cells, c)
	if lower > 0 { // or else they all lie in one place
		cells = divide(divide(cells, points, members[:lower]), points, members[lower:])
		distance := (high[axis] - low[axis]) / opening
		cells[own].reach = distance * distance
	}
	cells[own].next = len(cells)
	return cells
}
