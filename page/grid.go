package page

// PatchSide is the width and height of a patch in pixels.
const PatchSide = 16

// Grid is an image's division into patches, which are numbered row by row from 0.
type Grid struct{ Columns, Rows int }

// GridOf returns the grid of an image of the given size in pixels.
func GridOf(width, height int) Grid {
	return Grid{Columns: width / PatchSide, Rows: height / PatchSide}
}

// Patches returns the number of patches.
func (g Grid) Patches() int { return g.Columns * g.Rows }

// Box returns the pixels of one patch.
func (g Grid) Box(patch int) Box {
	x, y := int32(patch%g.Columns*PatchSide), int32(patch/g.Columns*PatchSide)
	return Box{x, y, x + PatchSide, y + PatchSide}
}
