package detect

import "slices"

// blob is a connected piece of ink.
type blob struct {
	box
	ink int
}

func byLeft(a, b blob) int { return a.x0 - b.x0 }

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

// typeSize returns the height of a typical small letter, or 0 if nothing looks like one. Only blobs
// with a like neighbour count, which leaves out dirt. Weighing them by width discounts what dirt
// remains, and taking less than the median discounts capitals and headlines.
func typeSize(blobs []blob, width, height int) float64 {
	var candidates []blob
	for _, b := range blobs {
		letterShaped := b.height() >= smallestType && b.width() < 8*b.height() && b.height() < 6*b.width()
		if letterShaped && b.height() < max(width, height)/6 && b.x0 > 0 && b.y0 > 0 && b.x1 < width && b.y1 < height {
			candidates = append(candidates, b)
		}
	}
	const sample, side = 4000, 32
	ix := newIndex(candidates, width, height, side)
	var heights []weighted
	for i := 0; i < len(candidates); i += len(candidates)/sample + 1 {
		b, paired := candidates[i], false
		ix.each(b.grown(2*b.height(), 2*b.height()), func(j int, o blob) { // either way, as the page may lie sideways
			paired = paired || j != i && (alike(b.box, o.box, 1) || alike(b.transposed(), o.transposed(), 1))
		})
		if paired {
			heights = append(heights, weighted{b.height(), b.ink * 16 / b.height()})
		}
	}
	return float64(quantile(heights, 0.4))
}
