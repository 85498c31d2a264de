package pixel

import (
	"math"
	"math/bits"

	"foxing/page"
)

// MeshStep is the distance in pixels between the nodes of a [Mesh].
const MeshStep = warpStep

// Mesh is a smooth warp: each pixel of the result comes from its own place plus a shift, which is
// bilinear between nodes. The zero value is ready, and keeps its buffers.
type Mesh struct {
	Columns, Rows int
	// Shifts holds the nodes row by row. The first is at the middle of the top left pixel.
	Shifts []page.Point

	width, height int
	guesses       []page.Point
	// For one row of pixels, x and y of each column of nodes in the frame, and their steps to the next row.
	u, v, stepU, stepV []int32
	plans              []int32 // three for each cell, which only the assembly reads
	misfits            []uint8
}

// Reset makes the mesh one that moves nothing on a plane of this size.
func (m *Mesh) Reset(width, height int) {
	m.width, m.height = width, height
	m.Columns, m.Rows = (width+MeshStep-1)/MeshStep+1, (height+MeshStep-1)/MeshStep+1
	m.Shifts = resized(m.Shifts, m.Columns*m.Rows)
	clear(m.Shifts)
}

// improve takes one step of the search for where each point ends up, by a share of the way. Outside
// the mesh, the shift is that at its edge.
func (m *Mesh) improve(guesses, from []page.Point, share float32) {
	from = from[:len(guesses)]
	if accelerated && len(guesses) > 0 {
		improveAVX2(&guesses[0].X, &from[0].X, len(guesses), &m.Shifts[0].X, m.Columns, m.Rows, share)
		return
	}
	// The conversion stops arm64 from fusing operations, which would round differently.
	lerp := func(a, b, t float32) float32 { return a + float32((b-a)*t) }
	for i, at := range guesses {
		column, right := cellOf(at.X, m.Columns)
		row, down := cellOf(at.Y, m.Rows)
		above, below := m.Shifts[row*m.Columns+column:], m.Shifts[(row+1)*m.Columns+column:]
		dx := lerp(lerp(above[0].X, below[0].X, down), lerp(above[1].X, below[1].X, down), right)
		dy := lerp(lerp(above[0].Y, below[0].Y, down), lerp(above[1].Y, below[1].Y, down), right)
		guesses[i] = page.Point{X: lerp(at.X, from[i].X-dx, share), Y: lerp(at.Y, from[i].Y-dy, share)}
	}
}

func cellOf(position float32, nodes int) (cell int, share float32) {
	if position = float32((position - 0.5) / MeshStep); !(position > 0) {
		return 0, 0
	}
	position = min(position, float32(nodes-1))
	cell = min(int(position), nodes-2)
	return cell, position - float32(cell)
}

// Move sends points of the source to where they end up. Taking each step for all of them lets the
// processor work on several at once.
func (m *Mesh) Move(points []page.Point) {
	// Each step leaves the share of the error that is the shift's slope, which is mostly a tenth or
	// less. Where the slope is steep, later half steps stop the search from swinging.
	const closeEnough, fullSteps, maxSteps = 0.35, 3, 64
	m.guesses = append(append(m.guesses[:0], points...), points...)
	from, before := m.guesses[:len(points)], m.guesses[len(points):]
	m.improve(before, from, 1)
	copy(points, before)
	m.improve(points, from, 1)
	for i := range points {
		for step, last := 0, before[i]; step < maxSteps; step++ {
			if dx, dy := points[i].X-last.X, points[i].Y-last.Y; float32(dx*dx)+float32(dy*dy) < closeEnough*closeEnough {
				break
			}
			share := float32(1)
			if step >= fullSteps {
				share = 0.5
			}
			last = points[i]
			m.improve(points[i:i+1], from[i:], share)
		}
	}
}

const (
	meshBits = phaseBits + 3 // the precision of a pixel's source: a node's, and the steps between two
	// The assembly takes a group of cells at once, and reads each from three rows of a block. The
	// frame round a plane is so wide that a cell outside it reads nothing else.
	cellGroup           = 8 * MeshStep
	frameSide, frameTop = Block, 3
)

