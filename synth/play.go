package synth

import (
	"math/rand/v2"

	"foxing/synth/internal/glyph"
)

// Play is how far type strays from its place, as it does in a forme that is loosely locked.
type Play struct {
	Wander float64 // the most by which a line leaves its baseline, in ems
	Jitter float64 // the most by which a letter moves by itself, in ems
	Spaces float64 // the most by which a space differs from the others of its line, as a share of them
	Seed   uint64
}

// sway draws the play of one line. It works in whole numbers, for the same page on any processor.
type sway struct {
	moves          bool // letters leave their places
	source         rand.PCG
	wander, jitter glyph.Fixed
	spaces         glyph.Fixed     // as a share of a pixel
	pace           uint64          // 2^48 over the length of a turn
	heights        [16]glyph.Fixed // of the baseline, a turn apart and over again
}

func (s *sway) start(play Play, line int, em glyph.Fixed) {
	s.wander, s.jitter = glyph.Fixed(play.Wander*float64(em)), glyph.Fixed(play.Jitter*float64(em))
	s.spaces, s.moves = glyph.Fixed(play.Spaces*float64(glyph.Pixel)), s.wander > 0 || s.jitter > 0
	s.source.Seed(play.Seed, uint64(line))
	if s.moves {
		const emsToATurn = 5 // about two words
		s.pace = 1 << 48 / uint64(emsToATurn*em)
		for i := range s.heights {
			s.heights[i] = upTo(s.wander, uint16(s.source.Uint64()))
		}
	}
}

// shift returns how far a word moves along its line, given the width of the line's spaces.
func (s *sway) shift(gap glyph.Fixed) glyph.Fixed {
	if s.spaces == 0 {
		return 0
	}
	// The words on both sides of a space move, so each may take half.
	return upTo(gap*s.spaces/glyph.Pixel/2, uint16(s.source.Uint64()))
}

// letter returns how far the letter at x moves: any length across, and whole pixels down.
func (s *sway) letter(x glyph.Fixed) (across glyph.Fixed, down int) {
	turns, bits := uint64(max(x, 0))*s.pace>>32, s.source.Uint64() // in 65536ths
	from, to := s.heights[turns>>16%uint64(len(s.heights))], s.heights[(turns>>16+1)%uint64(len(s.heights))]
	height := from + (to-from)*glyph.Fixed(uint16(turns))>>16
	return upTo(s.jitter, uint16(bits)), (height + upTo(s.jitter, uint16(bits>>16))).Round()
}

// upTo turns random bits into a length from -most up to most.
func upTo(most glyph.Fixed, bits uint16) glyph.Fixed { return most * glyph.Fixed(int16(bits)) >> 15 }
