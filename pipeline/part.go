package pipeline

import (
	"fmt"
	"strconv"
	"strings"
)

// Part is one of several processes that share a run without talking to each other: part Index,
// from 0, of Count. The zero value is the whole run.
type Part struct{ Index, Count int64 }

// Holds reports whether the numbered piece of work falls to this part.
func (p Part) Holds(number int64) bool {
	return p.Count <= 1 || number%p.Count == p.Index
}

// UnmarshalText reads the form I/N.
func (p *Part) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.ParseInt(before, 10, 64)
	count, countErr := strconv.ParseInt(after, 10, 64)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return fmt.Errorf("%q is not I/N with I from 0 to N-1, such as 0/4 or 3/4", text)
	}
	*p = Part{index, count}
	return nil
}
