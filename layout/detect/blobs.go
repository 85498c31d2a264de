package detect

import "slices"

// blob is a connected piece of ink.
type blob struct {
	box
	ink int
}

// connect returns the blobs that the runs form, and leaves the blob of each run in d.labels.
func (d *Detector) connect(runs []run) []blob {
	parent := slices.Grow(d.labels[:0], len(runs))[:len(runs)]
	d.labels = parent
	root := func(i int32) int32 {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	above, count := 0, len(runs)
	for i, r := range runs {
		parent[i] = int32(i)
		for runs[above].y < r.y-1 || runs[above].y == r.y-1 && runs[above].x1 < r.x0 {
			above++
		}
		for j := above; runs[j].y < r.y && runs[j].x0 <= r.x1; j++ {
			if a, b := root(int32(i)), root(int32(j)); a != b {
				parent[max(a, b)] = min(a, b)
				count--
			}
		}
	}
	blobs := make([]blob, 0, count)
	for i, r := range runs { // a parent comes before its children, so it already holds its blob's number
		if int(parent[i]) == i {
			parent[i] = int32(len(blobs))
			blobs = append(blobs, blob{box: box{int(r.x0), int(r.y), int(r.x1), 0}})
		} else {
			parent[i] = parent[parent[i]]
		}
		b := &blobs[parent[i]]
		b.x0, b.x1, b.y1, b.ink = min(b.x0, int(r.x0)), max(b.x1, int(r.x1)), int(r.y)+1, b.ink+int(r.x1-r.x0)
	}
	return blobs
}

// smallestType is the least height in pixels at which a letter can be told from a speck.
const smallestType = 4

// typeSize returns the height of a typical small letter, or 0 if nothing looks like one. Weighing
// by ink discounts specks; taking less than the median discounts capitals and headlines.
func typeSize(blobs []blob, width, height int) float64 {
	var heights []weighted
	for _, b := range blobs {
		letterShaped := b.height() >= smallestType && b.width() < 8*b.height() && b.height() < 6*b.width()
		if letterShaped && b.height() < max(width, height)/10 && b.x0 > 0 && b.y0 > 0 && b.x1 < width && b.y1 < height {
			heights = append(heights, weighted{b.height(), b.ink * 16 / b.height()})
		}
	}
	return float64(quantile(heights, 0.4))
}
