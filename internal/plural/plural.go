// Package plural puts a count before a noun, for messages.
package plural

import (
	"strconv"
	"strings"
)

// Count returns "2 pages" or "1 page". The noun is given in the plural, and is the first word of
// what may be a phrase.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		first, _, _ := strings.Cut(noun, " ")
		noun = strings.TrimSuffix(first, "s") + noun[len(first):]
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}
