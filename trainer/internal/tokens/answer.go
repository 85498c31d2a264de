package tokens

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxAnswerTokens is the longest answer that is looked for, as in transformers' example for SQuAD.
const maxAnswerTokens = 30

// Fold turns the long s, the ligatures and the curled quotes of print into what text models have learnt from.
var Fold = strings.NewReplacer(
	"ſ", "s", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st",
	"‘", "'", "’", "'", "“", `"`, "”", `"`,
).Replace

// Context is a text in which answers are looked for.
type Context struct {
	framer Framer
	text   string
	ids    []int32
	words  []word // of each token
}

// word is text[start:end], and the number of tokens before it.
type word struct{ start, end, before int }

// Context encodes a text word by word, which gives the ids of the whole with single spaces in it.
func (f Framer) Context(text string) *Context {
	c := &Context{framer: f, text: text}
	end := 0
	for field := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], field)
		end = start + len(field)
		w := word{start, end, len(c.ids)}
		for _, id := range c.encode(w, end) {
			c.ids, c.words = append(c.ids, id), append(c.words, w)
		}
	}
	return c
}

// encode returns the ids of a word up to a byte of the text.
func (c *Context) encode(w word, end int) []int32 {
	if w.before == 0 {
		return c.framer.Encode(Fold(c.text[w.start:end]))
	}
	return c.framer.Encode(" " + Fold(c.text[w.start:end]))
}

// Window is a question and a stretch of a context.
type Window struct {
	Sequence
	context     *Context
	first, size int // in the context's tokens
}

// Windows puts a question to all of the context. Neighbours share a quarter, so that an answer stands
// whole in one of them with some text around it. The question gets at most a quarter of the room.
func (c *Context) Windows(question string) (windows []Window) {
	asked := c.framer.Encode(Fold(strings.TrimSpace(question)))
	asked = asked[:min(len(asked), c.framer.pairRoom()/4)]
	room := c.framer.pairRoom() - len(asked)
	for first := 0; ; first += room - room/4 {
		size := min(room, len(c.ids)-first)
		windows = append(windows, Window{c.framer.join(asked, c.ids[first:first+size]), c, first, size})
		if first+size == len(c.ids) {
			return windows
		}
	}
}

// Answer is the likeliest stretch of a context's text, from byte Start up to End.
type Answer struct {
	Start, End int
	Confidence float32 // the probability of its start times that of its end
	Found      bool    // it is likelier than that there is no answer
}

// Answer reads the logits [place, 2] of starting and of ending at each of the window's places. The
// first place stands for no answer, and the question's do not count.
func (w Window) Answer(logits []float32) Answer {
	var shares [2][]float64 // of no answer, and of each of the context's tokens
	for side := range shares {
		scores := []float64{float64(logits[side])}
		for i := range w.size {
			scores = append(scores, float64(logits[2*(w.Second+i)+side]))
		}
		shares[side] = softmax(scores)
	}
	first, last, best := 0, 0, -1.0
	for i := range w.size {
		for j := i; j < min(w.size, i+maxAnswerTokens); j++ {
			if share := shares[0][1+i] * shares[1][1+j]; share > best {
				first, last, best = i, j, share
			}
		}
	}
	if best < 0 {
		return Answer{}
	}
	start, end := w.context.bytes(w.first+first, w.first+last)
	return Answer{start, end, float32(best), best > shares[0][0]*shares[1][0]}
}

func softmax(scores []float64) []float64 {
	highest, total := slices.Max(scores), 0.0
	for i, score := range scores {
		scores[i] = math.Exp(score - highest)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return scores
}

// bytes returns where the tokens from first to last are in the text. It cuts words only beside punctuation.
func (c *Context) bytes(first, last int) (start, end int) {
	from, to := c.words[first], c.words[last]
	start, end = from.start, to.end
	for _, at := range c.joints(from) {
		if from.before+len(c.encode(from, at)) <= first {
			start = at
		}
	}
	for _, at := range slices.Backward(c.joints(to)) {
		if at > start && to.before+len(c.encode(to, at)) > last {
			end = at
		}
	}
	return start, end
}

// joints returns the bytes within a word that have punctuation on one side.
func (c *Context) joints(w word) (joints []int) {
	const most = 16 // a row of leaders is no word
	for i, r := range c.text[w.start:w.end] {
		before, _ := utf8.DecodeLastRuneInString(c.text[:w.start+i])
		if i > 0 && len(joints) < most && (unicode.IsPunct(r) || unicode.IsPunct(before)) {
			joints = append(joints, w.start+i)
		}
	}
	return joints
}

// Places returns those of the first and the last token of the words from byte start up to end,
// less any punctuation around them. Both are 0 if the window has none.
func (w Window) Places(start, end int) (first, last int32) {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsSymbol(r) }
	for i, own := range w.context.words[w.first : w.first+w.size] {
		if place := w.Second + i; own.end > start && own.start < end && strings.ContainsFunc(w.context.framer.Text(w.IDs[place]), isLetter) {
			last = int32(place)
			if first == 0 {
				first = last
			}
		}
	}
	return first, last
}
