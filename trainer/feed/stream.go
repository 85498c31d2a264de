package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"foxing/datasets/store"
)

// ErrEnded is the end of a stream whose writer finished.
var ErrEnded = errors.New("the stream ended")

const (
	// shuffledRows of any other stream are shuffled together, in at most 830 MB of pixels.
	shuffledRows = 2048
	// holdEvery makes the validation set of a stream that marks none fill up soon, but not at the
	// cost of all of a short stream.
	holdEvery = 8
	// markedWithin is the number of rows after which a stream that promised validation rows and
	// sent none is taken to have none.
	markedWithin = 2000
)

// synthetic reports whether a stream's rows are independent, and whether it can start at any index.
func synthetic(manifest *store.Manifest) bool {
	return manifest.Kind == "synthetic pages" || manifest.Kind == "text strips"
}

// stream draws the training rows of an Arrow stream, each once.
type stream struct {
	rows       *store.Stream
	options    Options
	at         Place
	block      []Sample
	blockRows  int
	read, kept int64 // rows, and those of them that are for training
	emitted    int64
	room       int // for more validation rows
	promised   bool
	marked     bool
	ended      error
}

func openStream(ctx context.Context, options Options) (*stream, error) {
	rows, err := store.ReadStream(interruptible{ctx, options.Stdin})
	if err != nil {
		return nil, fmt.Errorf("stdin: %w", err)
	}
	manifest := rows.Manifest
	s := &stream{rows: rows, options: options, blockRows: shuffledRows, promised: manifest.Number("validation") > 0}
	s.at.Source = identify(manifest, nil)
	if synthetic(manifest) {
		s.at.Source, s.blockRows = fmt.Sprint(manifest.Kind, ", seed ", manifest.Seed), 1
	}
	return s, nil
}

func (s *stream) reserve(count int) ([]Sample, error) {
	s.room = count
	return nil, nil
}

// resume goes on from where an earlier run, which holds some validation rows, left this stream.
func (s *stream) resume(held int) error {
	manifest := s.rows.Manifest
	if !synthetic(manifest) {
		return nil // next reads it from the start, exactly as before, and passes over what was used
	}
	s.room, s.emitted = s.room-held, s.at.Drawn
	if manifest.Start < s.at.NextIndex {
		return fmt.Errorf("the stream starts at index %d, but the run has already seen those up to %d; "+
			"go on with `synth generate --start %d`, which `trainer position RUN` prints",
			manifest.Start, s.at.NextIndex-1, s.at.NextIndex)
	}
	return nil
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
		if s.emitted++; s.emitted > s.at.Drawn {
			s.at.Drawn = s.emitted
			if synthetic(s.rows.Manifest) {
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
		s.read++
		marked := strings.HasPrefix(split, store.Validation)
		s.marked = s.marked || marked
		spare := !s.marked && (!s.promised || s.read > markedWithin) && (s.rows.Manifest.Start+s.read)%holdEvery == 0
		switch {
		case errors.Is(err, io.EOF):
			s.ended = ErrEnded
		case err != nil:
			s.ended = err
		case s.room > 0 && (marked || spare && split == store.Train):
			s.room--
			hold(sample)
		case split == store.Train:
			s.block = append(s.block, sample)
		}
	}
	shuffle(s.block, s.options.Seed, s.kept)
	s.kept += int64(len(s.block))
}

func readRow(rows *store.Stream) (Sample, string, error) {
	row, err := rows.Next()
	sample := Sample{Image: row.Image, Origin: "stdin", Index: row.Index}
	sample.Image.Pix = slices.Clone(row.Image.Pix)
	if err == nil {
		err = rows.Scan(&sample.Labels)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("stdin: %w", err)
	}
	return sample, row.Split, err
}
