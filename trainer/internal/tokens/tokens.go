// Package tokens readies texts for a text model: it frames them, packs them into batches, and finds
// the words of an answer in what comes back.
package tokens

import (
	"cmp"
	"slices"

	"foxing/internal/tokenizer"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
)

// Sequence is one text or a pair as a model reads it.
type Sequence struct {
	IDs    []int32
	Second int // the place at which the second text starts, or the length if there is none
}

// Framer makes sequences of at most Limit tokens.
type Framer struct {
	*tokenizer.Tokenizer
	Limit int
}

// Single frames one text, and cuts it at the limit.
func (f Framer) Single(text string) Sequence {
	ids := f.Encode(text)
	ids = slices.Concat(f.Frame.Before, ids[:min(len(ids), f.Limit-len(f.Frame.Before)-len(f.Frame.After))], f.Frame.After)
	return Sequence{ids, len(ids)}
}

// Pair frames two texts. As in transformers, the longer one is cut first.
func (f Framer) Pair(first, second string) Sequence {
	a, b := f.Encode(first), f.Encode(second)
	short, long := &a, &b
	if len(a) > len(b) {
		short, long = long, short
	}
	if room := f.pairRoom(); len(a)+len(b) > room {
		*short = (*short)[:min(len(*short), room/2)]
		*long = (*long)[:room-len(*short)]
	}
	return f.join(a, b)
}

func (f Framer) pairRoom() int {
	return f.Limit - len(f.Frame.Before) - len(f.Frame.Between) - len(f.Frame.After)
}

func (f Framer) join(first, second []int32) Sequence {
	ids := slices.Concat(f.Frame.Before, first, f.Frame.Between, second, f.Frame.After)
	return Sequence{ids, len(ids) - len(second) - len(f.Frame.After)}
}

// Pack lays sequences into rows. Where a program for each shape costs little, they share rows, the
// longest first. Otherwise each has its own, and a few lengths serve all batches.
func (f Framer) Pack(sequences []Sequence, share bool) model.Texts[device.Host] {
	const fineStep, coarseStep = 8, 64
	order, lengths := make([]int, len(sequences)), make([]int32, len(sequences))
	for i, s := range sequences {
		order[i], lengths[i] = i, int32(len(s.IDs))
	}
	step := coarseStep
	if share {
		step = fineStep
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	}
	width := (int(slices.Max(lengths)) + step - 1) / step * step
	starts := make([]int32, len(sequences))
	var filled []int
	for _, i := range order {
		row := slices.IndexFunc(filled, func(used int) bool { return share && used+int(lengths[i]) <= width })
		if row < 0 {
			row, filled = len(filled), append(filled, 0)
		}
		starts[i] = int32(row*width + filled[row])
		filled[row] += int(lengths[i])
	}
	rows := len(filled)
	ids, types, places := make([]int32, rows*width), make([]int32, rows*width), make([]int32, rows*width)
	for i, s := range sequences {
		for place, id := range s.IDs {
			slot := int(starts[i]) + place
			ids[slot], places[slot] = id, int32(place)
			if place >= s.Second {
				types[slot] = f.Frame.SecondType
			}
		}
	}
	return model.Texts[device.Host]{
		Tokens: device.NewHost(ids, rows, width), Types: device.NewHost(types, rows, width), Places: device.NewHost(places, rows, width),
		Starts: device.NewHost(starts, len(starts)), Lengths: device.NewHost(lengths, len(lengths)),
	}
}
