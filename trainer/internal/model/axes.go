package model

import "github.com/gomlx/gomlx/core/graph"

// head returns the first positions of x [batch, position, ...].
func head(x *Node, count int) *Node {
	return graph.SliceAxis(x, 1, graph.AxisRangeFromStart(count))
}

// rows turns [batch, position, width] into the [row, width] that layers work on.
func rows(x *Node) *Node { return graph.Reshape(x, -1, size(x, -1)) }

// unrows undoes rows.
func unrows(x *Node, batch int) *Node { return graph.Reshape(x, batch, -1, size(x, -1)) }

func size(x *Node, axis int) int { return x.Shape().Dim(axis) }

// asRow turns a vector into a matrix of one row.
func asRow(v *Node) *Node { return graph.InsertAxes(v, 0) }

// after returns a pick of the positions from one on.
func after(from int) func(*Node) *Node {
	return func(x *Node) *Node { return graph.SliceAxis(x, 1, graph.AxisRangeToEnd(from)) }
}

// at returns a pick of each sample's own positions, int32 [batch, count].
func at(positions *Node) func(*Node) *Node {
	return func(x *Node) *Node {
		dimensions := x.Shape().Clone().Dimensions
		first := graph.MulScalar(graph.Iota(x.Graph(), positions.Shape(), 0), dimensions[1])
		taken := lookUp(graph.Reshape(x, dimensions[0]*dimensions[1], -1), graph.Add(first, positions))
		dimensions[1] = size(positions, 1)
		return graph.Reshape(taken, dimensions...)
	}
}

// lookUp returns the rows of a table [row, width] that the int32 numbers name, as [..., width].
func lookUp(table, numbers *Node) *Node { return graph.Gather(table, graph.InsertAxes(numbers, -1)) }

func rowMean(x *Node) *Node { return graph.ReduceAndKeep(x, graph.ReduceMean, -1) }
