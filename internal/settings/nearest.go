package settings

import (
	"fmt"
	"strings"

	"foxing/internal/levenshtein"
)

// Unknown returns the error for a name that is not among the known ones, such as a key or a
// preset. It suggests the nearest, or lists them all where none is near.
func Unknown(kind, name string, known []string) error {
	if best, near := nearest(name, known); near {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, best)
	}
	return fmt.Errorf("unknown %s %.60q; the choices are %s", kind, name, strings.Join(known, ", "))
}

// nearest returns the known name that is fewest edits away, and whether a slip could explain them.
func nearest(name string, known []string) (best string, near bool) {
	name = strings.ToLower(name)
	fewest := 0
	for _, candidate := range known {
		if len(name) > 2*len(candidate)+2 {
			continue
		}
		edits := levenshtein.Distance([]byte(name), []byte(candidate))
		plausible := edits <= max(2, len(name)/3, len(candidate)/3) || len(name) > 2 && strings.Contains(candidate, name)
		if plausible && (!near || edits < fewest) {
			best, fewest, near = candidate, edits, true
		}
	}
	return best, near
}
