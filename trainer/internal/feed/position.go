package feed

import (
	"errors"
	"fmt"
	"slices"
)

// Place is how far a run has come in one dataset.
type Place struct {
	Source    string `json:"source"` // identifies the dataset by its contents
	Drawn     int64  `json:"drawn"`
	NextIndex int64  `json:"next_index,omitempty"` // of a stream of typeset rows
	Facts
	Spare Spans `json:"spare,omitempty"` // the training rows that the run holds out
	// Unscored data gives no validation rows, because the network may have seen what they show.
	Unscored bool `json:"unscored,omitempty"`
}

// Position is how far a run has come in all that it has ever read, the current datasets first.
type Position []Place

// NextIndex returns the index from which a stream of typeset rows should go on.
func (p Position) NextIndex() int64 {
	for _, place := range p {
		if place.NextIndex > 0 {
			return place.NextIndex
		}
	}
	return 0
}

// Recorded reports whether the facts of every dataset are known. Release 0.1.0 kept none, and held
// out rows that overlap with the rest.
func (p Position) Recorded() bool {
	return !slices.ContainsFunc(p, func(place Place) bool { return !place.recorded() })
}

func (f *Feed) position() (position Position) {
	for _, s := range f.sources {
		position = append(position, *s.place())
	}
	return append(position, f.former...)
}

// ErrOtherData is the refusal to resume a run on data that it did not begin with.
var ErrOtherData = errors.New("the run began with other data")

// resume moves to where a run stopped. More rows of the same recipe and inputs are welcome, such as
// those of another seed.
func (f *Feed) resume(position Position) error {
	if len(position) == 0 {
		return nil
	}
	f.former = slices.Clone(position)
	for _, place := range position {
		f.draws += place.Drawn
	}
	for i, s := range f.sources {
		at := s.place()
		_, piped := s.(*stream)
		alike := func(p Place) bool { return p.difference(at.Facts) == "" }
		same := slices.IndexFunc(f.former, func(p Place) bool { return p.Source == at.Source && (alike(p) || !p.recorded()) })
		switch {
		case same >= 0:
			was := f.former[same]
			f.former = slices.Delete(f.former, same, same+1)
			at.Drawn, at.NextIndex, at.Spare, at.Unscored = was.Drawn, was.NextIndex, was.Spare, was.Unscored
			if !was.recorded() {
				f.Changed = s.upgrade() || f.Changed
			}
		case slices.ContainsFunc(position, alike), !position.Recorded() && piped && !at.Typeset:
			at.Unscored = slices.ContainsFunc(position, func(p Place) bool { return p.Unscored && alike(p) })
			f.Changed = true
			f.Notes = append(f.Notes, fmt.Sprintf("the rows of %s are new to this run, and are read from their start", f.Data[i].Name))
		case position[0].recorded():
			return fmt.Errorf("%w: %s has %s", ErrOtherData, f.Data[i].Name, position[min(i, len(position)-1)].difference(at.Facts))
		default:
			return fmt.Errorf("%w than %s", ErrOtherData, f.Data[i].Name)
		}
	}
	for _, was := range f.former {
		kept := slices.ContainsFunc(f.sources, func(s source) bool { return was.difference(s.place().Facts) == "" })
		if was.recorded() && !kept {
			return fmt.Errorf("%w: one of its datasets is missing", ErrOtherData)
		}
	}
	return nil
}
