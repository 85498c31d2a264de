// Package holdout chooses rows to hold out: a fair sample that shares no text with the rest.
package holdout

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"foxing/internal/chance"
)

// Key stands for a text, whatever its letter case and spacing.
func Key(text string) uint64 {
	return chance.Hash(strings.ToLower(strings.Join(strings.Fields(text), " ")))
}

// Groups are sets of keys that must stay on one side. Each key leads to a smaller one of its set.
type Groups map[uint64]uint64

// Of returns the smallest key in a key's group.
func (g Groups) Of(key uint64) uint64 {
	for {
		next, known := g[key]
		if !known || next == key {
			return key
		}
		g[key] = g[next] // shortens the way for later calls
		key = next
	}
}

// Join makes one group of those of two keys.
func (g Groups) Join(a, b uint64) {
	a, b = g.Of(a), g.Of(b)
	g[a], g[b] = min(a, b), min(a, b)
}

// Sample gathers rows to choose from. The zero value is empty.
type Sample struct {
	groups Groups
	rows   []row
}

type row struct {
	key   uint64
	class string
}

// Add takes the next row, with at least one key. Rows that share a key stay together.
func (s *Sample) Add(class string, keys ...uint64) {
	if s.groups == nil {
		s.groups = Groups{}
	}
	for _, key := range keys[1:] {
		s.groups.Join(keys[0], key)
	}
	s.rows = append(s.rows, row{keys[0], class})
}

// Group returns the same number for all rows that stay together.
func (s *Sample) Group(row int) uint64 { return s.groups.Of(s.rows[row].key) }

// A class of this many rows can spare one, however small the share.
const enoughRows = 5

// Choose says of each row whether it is held out. Each class gives up about the share of its rows,
// and never all. Groups are taken in the order of their hashes, so the order of the rows changes
// nothing, and more rows change little. None is held out if no group can be spared.
func (s *Sample) Choose(share float64) []bool {
	left, members := map[string]int{}, map[uint64][]int{}
	for i, r := range s.rows {
		left[r.class]++
		rank := chance.Hash(strconv.FormatUint(s.Group(i), 16)) // the smallest key would put large groups first
		members[rank] = append(members[rank], i)
	}
	wanted := map[string]int{}
	for class, rows := range left {
		wanted[class] = int(math.Round(share * float64(rows)))
		if rows >= enoughRows {
			wanted[class] = max(wanted[class], 1)
		}
	}
	held, taken := make([]bool, len(s.rows)), false
	var nearest []int // of the groups that can be spared, the one that overshoots least
	nearestGain := math.MinInt
	for _, rank := range slices.Sorted(maps.Keys(members)) {
		group := members[rank]
		gain, spare := s.weigh(group, wanted, left)
		switch {
		case spare && gain >= 0:
			for _, i := range group {
				held[i], taken = true, true
				wanted[s.rows[i].class]--
				left[s.rows[i].class]--
			}
		case spare && gain > nearestGain:
			nearest, nearestGain = group, gain
		}
	}
	if !taken {
		for _, i := range nearest {
			held[i] = true
		}
	}
	return held
}

// weigh returns how much nearer a group would bring the classes to the rows that are wanted of
// them, and whether it would leave each a row for training.
func (s *Sample) weigh(group []int, wanted, left map[string]int) (gain int, spare bool) {
	counts := map[string]int{}
	for _, i := range group {
		class := s.rows[i].class
		counts[class]++
		switch {
		case counts[class] >= left[class]:
			return 0, false
		case counts[class] <= wanted[class]:
			gain++
		default:
			gain--
		}
	}
	return gain, true
}
