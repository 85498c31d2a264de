// Package truetype writes fonts whose glyphs are polygons, as one TrueType collection.
package truetype

import (
	"encoding/binary"
	"image"
	"maps"
	"math/bits"
	"slices"
	"unicode/utf16"
)

// UnitsPerEm is the scale of all lengths.
const UnitsPerEm = 1000

const ascent, descent = 850, 300

// Glyph is the shape of one character. Y points up from the baseline, and ink lies to the right of a contour.
type Glyph struct {
	Contours [][]image.Point
	Advance  int
}

// Font is one regular face. A glyph stands for a character below U+FFFF, or for two as a ligature.
type Font struct {
	Family  string
	XHeight int
	Glyphs  map[string]Glyph
}

// Collection returns the contents of a .ttc file.
func Collection(fonts []Font) []byte {
	const headerBytes, directoryBytes, recordBytes = 12, 12, 16
	file := put([]byte("ttcf"), uint32(1<<16), uint32(len(fonts)))
	file = append(file, make([]byte, 4*len(fonts))...)
	for i, font := range fonts {
		binary.BigEndian.PutUint32(file[headerBytes+4*i:], uint32(len(file)))
		tables := font.tables()
		start := len(file) + directoryBytes + recordBytes*len(tables)
		file = put(file, uint32(1<<16), uint16(len(tables)), searchHints(len(tables), recordBytes))
		var contents []byte
		for _, tag := range slices.Sorted(maps.Keys(tables)) {
			table := padded(tables[tag])
			file = put(file, []byte(tag), checksum(table), uint32(start+len(contents)), uint32(len(tables[tag])))
			contents = append(contents, table...)
		}
		file = append(file, contents...)
	}
	return file
}

func (f Font) tables() map[string][]byte {
	var chars []rune
	var pairs [][]rune
	for _, text := range slices.Sorted(maps.Keys(f.Glyphs)) {
		if runes := []rune(text); len(runes) == 1 {
			chars = append(chars, runes[0])
		} else if f.has(runes[0]) && f.has(runes[1]) {
			pairs = append(pairs, runes)
		}
	}
	glyphs := []Glyph{{Advance: UnitsPerEm / 2}} // the first stands for any that is missing
	for _, r := range chars {
		glyphs = append(glyphs, f.Glyphs[string(r)])
	}
	for _, pair := range pairs {
		glyphs = append(glyphs, f.Glyphs[string(pair)])
	}
	var glyf, hmtx []byte
	var all image.Rectangle
	loca, widest, mostPoints, mostContours := put(nil, uint32(0)), 0, 0, 0
	for _, glyph := range glyphs {
		points := slices.Concat(glyph.Contours...)
		box := bounds(points)
		glyf, hmtx = padded(glyph.appendOutline(glyf, points, box)), put(hmtx, shorts(glyph.Advance, box.Min.X))
		loca, all = put(loca, uint32(len(glyf))), all.Union(box)
		widest, mostPoints, mostContours = max(widest, glyph.Advance), max(mostPoints, len(points)), max(mostContours, len(glyph.Contours))
	}
	const version, magic, longOffsets, regular = uint32(1 << 16), uint32(0x5f0f3cf5), 1, 0x40
	return map[string][]byte{
		"glyf": glyf, "loca": loca, "hmtx": hmtx, "cmap": characterMap(chars), "name": names(f.Family), "GSUB": ligatures(chars, pairs),
		"head": put(nil, version, version, uint32(0), magic, shorts(3, UnitsPerEm), [2]uint64{},
			shorts(all.Min.X, all.Min.Y, all.Max.X, all.Max.Y, 0, 8, 2, longOffsets, 0)),
		"hhea": put(nil, version, shorts(ascent, -descent, 0, widest, all.Min.X, 0, all.Max.X, 1), [7]int16{}, uint16(len(glyphs))),
		"maxp": put(nil, version, shorts(len(glyphs), mostPoints, mostContours, 0, 0, 2), [8]int16{}),
		"post": put(nil, 3*version, [7]uint32{}),
		"OS/2": put(nil, shorts(4, UnitsPerEm/2, 400, 5), [50]byte{}, []byte("    "),
			shorts(regular, int(chars[0]), int(chars[len(chars)-1]), ascent, -descent, 0, ascent, descent),
			[2]uint32{1}, shorts(f.XHeight, 3*f.XHeight/2, 0, ' ', 0)),
	}
}

