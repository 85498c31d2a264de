package textindex

import (
	"cmp"
	"math"
	"slices"
)

// shortlist keeps the ids with the highest scores, and of equal ones the first offered.
type shortlist struct {
	size    int
	least   float32 // a score that is too low to get in
	entries []shortlisted
}

type shortlisted struct {
	id    int64
	score float32
}

func newShortlist(size int) *shortlist { return &shortlist{size: size, least: -math.MaxFloat32} }

func (s *shortlist) offer(id int64, score float32) {
	if score <= s.least {
		return
	}
	if s.entries = append(s.entries, shortlisted{id, score}); len(s.entries) >= 2*s.size {
		s.trim()
		s.least = s.entries[s.size-1].score
	}
}

func (s *shortlist) trim() {
	slices.SortFunc(s.entries, func(a, b shortlisted) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) })
	s.entries = s.entries[:min(len(s.entries), s.size)]
}

func (s *shortlist) ids() (ids []int64) {
	s.trim()
	for _, entry := range s.entries {
		ids = append(ids, entry.id)
	}
	return ids
}
