package squad

import (
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/scan/archive"
)

// passage is a context with its questions: the unit of work.
type passage struct {
	text      string // with its accents composed
	scanName  string // as the source has it
	scan      archive.Scan
	split     string
	group     uint64 // the same for passages that share a context or a scan
	questions []question
	fault     error // sets every question aside
}

type question struct {
	place    string // file, position and id
	id, text string
	answer   string // empty if the question has none
	start    int    // of the answer in the context, in code points
	fault    error  // sets the question aside
	faults   []error
	repeats  int // how often it is used; see [balancer]
}

// malformed returns a passage that only reports a fault.
func malformed(place string, fault error) passage {
	return passage{questions: []question{{place: place}}, fault: fault}
}

// newQuestion takes the first of the answers that is where it says. Those that are not go into
// faults, or set the question aside if it has no other.
func newQuestion(place, id, text string, context spellings, answers []gold) question {
	q := question{place: place, id: norm.NFC.String(strings.TrimSpace(id)), text: norm.NFC.String(strings.TrimSpace(text)), repeats: 1}
	if q.id != "" {
		q.place += " (id " + q.id + ")"
	}
	for _, answer := range answers {
		found, start, err := answer.in(context)
		if err != nil {
			q.faults = append(q.faults, err)
		} else if q.answer == "" {
			q.answer, q.start = found, start
		}
	}
	switch {
	case q.text == "":
		q.fault = errors.New("the question is empty")
	case q.answer == "" && len(answers) > 0:
		q.fault, q.faults = q.faults[0], nil
	}
	return q
}
