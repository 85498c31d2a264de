package degrade

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// shifts returns the nodes of the warp that is being built. Effects add their shifts together,
// which for small ones is as good as applying each in turn.
func (j *job) shifts() []page.Point {
	if !j.warping {
		j.mesh.Reset(j.Width, j.Height)
		j.warping, j.curved = true, false
	}
	return j.mesh.Shifts
}

// shiftBy adds to the warp. Given a place, shift returns the way from there to what it will show.
func (j *job) shiftBy(shift func(at vector) vector) {
	nodes := j.shifts()
	for row := range j.mesh.Rows {
		for column := range j.mesh.Columns {
			by, node := shift(vector{float64(column * pixel.MeshStep), float64(row * pixel.MeshStep)}), &nodes[row*j.mesh.Columns+column]
			node.X, node.Y = node.X+float32(by.x), node.Y+float32(by.y)
		}
	}
}

// shiftByNoise adds shifts along one direction, whose length is their standard deviation. All is in ems.
func (j *job) shiftByNoise(deviation, cell vector) {
	const middle, levels = 128, 36 // so that a byte holds 3.5 deviations each way
	nodes, by := j.shifts(), deviation.times(j.em()/levels)
	cell = cell.times(j.em() / pixel.MeshStep)
	j.field.Reset(j.mesh.Columns, middle)
	j.field.AddNoise(j.random.Uint64(), cell.x, cell.y, levels)
	dx, dy := float32(by.x), float32(by.y)
	for row := range j.mesh.Rows {
		for column, value := range j.field.Row(row) {
			node, n := &nodes[row*j.mesh.Columns+column], float32(int(value)-middle)
			node.X, node.Y = node.X+float32(dx*n), node.Y+float32(dy*n)
		}
	}
}

// outlineEms is the distance between the corners of a curved outline.
const outlineEms = 2

// applyMesh moves pixels and labels by the warp that has been built, if any. Bare paper fills the gaps.
func (j *job) applyMesh() {
	if !j.warping {
		return
	}
	j.warping = false
	j.arrange(true)
	j.judge()
	paper, _ := j.levels()
	for c, plane := range j.planes() {
		j.mesh.Warp(plane.Pix, paper[c], &j.spare)
	}
	var step float32
	if j.curved {
		step = float32(outlineEms * j.em())
	}
	j.WarpLabels(j.mesh.Move, step)
}
