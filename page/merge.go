package page

import "slices"

// Merge adds a box to some that do not touch, and joins it with all that it touches or overlaps.
func Merge(boxes []Box, box Box) []Box {
	touches := func(other Box) bool {
		return box.X0 <= other.X1 && other.X0 <= box.X1 && box.Y0 <= other.Y1 && other.Y0 <= box.Y1
	}
	for at := slices.IndexFunc(boxes, touches); at >= 0; at = slices.IndexFunc(boxes, touches) {
		box = box.Union(boxes[at])
		boxes = slices.Delete(boxes, at, at+1)
	}
	return append(boxes, box)
}
