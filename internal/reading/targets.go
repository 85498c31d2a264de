package reading

import "math"

// Window is the most frames in which a letter may be named.
const Window = 3

// Mark is a letter or a space at a known place.
type Mark struct {
	Class  Class
	Middle float32 // in frames
}

// Targets is what a row of frames should say. Each letter is to be named in a window of frames about
// its middle: in any of them, or in several that adjoin. All other frames are to be blank. That is
// CTC with the alignment known, so a reader learns it in a fraction of the steps.
type Targets struct {
	Classes []Class // of the letter whose window a frame lies in
	Windows []int32 // the length of the window that starts at a frame, or 0
}

// Set writes the targets of marks that run from left to right. Those beyond the row are left out.
func (t Targets) Set(marks []Mark) {
	cores := coresOf(marks)
	free := 0 // the first frame that the next window may take
	for i, mark := range marks {
		first, end, next := max(cores[i]-1, free), cores[i]+2, 0
		if i+1 < len(marks) {
			halfway := (mark.Middle + marks[i+1].Middle) / 2
			if marks[i+1].Class == mark.Class { // a blank parts them, or they would be read as one
				blank := min(max(int(halfway), cores[i]+1), cores[i+1]-1)
				end, next = min(end, blank), blank+1
			} else {
				end = min(end, max(int(halfway+0.5), cores[i]+1), cores[i+1])
			}
		}
		free, end = max(free, end, next), min(end, len(t.Classes))
		if first >= end {
			continue
		}
		t.Windows[first] = int32(end - first)
		for frame := first; frame < end; frame++ {
			t.Classes[frame] = mark.Class
		}
	}
}

// coresOf gives each mark a frame of its own, with one to spare between two of a class. Crowded
// marks are pushed apart evenly, so that all stay as near their middles as they can.
func coresOf(marks []Mark) []int {
	type crowd struct {
		sum   float64 // of the frames at which each would have the first mark of all
		count int
	}
	var crowds []crowd
	cores, taken := make([]int, len(marks)), 0
	for i, mark := range marks {
		if i > 0 && marks[i-1].Class == mark.Class {
			taken++
		}
		cores[i] = taken
		own := crowd{float64(mark.Middle) - float64(taken), 1}
		for len(crowds) > 0 {
			last := crowds[len(crowds)-1]
			if last.sum/float64(last.count) <= own.sum/float64(own.count) {
				break
			}
			own, crowds = crowd{own.sum + last.sum, own.count + last.count}, crowds[:len(crowds)-1]
		}
		crowds = append(crowds, own)
		taken++
	}
	i := 0
	for _, c := range crowds {
		for range c.count {
			cores[i] += int(math.Floor(c.sum / float64(c.count)))
			i++
		}
	}
	return cores
}
