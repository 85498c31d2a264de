package corpus

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"foxing/internal/holdout"
	"foxing/internal/option"
)

var errCannotPart = option.Errorf("{Validation|--validation} needs more text: no paragraph can be held out that shares nothing with the rest")

// The units in which text is held out. The largest that serves is taken.
const (
	byDocument = iota
	byPassage
	byParagraph
	units
)

var unitNotes = [units]string{
	byPassage:   "too few different documents to hold out whole ones, so validation takes passages from within them",
	byParagraph: "too few different passages to hold out whole ones, so validation takes single paragraphs",
}

// split says which paragraphs are held out.
type split struct {
	Share float64 // that was asked for
	Held  []byte  // a bit for each paragraph; nil if none is
	Note  string
}

type hashRange struct{ Low, High uint32 }

func (r hashRange) with(hash uint32) hashRange { return hashRange{min(r.Low, hash), max(r.High, hash)} }

// A mark is the fingerprint of a paragraph, with the hashes of the units that it is in. The marks
// of the source's own paragraphs that were joined into it follow it.
type mark struct {
	text   uint64
	hashes [units]uint32
	opens  bool
}

const markBytes = 8 + 4*units + 1

func (m mark) appendTo(data []byte) []byte {
	data = binary.LittleEndian.AppendUint64(data, m.text)
	for _, hash := range m.hashes {
		data = binary.LittleEndian.AppendUint32(data, hash)
	}
	if m.opens {
		return append(data, 1)
	}
	return append(data, 0)
}

// splitter cuts a corpus by its marks. Only those of the held-out side are ever in memory.
type splitter struct {
	marks      *io.SectionReader
	ranges     [units]hashRange
	paragraphs int64
}

func (s splitter) split(ctx context.Context, share float64) (split, error) {
	best, most := split{Share: share}, int64(0)
	for unit, hashes := range s.ranges {
		wanted := uint32(share * math.MaxUint32)
		threshold := min(max(wanted, hashes.Low+1), hashes.High) // which leaves text on both sides
		if hashes.Low == hashes.High || unit == byDocument && threshold != wanted {
			continue
		}
		held, chosen, kept, err := s.cut(ctx, unit, threshold)
		if err != nil {
			return split{}, err
		}
		if kept > most {
			best.Held, best.Note, most = held, unitNotes[unit], kept
			if threshold != wanted {
				best.Note = "too little text for the share to hold out, so the smaller split gets the least that it can"
			}
		}
		// Two editions of each book would otherwise leave next to nothing.
		if 2*kept >= chosen {
			break
		}
	}
	return best, nil
}

// cut chooses the paragraphs whose unit's hash is below the threshold. It keeps those of them that
// share no text with training, nor with one that is given back to it.
func (s splitter) cut(ctx context.Context, unit int, threshold uint32) (held []byte, chosen, kept int64, _ error) {
	const trained = 0 // the smallest key, so it names any group that it is in
	groups := holdout.Groups{}
	held = make([]byte, (s.paragraphs+7)/8)
	gather := func(_ int64, paragraph, m mark) {
		if paragraph.hashes[unit] < threshold {
			groups.Join(paragraph.text, m.text)
		}
	}
	giveBack := func(_ int64, paragraph, m mark) {
		if _, known := groups[m.text]; known && paragraph.hashes[unit] >= threshold {
			groups.Join(m.text, trained)
		}
	}
	keep := func(number int64, _, m mark) {
		if !m.opens || m.hashes[unit] >= threshold {
			return
		}
		chosen++
		if groups.Of(m.text) != trained {
			held[number/8] |= 1 << (number % 8)
			kept++
		}
	}
	for _, pass := range []func(int64, mark, mark){gather, giveBack, keep} {
		if err := errors.Join(s.each(pass), ctx.Err()); err != nil {
			return nil, 0, 0, err
		}
	}
	return held, chosen, kept, nil
}

// each visits every mark, with the number and the mark of its paragraph.
func (s splitter) each(visit func(number int64, paragraph, m mark)) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(s.marks, 0, s.marks.Size()), 256<<10)
	data := make([]byte, markBytes)
	var paragraph mark
	number := int64(-1)
	for range s.marks.Size() / markBytes {
		if _, err := io.ReadFull(reader, data); err != nil {
			return err
		}
		m := mark{text: binary.LittleEndian.Uint64(data), opens: data[markBytes-1] == 1}
		for unit := range m.hashes {
			m.hashes[unit] = binary.LittleEndian.Uint32(data[8+4*unit:])
		}
		if m.opens {
			paragraph, number = m, number+1
		}
		visit(number, paragraph, m)
	}
	return nil
}
