package shard

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"foxing/datasets/internal/rowtype"
)

// leaf is one of Parquet's columns, which hold single values: words.x0, not words. It collects
// the one data page that the column has in a row group. Where in its lists a value stands, and
// what is null or empty, is told by repetition and definition levels (the Dremel paper, §4.1).
// Every field is optional, as pyarrow would write it, so that Hugging Face has nothing to cast.
type leaf struct {
	route                  []int // the batch's column, then which part at each step
	path                   []string
	kind                   rowtype.Kind
	inList, unsigned       bool
	count, present         int // levels, and those of them that have a value
	repetition, definition levels
	values                 []byte // in the PLAIN encoding
	blobs                  chain  // in place of values for bytes, such as images
}

// levels is Parquet's RLE encoding with runs only. Levels here come in long runs or few.
type levels struct {
	encoded []byte
	level   byte
	run     int
}

func (l *levels) add(level byte, count int) {
	if level != l.level && count > 0 {
		l.endRun()
		l.level = level
	}
	l.run += count
}

func (l *levels) endRun() {
	if l.run > 0 {
		l.encoded = append(binary.AppendUvarint(l.encoded, uint64(l.run)<<1), l.level)
		l.run = 0
	}
}

// moveTo appends the levels, preceded by their size, and empties l.
func (l *levels) moveTo(dst []byte) []byte {
	l.endRun()
	dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(l.encoded))), l.encoded...)
	l.encoded = l.encoded[:0]
	return dst
}

// nesting is the levels that hold on the way down to a leaf.
type nesting struct {
	first   byte // repetition level of the first of a run of values
	rest    byte // and of the others: how many lists they are in
	defined byte
}

func (c *leaf) addRows(b *Batch, first, end int) {
	c.add(b.columns[c.route[0]], c.route[1:], first, end, nesting{})
}

// add takes the values from first to end of v, which are all in the same list.
func (c *leaf) add(v *vector, route []int, first, end int, at nesting) {
	if !v.Pointer {
		c.addPresent(v, route, first, end, at)
		return
	}
	for i := first; i < end; i++ {
		if v.present[i] == 0 {
			c.addLevels(at, at.defined, 1)
		} else {
			c.addPresent(v, route, i, i+1, at)
		}
		at.first = at.rest
	}
}

func (c *leaf) addPresent(v *vector, route []int, first, end int, at nesting) {
	switch v.Kind {
	case rowtype.Struct:
		at.defined++
		c.add(v.parts[route[0]], route[1:], first, end, at)
	case rowtype.List:
		for i := first; i < end; i++ {
			if from, to := int(v.offsets[i]), int(v.offsets[i+1]); from == to {
				c.addLevels(at, at.defined+1, 1)
			} else {
				c.add(v.parts[0], route[1:], from, to, nesting{at.first, at.rest + 1, at.defined + 2})
			}
			at.first = at.rest
		}
	default:
		c.addLevels(at, at.defined+1, end-first)
		c.addValues(v, first, end)
	}
}

func (c *leaf) addLevels(at nesting, defined byte, count int) {
	c.count += count
	c.definition.add(defined, count)
	if c.inList {
		c.repetition.add(at.first, 1)
		c.repetition.add(at.rest, count-1)
	}
}

func (c *leaf) addValues(v *vector, first, end int) {
	c.present += end - first
	if width := scalarTypes[c.kind].width; width > 0 {
		c.values = append(c.values, v.data[first*width:end*width]...)
		return
	}
	if c.kind == rowtype.Bytes {
		for i := first; i < end; i++ {
			c.blobs.add(binary.LittleEndian.AppendUint32(make([]byte, 0, 4), uint32(len(v.value(i)))))
			c.blobs.add(v.value(i))
		}
		return
	}
	values := c.values
	for i := first; i < end; i++ {
		value := v.value(i)
		values = append(binary.LittleEndian.AppendUint32(values, uint32(len(value))), value...)
	}
	c.values = values
}

// statistics gives the nulls, and the range of a plain int64 column, by which readers find an index.
func (c *leaf) statistics() format.Statistics {
	statistics := format.Statistics{NullCount: int64(c.count - c.present)}
	if c.kind != rowtype.Int64 || c.inList || c.unsigned || c.present == 0 {
		return statistics
	}
	numbers := make([]int64, c.present)
	for i := range numbers {
		numbers[i] = int64(binary.LittleEndian.Uint64(c.values[8*i:]))
	}
	statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(slices.Min(numbers)))
	statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(slices.Max(numbers)))
	return statistics
}

// writePage writes the column's data page and empties the column.
func (c *leaf) writePage(file *draft) (chunkPlace, error) {
	var levels []byte
	if c.inList {
		levels = c.repetition.moveTo(levels)
	}
	levels = c.definition.moveTo(levels)
	values := c.values
	if c.kind == rowtype.Bool {
		values = packBits(nil, values)
	}
	chunk := chunkPlace{offset: file.size, count: int64(c.count), statistics: c.statistics()}
	size := int32(len(levels) + len(values) + c.blobs.size)
	header, err := marshal(&format.PageHeader{
		Type: format.DataPage, UncompressedPageSize: size, CompressedPageSize: size,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(c.count), Statistics: chunk.statistics, Encoding: format.Plain,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	})
	if err != nil {
		return chunk, err
	}
	chunk.size = int64(len(header)) + int64(size)
	c.values, c.count, c.present = c.values[:0], 0, 0
	return chunk, cmp.Or(file.writeAll(header, levels, values), c.blobs.moveTo(file))
}
