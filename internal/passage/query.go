package passage

import (
	"math"
	"slices"
	"sort"
)

// Query compares passages with what a user typed. It is for use by one goroutine.
type Query struct {
	Grams   []Gram    // without repeats
	Weights []float64 // of each gram: the rarer, the more

	typed, text folded
	places      map[Gram]int // in Grams
	shares      []float64    // of the passages that have each gram
	pattern     *pattern
	counts      []float64
	total       float64 // of the weights
}

// NewQuery returns a query that must be weighed before it is used.
func NewQuery(text string) *Query {
	q := &Query{places: map[Gram]int{}}
	q.typed.set(text)
	for at := 0; at+gramLength <= len(q.typed.runes); at++ {
		g := gramAt(q.typed.runes, at)
		if _, seen := q.places[g]; !seen {
			q.places[g], q.Grams = len(q.Grams), append(q.Grams, g)
		}
	}
	q.pattern, q.counts = newPattern(q.typed.runes), make([]float64, len(q.Grams))
	return q
}

// smallIndex passages are added to all, since a share of very few says nothing.
const smallIndex = 10

// Weigh takes the number of passages that have each gram, and the number of all passages.
func (q *Query) Weigh(having []int64, all int64) {
	for _, n := range having {
		weight := math.Log(1 + (float64(all-n)+0.5)/(float64(n)+0.5))
		q.Weights, q.shares, q.total = append(q.Weights, weight), append(q.shares, float64(n)/float64(all+smallIndex)), q.total+weight
	}
}

// Match says how much of a query's wording a passage has.
type Match struct {
	// Grams is BM25 over grams, scaled so that a passage of usual length with each of them once has 1.
	Grams float64
	// Phrase is 1 if the query stands there letter for letter, and falls to 0 with the edits that it needs.
	Phrase float64
	// Place is where it stands, if it is near enough to be recognised. It may end in the following text.
	Place Span
}

// The constants of BM25.
const (
	saturation   = 1.2
	lengthWeight = 0.75
	usualLength  = 600 // letters and gaps
)

// Match compares the query with a passage, given the text that follows it on its page.
func (q *Query) Match(passage, following string) (m Match) {
	const recognisable = 0.6 // one letter in five is wrong
	f := &q.text
	f.set(passage + following[:min(len(following), 3*q.pattern.length)])
	own := max(1, sort.SearchInts(f.from, len(passage)+1))
	edits, last := q.pattern.nearest(f.runes)
	if last-q.pattern.length+gramLength > own { // the next passage has it whole
		edits, last = q.pattern.nearest(f.runes[:own])
	}
	m.Phrase = q.pattern.likeness(edits)
	if m.Phrase >= recognisable {
		m.Place = f.wordsBetween(last-q.pattern.length+2, last-1)
		own = max(own, last+1)
	}
	clear(q.counts)
	for at := 0; at+gramLength <= own; at++ {
		if i, ok := q.places[gramAt(f.runes, at)]; ok {
			q.counts[i]++
		}
	}
	damping := saturation * (1 - lengthWeight + lengthWeight*float64(own)/usualLength)
	for i, count := range q.counts {
		m.Grams += q.Weights[i] / q.total * count * (saturation + 1) / (count + damping)
	}
	return m
}

// wordsBetween returns the words of which at least half lies from one rune to another.
func (f *folded) wordsBetween(from, to int) (s Span) {
	for first, last := range f.words {
		if inside := min(to, last-1) - max(from, first+1) + 1; 2*inside >= last-first-1 {
			if s.End == 0 {
				s.Start = f.from[first+1]
			}
			s.End = f.from[last]
		}
	}
	return s
}

// Marks returns the words of a passage that resemble one of the query's, but for the commonest.
func (q *Query) Marks(passage string) (marks []Span) {
	var wanted [][]Gram
	for first, last := range q.typed.words {
		grams, common := q.typed.gramsBetween(first, last), 0.15
		if len(grams) <= 2 { // three letters, as in most words that mean little
			common = 0.02
		}
		if slices.ContainsFunc(grams, func(g Gram) bool { return q.shares[q.places[g]] < common }) {
			wanted = append(wanted, grams)
		}
	}
	f := &q.text
	f.set(passage)
	for first, last := range f.words {
		grams := f.gramsBetween(first, last)
		if slices.ContainsFunc(wanted, func(other []Gram) bool { return resemble(grams, other) }) {
			marks = append(marks, f.span(first, last))
		}
	}
	return marks
}

func (f *folded) gramsBetween(first, last int) (grams []Gram) {
	for at := first; at+gramLength-1 <= last; at++ {
		grams = append(grams, gramAt(f.runes, at))
	}
	return grams
}

// resemble reports whether two words share more than half their grams.
func resemble(a, b []Gram) bool {
	shared := 0
	for _, g := range a {
		if slices.Contains(b, g) {
			shared++
		}
	}
	return 4*shared > len(a)+len(b)
}
