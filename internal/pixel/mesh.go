package pixel

import "foxing/page"

// MeshStep is the distance in pixels between the nodes of a [Mesh].
const MeshStep = warpStep

// Mesh is a smooth warp: each pixel of the result comes from its own place plus a shift, which is
// bilinear between nodes. The zero value is ready, and keeps its buffers.
type Mesh struct {
	Columns, Rows int
	// Shifts holds the nodes row by row. The first is at the middle of the top left pixel.
	Shifts []page.Point

	width, height int
	nodes, next   []int32
	framed        []uint8
}

// Reset makes the mesh one that moves nothing on a plane of this size.
func (m *Mesh) Reset(width, height int) {
	m.width, m.height = width, height
	m.Columns, m.Rows = (width+MeshStep-1)/MeshStep+1, (height+MeshStep-1)/MeshStep+1
	m.Shifts = resized(m.Shifts, m.Columns*m.Rows)
	clear(m.Shifts)
}

// shift returns the shift at a point; outside the mesh it is that at the edge.
func (m *Mesh) shift(x, y float32) (dx, dy float32) {
	column, right := cellOf(x, m.Columns)
	row, down := cellOf(y, m.Rows)
	above := m.Shifts[row*m.Columns+column:]
	below := above[m.Columns:]
	// The conversion stops arm64 from fusing operations, which would round differently.
	lerp := func(a, b, t float32) float32 { return a + float32((b-a)*t) }
	return lerp(lerp(above[0].X, above[1].X, right), lerp(below[0].X, below[1].X, right), down),
		lerp(lerp(above[0].Y, above[1].Y, right), lerp(below[0].Y, below[1].Y, right), down)
}

func cellOf(position float32, nodes int) (cell int, share float32) {
	position = float32((position - 0.5) / MeshStep)
	switch cell = int(position); {
	case position < 0:
		return 0, 0
	case cell > nodes-2:
		return nodes - 2, 1
	}
	return cell, position - float32(cell)
}

// Move returns where a point of the source ends up.
func (m *Mesh) Move(from page.Point) page.Point {
	// Each step leaves the share of the error that is the shift's slope, which is mostly a tenth or
	// less. Where the slope is steep, later half steps stop the search from swinging.
	const closeEnough, fullSteps, maxSteps = 0.25, 4, 64
	x, y := from.X, from.Y
	for step := range maxSteps {
		dx, dy := m.shift(x, y)
		dx, dy = from.X-dx-x, from.Y-dy-y
		if float32(dx*dx)+float32(dy*dy) < closeEnough*closeEnough {
			return page.Point{X: x + dx, Y: y + dy}
		}
		if step >= fullSteps {
			dx, dy = float32(dx/2), float32(dy/2)
		}
		x, y = x+dx, y+dy
	}
	return page.Point{X: x, Y: y}
}

// meshBits is the precision of a pixel's source: a node's, and three more bits along each axis.
const meshBits = phaseBits + 6

// Warp resamples a plane in place, bilinearly. What comes from outside it has the level border.
func (m *Mesh) Warp(plane []uint8, border uint8) {
	// A frame of one pixel, and room for the assembly, which loads three rows of a block each.
	framed := page.Image{Pix: m.framed}
	framed.Reshape(m.width+1+Block, m.height+4, 1)
	framed.Fill(border)
	m.framed = framed.Pix
	for y := range m.height {
		copy(framed.Row(y + 1)[1:], plane[y*m.width:][:m.width])
	}
	from := sampler{framed.Pix, framed.Width, framed.Height, 1}
	lastU, lastV, n := (m.width+1)<<meshBits, (m.height+1)<<meshBits, 0
	if max(framed.Width, framed.Height) < warpMaxSide {
		n = bulk(m.width, MeshStep)
	}
	for y := range m.height {
		nodes, row := m.nodesOf(y), plane[y*m.width:][:m.width]
		if n > 0 {
			remapAVX2(row[:n], framed.Pix, framed.Width, nodes, lastU, lastV)
		}
		for x := n; x < m.width; x++ {
			pair, t := nodes[x/MeshStep*2:], x%MeshStep
			u, v := int(pair[0])*(MeshStep-t)+int(pair[2])*t, int(pair[1])*(MeshStep-t)+int(pair[3])*t
			from.sample(row[x:x+1], min(max(u, 0), lastU)<<(unitBits-meshBits), min(max(v, 0), lastV)<<(unitBits-meshBits))
		}
	}
}

// nodesOf returns, for row y and each column of nodes, x and y in the framed plane. It must be
// called for each row in turn.
func (m *Mesh) nodesOf(y int) []int32 {
	if y%MeshStep > 0 {
		nodes, steps := m.nodes, m.next
		for ; len(steps) >= 8 && len(nodes) >= 8; nodes, steps = nodes[8:], steps[8:] { // the compiler does not unroll
			n, s := (*[8]int32)(nodes), (*[8]int32)(steps)
			n[0], n[1], n[2], n[3] = n[0]+s[0], n[1]+s[1], n[2]+s[2], n[3]+s[3]
			n[4], n[5], n[6], n[7] = n[4]+s[4], n[5]+s[5], n[6]+s[6], n[7]+s[7]
		}
		for i, step := range steps {
			nodes[i] += step
		}
		return m.nodes
	}
	m.nodes, m.next = resized(m.nodes, 2*m.Columns), resized(m.next, 2*m.Columns)
	source := func(place int, shift float32) int32 { return int32((place+1)*phases) + int32(shift*phases) }
	shifts := m.Shifts[y/MeshStep*m.Columns:]
	for i, above := range shifts[:m.Columns] {
		below, x := shifts[m.Columns+i], i*MeshStep
		u, v := source(x, above.X), source(y, above.Y)
		m.nodes[2*i], m.nodes[2*i+1] = u*MeshStep, v*MeshStep
		m.next[2*i], m.next[2*i+1] = source(x, below.X)-u, source(y+MeshStep, below.Y)-v
	}
	return m.nodes
}
