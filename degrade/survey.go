package degrade

import (
	"encoding/binary"
	"math/bits"

	"foxing/internal/quantile"
	"foxing/page"
)

// levels estimates the colours of bare paper and of solid ink on a planar page.
func (j *job) levels() (paper, ink [3]uint8) {
	for c := 0; c < j.Channels && !j.levelsHold; c++ {
		j.paper[c], j.ink[c] = levelsOf(j.planes()[c])
	}
	j.levelsHold = true
	return j.paper, j.ink
}

// goldenStep visits places evenly without falling into step with lines or columns: it is 2^32
// divided by the golden ratio.
const goldenStep = 0x9e3779b9

// spot returns the i-th of a sequence of places from 0 up to n.
func spot(i, n int) int { return int(uint64(uint32(i)*goldenStep) * uint64(n) >> 32) }

func levelsOf(plane page.Image) (paper, ink uint8) {
	const samples = 2048
	var parts [4][256]uint16 // most samples are paper, and in one count each would wait for the last
	for i := range samples {
		parts[i%4][plane.Pix[spot(i, len(plane.Pix))]]++
	}
	var counts [256]int
	for level := range counts {
		counts[level] = int(parts[0][level] + parts[1][level] + parts[2][level] + parts[3][level])
	}
	// Even heavy type leaves a quarter of the page bare, and ink takes over a quarter of the light.
	darker := quantile.Bin(counts[:], 0.75) * 3 / 4
	return uint8(darker + quantile.Bin(counts[darker:], 0.6)), uint8(quantile.Bin(counts[:darker], 0.05))
}

const (
	// emsPerStem is the usual distance from one stem to the next in the built-in faces.
	emsPerStem   = 0.31
	usualEm      = 17 // of PHD's pages, for a page without type
	minEm, maxEm = 8, 256
)

// em returns the size in pixels of the page's main type, which is the unit of most lengths. It goes
// by the distance between stems, so it needs no labels and holds for scans of any resolution.
func (j *job) em() float64 {
	if j.typeSize > 0 {
		return j.typeSize
	}
	const minRows, enough, few = 16, 400, 20
	plane := j.grey()
	paper, ink := levelsOf(plane)
	if j.Channels == 1 {
		j.paper[0], j.ink[0], j.levelsHold = paper, ink, true
	}
	// Two thresholds, so that grain on one edge does not count as several stems.
	dark, light := level(lerp(float64(paper), float64(ink), 0.4)), level(lerp(float64(paper), float64(ink), 0.25))
	var gaps [maxEm]int
	found := 0
	for i := 1; i <= min(j.Height, maxEm) && (i <= minRows || found < enough); i++ {
		stems := stemsIn(plane.Row(spot(i, j.Height)), dark, light, sized(&j.places, j.Width+1))
		for k := 1; k < len(stems); k++ {
			if gap := stems[k] - stems[k-1]; gap < len(gaps) {
				gaps[gap]++
				found++
			}
		}
	}
	j.typeSize = usualEm
	if found >= few {
		// The mean of the gaps up to half as much again as the median leaves out those between words.
		sum, count := 0, 0
		for gap, n := range gaps[:min(quantile.Bin(gaps[:], 0.5)*3/2+1, len(gaps))] {
			sum, count = sum+gap*n, count+n
		}
		j.typeSize = min(max(float64(sum)/float64(count)/emsPerStem, minEm), maxEm)
	}
	return j.typeSize
}

// stemsIn returns where ink starts in a row, in room. Ink starts below the level dark, and ends at light.
func stemsIn(row []uint8, dark, light uint8, room []int) []int {
	stems, inked := room[:0], uint64(0)
	for x := 0; x < len(row); x += 64 {
		solid, faint := below(row[x:min(x+64, len(row))], dark, light)
		// As the carry of a sum does, ink begins where both bits are set, and runs on while one is.
		sum, next := bits.Add64(solid, solid|faint, inked)
		for starts := solid &^ (sum ^ solid ^ (solid | faint)); starts != 0; starts &= starts - 1 {
			stems = append(stems, x+bits.TrailingZeros64(starts))
		}
		inked = next
	}
	return stems
}

// below returns, for each of two levels, a bit for each of up to 64 pixels that is set where the pixel is darker.
func below(pixels []uint8, a, b uint8) (belowA, belowB uint64) {
	const ones, tops, gather = 0x0101_0101_0101_0101, 0x8080_8080_8080_8080, 0x0002_0408_1020_4081
	less := func(x, y uint64) uint64 { return (^x&y | ^(x^y)&^((x|tops)-y&^tops)) & tops * gather >> 56 }
	var padded [64]uint8
	copy(padded[:], pixels)
	for at := 0; at < len(padded); at += 8 {
		eight := binary.LittleEndian.Uint64(padded[at:])
		belowA, belowB = belowA|less(eight, ones*uint64(a))<<at, belowB|less(eight, ones*uint64(b))<<at
	}
	within := uint64(1)<<len(pixels) - 1
	return belowA & within, belowB & within
}
