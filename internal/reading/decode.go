package reading

import "math"

// Scores are the logarithms of the chances of each class at each frame of a strip.
type Scores struct {
	Values  []float32 // [frame, class]
	Classes int
}

// Frames returns how many frames have scores.
func (s Scores) Frames() int { return len(s.Values) / s.Classes }

func (s Scores) at(frame int) []float32 { return s.Values[frame*s.Classes:][:s.Classes] }

// Letter is a letter or a space that was read.
type Letter struct {
	Mark
	Confidence float32 // from 0 to 1
}

// Confidence returns the mean of that in the letters, which are not the spaces.
func Confidence(letters []Letter) float32 {
	var sum, count float32
	for _, letter := range letters {
		if letter.Class != Space {
			sum, count = sum+letter.Confidence, count+1
		}
	}
	return sum / max(count, 1)
}

// Likeliest returns the letters that the likeliest class of each frame spells.
func (s Scores) Likeliest() []Letter {
	path := make([]Class, s.Frames())
	for frame := range path {
		scores := s.at(frame)
		if scores[Blank] > -math.Ln2 { // as most are
			continue
		}
		for class, score := range scores {
			if score > scores[path[frame]] {
				path[frame] = Class(class)
			}
		}
	}
	return s.spell(path)
}

// spell returns the letters of a class for each frame: one for each run of a class but Blank.
func (s Scores) spell(path []Class) (letters []Letter) {
	for first, end := 0, 0; first < len(path); first = end {
		class, best := path[first], float32(math.Inf(-1))
		for ; end < len(path) && path[end] == class; end++ {
			best = max(best, s.at(end)[class])
		}
		letter := Letter{Mark{class, float32(first+end) / 2}, float32(math.Exp(float64(best)))}
		if class == Unknown {
			letter.Confidence = 0
		}
		if class != Blank {
			letters = append(letters, letter)
		}
	}
	return letters
}
