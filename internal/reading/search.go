package reading

import (
	"cmp"
	"math"
	"slices"
)

const (
	// languageWeight is below 1 because the network has learnt some of the language too.
	languageWeight = 0.5
	// letterBonus makes up for what every letter costs, or the search would drop doubtful ones.
	letterBonus = 0.3

	beamWidth = 8
	// A class or a reading is given up whose chance, as a logarithm, is so far below certainty or the best.
	hopeless = 7
	// No language saves a line of less confidence, and the search would take longest on it.
	illegible = 0.45
)

// Decoder finds the reading of each line that suits both its scores and a language. It serves one
// goroutine.
type Decoder struct {
	Alphabet *Alphabet
	Language *Language // may be nil

	broken  context // of a word that the last line ended in the middle of
	steps   []step
	beam    []reading
	next    []reading
	classes []Class
}

// A reading is one way to spell the frames so far.
type reading struct {
	context
	class    Class   // of its last frame
	score    float32 // the logarithm of its chance
	step     int32
	hyphened context // before its last character, if that is a hyphen
}

// A step is a frame's class in some reading.
type step struct {
	class  Class
	before int32
}

// NewPage says that the next line does not go on from the last.
func (d *Decoder) NewPage() { d.broken = context{} }

// Letters returns the letters of a line, from left to right.
func (d *Decoder) Letters(scores Scores) []Letter {
	likeliest := scores.Likeliest()
	if d.Language == nil || Confidence(likeliest) < illegible {
		d.broken = context{}
		return likeliest
	}
	// The language runs the way that the line is read.
	_, backwards := inReadingOrder(likeliest, d.Alphabet)
	frames := make([]int, scores.Frames())
	for i := range frames {
		frames[i] = i
	}
	if backwards {
		slices.Reverse(frames)
	}
	d.steps, d.beam = d.steps[:0], append(d.beam[:0], reading{context: d.broken, step: -1})
	for _, frame := range frames {
		d.advance(scores.at(frame))
	}
	best, path := d.finish(), make([]Class, len(frames))
	for i, at := len(frames)-1, best.step; i >= 0; i, at = i-1, d.steps[at].before {
		path[frames[i]] = d.steps[at].class
	}
	d.broken = best.hyphened
	return scores.spell(path)
}

// advance extends every reading by one frame.
func (d *Decoder) advance(scores []float32) {
	d.classes, d.next = candidates(d.classes[:0], scores), d.next[:0]
	for _, before := range d.beam {
		for _, class := range d.classes {
			r := before
			r.class, r.score = class, before.score+scores[class]
			if class != Blank && class != before.class {
				d.spellOn(&r)
			}
			d.keep(r)
		}
	}
	slices.SortFunc(d.next, func(a, b reading) int { return cmp.Compare(b.score, a.score) })
	d.beam = d.beam[:0]
	for _, r := range d.next[:min(len(d.next), beamWidth)] {
		if r.score >= d.next[0].score-hopeless {
			d.steps = append(d.steps, step{r.class, r.step})
			r.step = int32(len(d.steps) - 1)
			d.beam = append(d.beam, r)
		}
	}
}

// candidates appends the classes that are not hopeless at a frame.
func candidates(classes []Class, scores []float32) []Class {
	const certain = -0.001 // leaves less to all others than the least that counts
	if scores[Blank] > certain {
		return append(classes, Blank)
	}
	for class, score := range scores {
		if score >= -hopeless {
			classes = append(classes, Class(class))
		}
	}
	if len(classes) == 0 { // of thousands of classes, none may be likely
		return append(classes, Blank)
	}
	return classes
}

// spellOn adds a reading's new letter to its word.
func (d *Decoder) spellOn(r *reading) {
	letter := d.Alphabet.Letter(r.class)
	if letter == ' ' && (r.context == d.broken || r.last == '-') {
		return // before a line's first word, or after a hyphen that may be its end
	}
	before := r.context
	score, after := d.Language.after(before, letter)
	r.context, r.hyphened = after, context{}
	if letter == '-' { // which may come anywhere in a word
		score, r.hyphened = 0, before
	}
	r.score += languageWeight*score + letterBonus
}

// keep adds a reading, or joins it to one that nothing to come can tell from it.
func (d *Decoder) keep(r reading) {
	for i := range d.next {
		if other := &d.next[i]; other.class == r.class && other.context == r.context && other.hyphened == r.hyphened {
			both := max(r.score, other.score) + float32(math.Log1p(math.Exp(-math.Abs(float64(r.score-other.score)))))
			if r.score > other.score {
				*other = r
			}
			other.score = both
			return
		}
	}
	d.next = append(d.next, r)
}

// finish ends the last word of each reading, and returns the best.
func (d *Decoder) finish() reading {
	best := reading{score: float32(math.Inf(-1))}
	for _, r := range d.beam {
		score, _ := d.Language.after(r.context, ' ')
		r.score += languageWeight * score
		if r.score > best.score {
			best = r
		}
	}
	return best
}