func (f Font) has(r rune) bool {
	_, ok := f.Glyphs[string(r)]
	return ok
}

// ligatures returns a table with the feature liga, for every script. Its one lookup has a part for
// each pair. The glyphs of the pairs follow those of the characters.
func ligatures(chars []rune, pairs [][]rune) []byte {
	const header, scriptBytes, featureBytes, partBytes, ligature = 10, 20, 14, 24, 4
	id := func(r rune) int { return 1 + slices.Index(chars, r) }
	table := put(nil, shorts(1, 0, header, header+scriptBytes, header+scriptBytes+featureBytes),
		shorts(1), []byte("DFLT"), shorts(8, 4, 0, 0, -1, 1, 0),
		shorts(1), []byte("liga"), shorts(8, 0, 1, 0),
		shorts(1, 4, ligature, 0, len(pairs)))
	for i := range pairs {
		table = put(table, shorts(6+2*len(pairs)+partBytes*i))
	}
	for i, pair := range pairs {
		coverage, set := shorts(1, 1, id(pair[0])), shorts(1, 4, 1+len(chars)+i, 2, id(pair[1]))
		table = put(table, shorts(1, 8, 1, 14), coverage, set)
	}
	return table
}

func (g Glyph) appendOutline(glyf []byte, points []image.Point, box image.Rectangle) []byte {
	if len(points) == 0 {
		return glyf
	}
	glyf = put(glyf, shorts(len(g.Contours), box.Min.X, box.Min.Y, box.Max.X, box.Max.Y))
	last := -1
	for _, contour := range g.Contours {
		last += len(contour)
		glyf = put(glyf, int16(last))
	}
	const noInstructions, onCurve = uint16(0), 1
	var across, up []int
	var before image.Point
	for _, p := range points {
		across, up, before = append(across, p.X-before.X), append(up, p.Y-before.Y), p
	}
	return put(glyf, noInstructions, slices.Repeat([]byte{onCurve}, len(points)), shorts(across...), shorts(up...))
}

// characterMap is of format 4, with a segment for each character.
func characterMap(chars []rune) []byte {
	const windows, unicodeBMP, last = 3, 1, 0xffff
	var codes, deltas []int
	for i, r := range chars {
		codes, deltas = append(codes, int(r)), append(deltas, i+1-int(r))
	}
	codes, deltas = append(codes, last), append(deltas, 1)
	n := len(codes)
	return put(nil, shorts(0, 1, windows, unicodeBMP), uint32(12), shorts(4, 16+8*n, 0, 2*n), searchHints(n, 2),
		shorts(codes...), uint16(0), shorts(codes...), shorts(deltas...), make([]uint16, n))
}

func names(family string) []byte {
	const windows, unicodeBMP, english = 3, 1, 0x409
	texts := []string{family, "Regular", family, family + " Regular"} // family, style, identifier and full name
	table := put(nil, shorts(0, len(texts), 6+12*len(texts)))
	var stored []byte
	for i, text := range texts {
		units := utf16.Encode([]rune(text))
		table, stored = put(table, shorts(windows, unicodeBMP, english, i+1, 2*len(units), len(stored))), put(stored, units)
	}
	return append(table, stored...)
}

// bounds has the outermost points on its edges.
func bounds(points []image.Point) (box image.Rectangle) {
	for i, p := range points {
		if i == 0 {
			box = image.Rectangle{p, p}
		}
		box = image.Rect(min(box.Min.X, p.X), min(box.Min.Y, p.Y), max(box.Max.X, p.X), max(box.Max.Y, p.Y))
	}
	return box
}

// searchHints are the three numbers that the format puts before a sorted list.
func searchHints(count, size int) []int16 {
	power := bits.Len(uint(count)) - 1
	return shorts(size<<power, power, size*count-size<<power)
}

func checksum(table []byte) (sum uint32) {
	for word := range slices.Chunk(table, 4) {
		sum += binary.BigEndian.Uint32(word)
	}
	return sum
}

func padded(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }

func shorts(values ...int) (narrowed []int16) {
	for _, value := range values {
		narrowed = append(narrowed, int16(value))
	}
	return narrowed
}

func put(data []byte, values ...any) []byte {
	for _, value := range values {
		data, _ = binary.Append(data, binary.BigEndian, value) // all have a fixed size
	}
	return data
}
