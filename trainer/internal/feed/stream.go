package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/chance"
	"foxing/internal/reading"
)

// ErrEnded is the end of a stream whose writer finished.
var ErrEnded = errors.New("the stream ended")

// shuffledRows of a stream that is not typeset are shuffled together, in at most 830 MB of pixels.
const shuffledRows = 2048

// stream draws the training rows of an Arrow stream, each once. It validates only on rows that its
// writer marked, since it cannot know what the rows still to come will show.
type stream struct {
	rows      *store.Stream
	seed      uint64
	at        Place
	sides     sides
	block     []Sample
	blockRows int
	kept      int64 // the rows read for training
	emitted   int64
	room      int      // for validation rows
	held      []uint64 // their lots, sorted
	ended     error
}

func openStream(ctx context.Context, options Options, sides sides) (*stream, error) {
	rows, err := store.ReadStream(interruptible{ctx, options.Stdin})
	if err != nil {
		return nil, fmt.Errorf("stdin: %w", err)
	}
	manifest := rows.Manifest
	s := &stream{rows: rows, seed: options.Seed, sides: sides, blockRows: shuffledRows}
	s.at = Place{Source: identify(manifest, nil), Facts: factsOf(manifest)}
	if s.at.Typeset {
		s.at.Source, s.blockRows = fmt.Sprint(manifest.Kind, ", seed ", manifest.Seed), 1
	}
	return s, nil
}

// upgrade cannot tell whether the text that a typeset stream now holds out was trained on before.
func (s *stream) upgrade() bool {
	s.at.Unscored = s.at.Typeset
	return true
}

// start makes room for count validation rows, of which a resumed run holds some already.
func (s *stream) start(count, held int) error {
	if !s.at.Unscored {
		s.room = count
	}
	if !s.at.Typeset {
		return nil // next reads it from the start, exactly as before, and passes over what was used
	}
	s.held, s.emitted = make([]uint64, held), s.at.Drawn
	if start := s.rows.Manifest.Start; start < s.at.NextIndex {
		return fmt.Errorf("the stream starts at index %d, but the run has already seen those up to %d; "+
			"go on with `synth generate --start %d`, which `trainer position RUN` prints", start, s.at.NextIndex-1, s.at.NextIndex)
	}
	return nil
}

func (s *stream) validates() bool { return s.room > 0 && (!s.at.Typeset || s.at.Validation > 0) }

func (s *stream) advice() string {
	if s.at.Typeset && s.at.Validation > 0 && !s.at.Unscored {
		return "no held-out row has come through the pipe yet"
	}
	if s.rows.Has("sentence1") || s.rows.Has("answer_patches") {
		return "a pipe may bring its validation rows last, or none, so write a folder and train on that"
	}
	return adviceFor(s.at, s.rows.Has)
}

func lotOf(index int64) uint64 { return chance.Hash(strconv.FormatInt(index, 10)) }

// admit reports whether a marked row joins the validation rows. Typeset rows come in no order, so
// the first will do; of others, those with the lowest lots stay.
func (s *stream) admit(sample Sample) bool {
	keys, lot := sample.keys(), lotOf(sample.Index)
	at, _ := slices.BinarySearch(s.held, lot)
	if s.at.Typeset {
		at = len(s.held)
	}
	if at >= s.room || s.sides.training.hasAny(keys) {
		return false
	}
	s.sides.validation.add(keys)
	s.held = slices.Insert(s.held, at, lot)
	s.held = s.held[:min(len(s.held), s.room)]
	return true
}

func (s *stream) place() *Place { return &s.at }

func (s *stream) next(hold func(Sample)) (Sample, error) {
	for {
		if s.emitted < s.at.Drawn {
			s.fill(func(Sample) {})
		} else {
			s.fill(hold)
		}
		if len(s.block) == 0 {
			return Sample{}, s.ended
		}
		sample := pop(&s.block)
		s.emitted++
		if s.emitted > s.at.Drawn {
			s.at.Drawn = s.emitted
			if s.at.Typeset {
				s.at.NextIndex = sample.Index + 1
			}
			return sample, nil
		}
	}
}

// fill reads and shuffles the next block, if the last is used up.
func (s *stream) fill(hold func(Sample)) {
	if len(s.block) > 0 {
		return
	}
	for s.ended == nil && len(s.block) < s.blockRows {
		sample, split, err := readRow(s.rows)
		switch {
		case errors.Is(err, io.EOF):
			s.ended = ErrEnded
		case err != nil:
			s.ended = err
		case strings.HasPrefix(split, store.Validation):
			if s.admit(sample) {
				hold(sample)
			}
		case split == store.Train && !s.sides.validation.hasAny(sample.keys()):
			s.sides.training.add(sample.keys())
			s.block = append(s.block, sample)
		}
	}
	shuffle(s.block, s.seed, s.kept)
	s.kept += int64(len(s.block))
}

func readRow(rows *store.Stream) (Sample, string, error) {
	row, err := rows.Next()
	sample := Sample{Image: row.Image, Origin: "stdin", Index: row.Index}
	sample.Image.Pix = slices.Clone(row.Image.Pix)
	if err == nil {
		err = rows.Scan(&sample.Labels)
	}
	if err == nil && rows.Has(lettersColumn) {
		sample.Lettering = new(reading.Lettering)
		err = rows.Scan(sample.Lettering)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("stdin: %w", err)
	}
	return sample, row.Split, err
}
