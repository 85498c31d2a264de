package markup

import (
	"math"
	"slices"

	"foxing/layout"
)

// ranked is a region with its place in the file's reading order.
type ranked struct {
	layout.Region
	rank int
}

// unranked sorts a region that the reading order leaves out after those that it names.
const unranked = math.MaxInt

// ranks numbers the names in a reading order by where each first appears.
type ranks map[string]int

func (r ranks) add(name string) {
	if _, seen := r[name]; !seen && name != "" {
		r[name] = len(r)
	}
}

// of returns the rank of a name, or otherwise where it has none.
func (r ranks) of(name string, otherwise int) int {
	if rank, ok := r[name]; ok {
		return rank
	}
	return otherwise
}

// inOrder returns the text regions by rank, then the others.
func inOrder(found []ranked) []layout.Region {
	slices.SortStableFunc(found, func(a, b ranked) int {
		if a.Kind != b.Kind {
			return int(a.Kind) - int(b.Kind)
		}
		return a.rank - b.rank
	})
	regions := make([]layout.Region, len(found))
	for i, r := range found {
		regions[i] = r.Region
	}
	return regions
}
