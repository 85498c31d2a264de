package ocr

import (
	"cmp"
	"math"
	"slices"
)

// Scores of the alignment. Opening a gap costs far more than widening it, so that a line that was
// not read stays one gap and does not draw stray letters from its neighbours.
const (
	matchScore   = 4
	mismatchCost = 3
	gapOpenCost  = 5
	gapCost      = 1
)

const (
	maxCells     = 32 << 20 // bytes of trace-back, and about 0.1 s; larger problems are split
	anchorLength = 16       // characters: long enough that chance never repeats them
	unpaired     = -1
)

// pair sets partners[i] to offset plus the position in read of the character that stands for
// text[i], where there is one. What was read before or after the text costs nothing.
func pair(partners []int, text, read []rune, offset int) {
	for i := range partners {
		partners[i] = unpaired
	}
	if len(text)*len(read) <= maxCells {
		pairExactly(partners, text, read, offset)
	} else if i, j, found := middleAnchor(text, read); found {
		pair(partners[:i], text[:i], read[:j], offset)
		pair(partners[i:], text[i:], read[j:], offset+j)
	}
}

// How a cell's best scores came about.
const (
	endsSkippingRead = 1 << iota
	endsSkippingText
	widensReadGap
	widensTextGap
)

// pairExactly is Gotoh's algorithm.
func pairExactly(partners []int, text, read []rune, offset int) {
	const never = math.MinInt32 / 2
	trace := make([]uint8, len(text)*len(read))
	best := make([]int32, len(read)+1)
	textGap := slices.Repeat([]int32{never}, len(read))
	for i, want := range text {
		diagonal, readGap := best[0], int32(never)
		best[0] = -gapOpenCost - gapCost*int32(i+1)
		for j, got := range read {
			var how uint8
			if opened := best[j] - gapOpenCost; readGap >= opened {
				how |= widensReadGap
			} else {
				readGap = opened
			}
			if opened := best[j+1] - gapOpenCost; textGap[j] >= opened {
				how |= widensTextGap
			} else {
				textGap[j] = opened
			}
			readGap -= gapCost
			textGap[j] -= gapCost
			score := diagonal - mismatchCost
			if want == got {
				score = diagonal + matchScore
			}
			if readGap > score {
				score, how = readGap, how|endsSkippingRead
			}
			if textGap[j] > score {
				score, how = textGap[j], how&^endsSkippingRead|endsSkippingText
			}
			diagonal, best[j+1], trace[i*len(read)+j] = best[j+1], score, how
		}
	}
	traceBack(partners, trace, len(read), slices.Index(best, slices.Max(best)), offset)
}

func traceBack(partners []int, trace []uint8, width, end, offset int) {
	var skippingRead, skippingText bool
	for i, j := len(partners)-1, end-1; i >= 0 && j >= 0; {
		how := trace[i*width+j]
		switch {
		case skippingRead, !skippingText && how&endsSkippingRead != 0:
			skippingRead = how&widensReadGap != 0
			j--
		case skippingText, how&endsSkippingText != 0:
			skippingText = how&widensTextGap != 0
			i--
		default:
			partners[i] = offset + j
			i, j = i-1, j-1
		}
	}
}

// middleAnchor finds a place near the middle of text that was certainly read at a place in read.
func middleAnchor(text, read []rune) (i, j int, found bool) {
	inText, inRead := uniqueRuns(text), uniqueRuns(read)
	var anchors [][2]int
	for at := 1; at+anchorLength <= len(text); at++ {
		run := [anchorLength]rune(text[at:])
		if other, ok := inRead[run]; ok && other != unpaired && inText[run] != unpaired {
			anchors = append(anchors, [2]int{at, other})
		}
	}
	if len(anchors) == 0 {
		return 0, 0, false
	}
	// The median shift of the middle third outvotes phrases that were found somewhere else.
	anchors = anchors[len(anchors)/3 : len(anchors)-len(anchors)/3]
	slices.SortStableFunc(anchors, func(a, b [2]int) int { return cmp.Compare(a[1]-a[0], b[1]-b[0]) })
	middle := anchors[len(anchors)/2]
	return middle[0], middle[1], true
}

// uniqueRuns maps each run of characters to its position, or to unpaired if it has several.
func uniqueRuns(text []rune) map[[anchorLength]rune]int {
	runs := make(map[[anchorLength]rune]int, len(text))
	for at := 0; at+anchorLength <= len(text); at++ {
		run := [anchorLength]rune(text[at:])
		if _, seen := runs[run]; seen {
			runs[run] = unpaired
		} else {
			runs[run] = at
		}
	}
	return runs
}
