package reading

import "foxing/page"

// A frame reaches the network as patches that overlap, in three groups from the top down.
const (
	PatchSide     = 2 * FrameWidth
	Groups        = 3
	GroupPatches  = 3
	FramePatches  = Groups * GroupPatches
	FrameValues   = FramePatches * PatchSide * PatchSide
	patchOverhang = (PatchSide - FrameWidth) / 2
)

// Gap is the frames before each strip of a row: as wide as a loose space, so that a line reads on
// from the one before.
const Gap = 3

// Frames returns the length of the strip.
func (s *Strip) Frames() int { return (s.Width + FrameWidth - 1) / FrameWidth }

// Row is strips laid end to end.
type Row struct{ page.Image }

// NewRow returns a blank row of so many frames.
func NewRow(frames int) Row {
	width := frames*FrameWidth + 2*patchOverhang
	return Row{page.Image{Pix: make([]uint8, width*Height), Width: width, Height: Height, Channels: 1}}
}

// Lay copies the first columns of a strip to a frame of the row. What would lie outside is left out.
func (r Row) Lay(strip page.Image, columns, frame int) {
	at := frame*FrameWidth + patchOverhang
	from, to := max(-at, 0), min(columns, strip.Width, r.Width-at)
	for y := 0; y < Height && from < to; y++ {
		copy(r.Row(y)[at+from:], strip.Row(y)[from:to])
	}
}

// Patches fills dst with the network's input, [frame, group, patch, row, column].
func (r Row) Patches(dst []uint8) {
	for frame := range len(dst) / FrameValues {
		for patch := range FramePatches {
			top := (patch/GroupPatches*(GroupPatches-1) + patch%GroupPatches) * FrameWidth
			from := r.Pix[top*r.Width+frame*FrameWidth:]
			for y := range PatchSide {
				*(*[PatchSide]uint8)(dst) = [PatchSide]uint8(from[y*r.Width:])
				dst = dst[PatchSide:]
			}
		}
	}
}
