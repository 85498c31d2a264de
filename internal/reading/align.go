package reading

import (
	"math"
	"slices"
	"strings"
)

// Truth is a letter or a space of a known text, with the place at which it fits best.
type Truth struct {
	Text   string
	Middle float32 // in frames
}

// Align gives each character of a line's text its place, from left to right. It also returns the
// share of them that the scores agree with, which is low for the text of another line.
func (s Scores) Align(text string, alphabet *Alphabet) (_ []Truth, agreed float64) {
	text = Spelling(strings.Join(strings.Fields(text), " "))
	// An alphabet that has all its characters lets the text be put in order as readings are.
	wider := NewAlphabet(Extended(string(alphabet.letters), text))
	var letters []Letter
	for _, class := range wider.Classes(text) {
		letters = append(letters, Letter{Mark: Mark{Class: class}})
	}
	letters = fromLeft(letters, wider)
	longS := alphabet.classes['ſ']
	scoreOf := func(frame int, class Class) float32 {
		scores := s.at(frame)
		switch {
		case int(class) >= s.Classes: // a new letter is wherever the reader sees any
			return slices.Max(scores[Unknown:])
		case longS != Blank && class != Blank && wider.Letter(class) == 's': // many transcribe both kinds so
			return max(scores[class], scores[longS])
		}
		return scores[class]
	}
	frames := bestFrames(letters, s.Frames(), scoreOf)
	if frames == nil {
		return nil, 0
	}
	const plausible = -3 // the logarithm of a twentieth
	truths := make([]Truth, len(letters))
	for i, letter := range letters {
		truths[i] = Truth{string(wider.Letter(letter.Class)), float32(frames[i]) + 0.5}
		if scoreOf(frames[i], letter.Class) > plausible {
			agreed++
		}
	}
	return truths, agreed / float64(len(letters))
}

// bestFrames returns, by Viterbi's method, the frame at which each letter is likeliest on the best
// path that spells them all, or nil if they cannot fit.
func bestFrames(letters []Letter, frames int, scoreOf func(frame int, class Class) float32) []int {
	const mostCells = 1 << 26    // a line of 3,000 letters
	states := 2*len(letters) + 1 // a blank before and after each letter
	if len(letters) == 0 || len(letters) > frames || states*frames > mostCells {
		return nil
	}
	classOf := func(state int) Class {
		if state%2 == 0 {
			return Blank
		}
		return letters[state/2].Class
	}
	never := float32(math.Inf(-1))
	best, moves := slices.Repeat([]float32{never}, states), make([]uint8, frames*states)
	best[0] = 0
	for frame := range frames {
		for state := states - 1; state >= 0; state-- {
			move := 0
			for back := 1; back <= min(state, 2); back++ {
				skips := back == 2 && (state%2 == 0 || classOf(state) == classOf(state-2))
				if !skips && best[state-back] > best[state-move] {
					move = back
				}
			}
			best[state], moves[frame*states+state] = best[state-move]+scoreOf(frame, classOf(state)), uint8(move)
		}
	}
	state := states - 1
	if best[state-1] > best[state] {
		state--
	}
	if best[state] == never {
		return nil
	}
	places := slices.Repeat([]int{-1}, len(letters))
	for frame := frames - 1; frame >= 0; frame-- {
		if i := state / 2; state%2 == 1 && (places[i] < 0 || scoreOf(frame, classOf(state)) > scoreOf(places[i], classOf(state))) {
			places[i] = frame
		}
		state -= int(moves[frame*states+state])
	}
	return places
}