// Warp resamples a plane in place, bilinearly. What comes from outside it has the level border.
// The frame is room to work in.
func (m *Mesh) Warp(plane []uint8, border uint8, frame *page.Image) {
	stride := m.width + frameSide
	frame.Reshape(stride, m.height+2*frameTop+1, 1)
	page.Image{Pix: frame.Pix[:frameTop*stride+frameSide]}.Fill(border)
	page.Image{Pix: frame.Pix[(frameTop+m.height)*stride:]}.Fill(border)
	for y := range m.height {
		row := frame.Row(frameTop + y)
		copy(row, frame.Pix[:frameSide])
		copy(row[frameSide:], plane[y*m.width:])
	}
	padded := roundUp(m.width, cellGroup)
	m.plans, m.misfits = resized(m.plans, 3*padded/MeshStep), resized(m.misfits, padded/cellGroup)
	for y := range m.height {
		if y%MeshStep == 0 {
			m.startCells(y)
		}
		row := plane[y*m.width:]
		if !accelerated || padded > len(row) || len(frame.Pix) > math.MaxInt32 {
			for cell := range m.Columns - 1 {
				m.warpCell(row[:m.width], *frame, cell, 0)
			}
			for i := range m.Columns {
				m.u[i], m.v[i] = m.u[i]+m.stepU[i], m.v[i]+m.stepV[i]
			}
			continue
		}
		planCellsAVX2(m.plans, stride, stride, m.height+frameTop, m.u, m.v, m.stepU, m.stepV, m.misfits)
		remapAVX2(row[:padded], frame.Pix, stride, m.plans) // what it writes past the row's end, the next rows replace
		last := padded / MeshStep
		m.u[last], m.v[last] = m.u[last]+m.stepU[last], m.v[last]+m.stepV[last]
		for group, flags := range m.misfits {
			for ; flags != 0; flags &= flags - 1 {
				m.warpCell(row[:m.width], *frame, 8*group+bits.TrailingZeros8(flags), 1)
			}
		}
	}
}

// warpCell makes the pixels between two columns of nodes, which may have gone on to the next row.
func (m *Mesh) warpCell(row []uint8, frame page.Image, cell int, ahead int32) {
	line := func(nodes, steps []int32) (start, slope int) {
		from, to := nodes[cell]-ahead*steps[cell], nodes[cell+1]-ahead*steps[cell+1]
		return int(from), int((to - from) >> 3)
	}
	u, du := line(m.u, m.stepU)
	v, dv := line(m.v, m.stepV)
	for x := cell * MeshStep; x < min((cell+1)*MeshStep, len(row)); x, u, v = x+1, u+du, v+dv {
		corner := frame.Pix[min(max(v>>meshBits, 0), m.height+frameTop)*frame.Width+min(max(u>>meshBits, 0), frame.Width):]
		above, below, right := corner[:2], corner[frame.Width:][:2], u>>(meshBits-phaseBits)&(phases-1)
		upper, lower := int(above[0])*(phases-right)+int(above[1])*right, int(below[0])*(phases-right)+int(below[1])*right
		row[x] = uint8((upper + times(lower-upper, v&(1<<meshBits-1)<<(15-meshBits)) + phases/2) >> phaseBits)
	}
}

// startCells sets the nodes for row y, which is the first of its cells.
func (m *Mesh) startCells(y int) {
	count := roundUp(m.width, cellGroup)/MeshStep + 1
	m.u, m.v, m.stepU, m.stepV = resized(m.u, count), resized(m.v, count), resized(m.stepU, count), resized(m.stepV, count)
	source := func(place int, shift float32) int32 { return int32(place*phases) + int32(shift*phases) }
	shifts := m.Shifts[y/MeshStep*m.Columns:]
	for i := range count {
		column := min(i, m.Columns-1)
		above, below, x := shifts[column], shifts[m.Columns+column], frameSide+i*MeshStep
		u, v := source(x, above.X), source(frameTop+y, above.Y)
		m.u[i], m.v[i] = u*MeshStep, v*MeshStep
		m.stepU[i], m.stepV[i] = source(x, below.X)-u, source(frameTop+y+MeshStep, below.Y)-v
	}
}
