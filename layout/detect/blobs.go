package detect

import "slices"

// blob is a connected piece of ink.
type blob struct {
	box
	ink    int
	runs   int32
	sag    int8 // how far the slope of its row sets it below the row's middle
	inRow  bool // it is in a row of text
	small  bool // and that is in much smaller type than the page
	hemmed bool // it has close neighbours on its line, so it is in no row that runs down the page
}

// take marks a blob that has become part of something else.
func (b *blob) take()      { b.ink = 0 }
func (b blob) taken() bool { return b.ink == 0 }

// levelled returns the blob's box as it would lie if its row were level.
func (b blob) levelled() box { return box{b.x0, b.y0 - int(b.sag), b.x1, b.y1 - int(b.sag)} }

func byLeft(a, b blob) int { return a.x0 - b.x0 }

// grouped sorts blobs into so many groups, each in their order. The groups share one allocation:
// collecting the garbage of growing ones would take a tenth of a small page's time.
func grouped(blobs []blob, count int, groupOf func(blob) int) [][]blob {
	numbers, sizes := make([]int32, len(blobs)), make([]int, count)
	for i, b := range blobs {
		numbers[i] = int32(groupOf(b))
		sizes[numbers[i]]++
	}
	groups, room := make([][]blob, count), make([]blob, len(blobs))
	for i, size := range sizes {
		groups[i], room = room[:0:size], room[size:]
	}
	for i, b := range blobs {
		groups[numbers[i]] = append(groups[numbers[i]], b)
	}
	return groups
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
		b.runs++
	}
	return blobs
}
