// Package feed turns datasets and streams into samples for the trainer: in their stored order, or
// shuffled, mixed and batched from a position that a resumed run can return to.
package feed

import (
	"fmt"

	"foxing/datasets/store"
	"foxing/internal/reading"
	"foxing/internal/transcript"
	"foxing/page"
)

// Labels are the columns of Foxing's datasets that objectives use.
type Labels struct {
	Label         *float64 // a class's number, or a score
	AnswerPatches []int32
	AnswerBoxes   []page.Box `json:",omitempty"`
	OCRText       string     `column:"ocr_text" json:",omitempty"`
	TextPatches   int32      // the patches down to the last row of text, or in use in a strip; 0 means all
	// Tokens are the text to predict. The other two are what is drawn: masked, or the text before.
	Tokens, InputTokens, ContextTokens []int32
	Material
	// Lettering is read only where there are letters, since words and lines are costly to read.
	Lettering *reading.Lettering `column:"-" json:",omitempty"`
}

const lettersColumn = "letters"

// Sample is one image on its way to a network.
type Sample struct {
	Labels
	Image   page.Image  // empty until decoded
	Stored  store.Image // the image as a file, if it came as one
	Origin  string      // the file or stream that it came from
	Index   int64       // its index column
	Draw    int64       // its place among all that the run has drawn, which decides its mask
	Mask    []bool      // the patches to hide, in place of random ones
	Wording *Wording    // for a text model, once the image has been read
	Note    any         // whatever the caller wants back with the results
}

// Wording is what an image is read to say: one sentence or two, or a question and its context.
type Wording struct {
	First  string
	Second transcript.Transcript // only a context has the boxes of its words
	Paired bool
}

// Decode fills in the image from the stored file, if it has not been.
func (s *Sample) Decode() error {
	if s.Image.Pix != nil {
		return nil
	}
	if err := s.Stored.Decode(&s.Image); err != nil {
		return fmt.Errorf("%s: %w", s, err)
	}
	return nil
}

func (s Sample) String() string { return fmt.Sprintf("%s, row %d", s.Origin, s.Index) }

// numberedGroup is a row group and the number of rows before it in its split.
type numberedGroup struct {
	store.Group
	first    int64
	indexed  bool // Foxing wrote it
	lettered bool
}

func groupsOf(dataset *store.Dataset, splits ...string) []numberedGroup {
	var groups []numberedGroup
	var rows int64
	for _, split := range splits {
		for _, group := range dataset.Groups(split) {
			groups = append(groups, numberedGroup{group, rows, dataset.Manifest != nil, dataset.Manifest != nil && dataset.Has(lettersColumn)})
			rows += int64(group.Rows)
		}
	}
	return groups
}

// read returns the group's samples. A foreign dataset's other columns may mean anything, so only
// its images are read, and its rows are numbered in order.
func (g numberedGroup) read() ([]Sample, error) {
	images, err := store.Read[struct{ Image store.Image }](g.Group)
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(images))
	for i, row := range images {
		samples[i] = Sample{Stored: row.Image, Origin: g.Path, Index: g.first + int64(i)}
	}
	if g.indexed {
		type columns struct {
			Index int64
			Labels
		}
		err = join(samples, g.Group, func(s *Sample, row columns) { s.Index, s.Labels = row.Index, row.Labels })
	}
	if g.lettered && err == nil {
		err = join(samples, g.Group, func(s *Sample, row reading.Lettering) { s.Lettering = &row })
	}
	return samples, err
}

// join reads more columns of a group into its samples.
func join[Columns any](samples []Sample, group store.Group, set func(*Sample, Columns)) error {
	rows, err := store.Read[Columns](group)
	for i, row := range rows {
		set(&samples[i], row)
	}
	return err
}
