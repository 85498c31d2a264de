package shard

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json/jsontext"
	"math"
	"strconv"

	"foxing/datasets/internal/rowtype"
	"foxing/datasets/store"
)

func isLoose(f store.Format) bool { return f == store.Files || f == store.WebDataset }

// eachFile calls write with the files of the rows from first up to end.
func (b *Batch) eachFile(first, end int, write func(name string, data []byte) error) error {
	for row := first; row < end; row++ {
		base := rowtype.BaseName(int64(binary.LittleEndian.Uint64(b.index.data[8*row:])))
		if err := write(base+rowtype.ImageExtension, b.imageBytes().value(row)); err != nil {
			return err
		}
		if err := write(base+rowtype.LabelExtension, b.json.value(row)); err != nil {
			return err
		}
		for _, label := range b.labels {
			if label.Extension == "" {
				continue
			}
			if err := write(base+"."+label.Extension, label.value(row)); err != nil {
				return err
			}
		}
	}
	return nil
}

// encodeJSON adds the JSON of the last row. Working from the vectors gives it the very names and
// values that the other formats have.
func (b *Batch) encodeJSON() {
	row := b.Len() - 1
	out := b.index.appendMember(append(b.json.data, '{'), row)
	out = b.split.appendMember(append(out, ','), row)
	for _, label := range b.labels {
		if label.Extension == "" {
			out = label.appendMember(append(out, ','), row)
		}
	}
	b.json.data = append(out, "}\n"...)
	b.json.endValue()
}

func (v *vector) appendMember(out []byte, i int) []byte {
	return v.appendJSON(append(out, v.key...), i)
}

func (v *vector) appendJSON(out []byte, i int) []byte {
	if v.Pointer && v.present[i] == 0 {
		return append(out, "null"...)
	}
	if v.Meaning != nil {
		return v.appendMeant(out, i)
	}
	switch v.Kind {
	case rowtype.Bool:
		return strconv.AppendBool(out, v.data[i] != 0)
	case rowtype.Int32:
		return strconv.AppendInt(out, int64(int32(binary.LittleEndian.Uint32(v.data[4*i:]))), 10)
	case rowtype.Int64:
		return strconv.AppendInt(out, int64(binary.LittleEndian.Uint64(v.data[8*i:])), 10)
	case rowtype.Float32:
		return appendFloat(out, float64(math.Float32frombits(binary.LittleEndian.Uint32(v.data[4*i:]))), 32)
	case rowtype.Float64:
		return appendFloat(out, math.Float64frombits(binary.LittleEndian.Uint64(v.data[8*i:])), 64)
	case rowtype.String:
		return appendQuoted(out, v.value(i))
	case rowtype.Bytes:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), v.value(i)), '"')
	case rowtype.List:
		out = append(out, '[')
		for element := v.offsets[i]; element < v.offsets[i+1]; element++ {
			out = v.parts[0].appendJSON(separated(out, element > v.offsets[i]), int(element))
		}
		return append(out, ']')
	default:
		out = append(out, '{')
		for n, part := range v.parts {
			out = part.appendMember(separated(out, n > 0), i)
		}
		return append(out, '}')
	}
}

func separated(out []byte, needed bool) []byte {
	if needed {
		return append(out, ',')
	}
	return out
}

func jsonKey(name string) string { return string(appendQuoted(nil, []byte(name))) + ":" }

func appendQuoted(out, text []byte) []byte {
	out, _ = jsontext.AppendQuote(out, text) // fails only on broken UTF-8, which a vector never holds
	return out
}

// appendFloat keeps the point in a whole number, or readers that infer types would take the column
// for integers.
func appendFloat(out []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0): // JSON has neither
		return append(out, "null"...)
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		return append(strconv.AppendInt(out, int64(x), 10), ".0"...)
	}
	return strconv.AppendFloat(out, x, 'g', -1, bits)
}
