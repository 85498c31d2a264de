package markup

import (
	"cmp"
	"math"
	"slices"

	"foxing/layout"
)

// ranked is a region with its place in the file's reading order.
type ranked struct {
	layout.Region
	rank int
	from element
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

// sortIfNumbered sorts elements by their numbers, unless one has none.
func sortIfNumbered(elements []element, numberOf func(element) (int, bool)) {
	numbers := map[int32]int{}
	for _, e := range elements {
		number, ok := numberOf(e)
		if !ok {
			return
		}
		numbers[e.index] = number
	}
	slices.SortStableFunc(elements, func(a, b element) int { return cmp.Compare(numbers[a.index], numbers[b.index]) })
}

// inOrder returns the text regions by rank, then the others. Each has an outline: one that cannot be
// given any is left out if it is empty, and is the document's error if it has text.
func inOrder(found []ranked) []layout.Region {
	slices.SortStableFunc(found, func(a, b ranked) int {
		if a.Kind != b.Kind {
			return int(a.Kind) - int(b.Kind)
		}
		return cmp.Compare(a.rank, b.rank)
	})
	regions := make([]layout.Region, 0, len(found))
	for _, r := range found {
		completeOutlines(&r.Region)
		if r.Polygon != nil {
			regions = append(regions, r.Region)
		} else if r.Text != "" {
			r.from.fail("has text, but no coordinates that say where it is")
		}
	}
	return regions
}
