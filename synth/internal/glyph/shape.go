package glyph

import (
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"

	"foxing/synth/fonts"
)

// Glyph is one glyph of shaped text. Lengths are font units.
type Glyph struct {
	ID      uint16
	At      int32 // the byte of the text at which its cluster begins
	X, Y    int32 // of its origin, from the left end of the text's baseline; Y points up
	Advance int32
}

type wordKey struct {
	text   string
	script language.Script
	rtl    bool
	set    *fonts.Set
}

// Longer text is a phrase of a script without spaces, and is unlikely to come again.
const maxRememberedBytes = 64

// Shape appends the glyphs of text in one script and direction, in reading order, and returns
// them with their width. Marks that the font lacks and [Font.Borrows] come from the set.
func (f *Font) Shape(glyphs []Glyph, text string, script language.Script, rtl bool, set *fonts.Set) (_ []Glyph, width int32, err error) {
	key := wordKey{text, script, rtl, set}
	m := f.shapes.load()
	m.mutex.RLock()
	known, ok := m.words[key]
	m.mutex.RUnlock()
	start := len(glyphs)
	if ok {
		glyphs = append(glyphs, known...)
	} else {
		if glyphs, err = f.shapeAfresh(glyphs, key); err != nil {
			return nil, 0, err
		}
		if len(text) <= maxRememberedBytes {
			cache.shapes.spend(&f.shapes, m.remember(key, glyphs[start:]))
		}
	}
	for _, g := range glyphs[start:] {
		width += g.Advance
	}
	return glyphs, width, nil
}

func (f *Font) shapeAfresh(glyphs []Glyph, word wordKey) ([]Glyph, error) {
	start, marks := len(glyphs), f.marksIn(word.text)
	s := f.takeShaper()
	s.run(word.text, word.script, word.rtl, marks)
	loose := f.takeLoose(s.buffer, marks)
	glyphs = s.collect(glyphs)
	f.returnShaper(s)
	shaped := glyphs[start:]
	for _, m := range loose {
		nominal, _ := f.parsed.NominalGlyph(m.char)
		id := uint16(nominal)
		if !f.Has(m.char) {
			var err error
			if id, err = f.borrow(m.char, word.set); err != nil {
				return nil, err
			}
		}
		if id != 0 {
			shaped = f.addMark(shaped, word.text, word.rtl, m, id)
		}
	}
	return append(glyphs[:start], shaped...), nil
}

// remember returns the bytes that it took.
func (m *shapes) remember(key wordKey, glyphs []Glyph) int {
	const entryBytes, glyphBytes = 128, 24
	key.text = strings.Clone(key.text) // or it would keep its whole paragraph alive
	m.mutex.Lock()
	if m.words == nil {
		m.words = map[wordKey][]Glyph{}
	}
	m.words[key] = slices.Clone(glyphs)
	m.mutex.Unlock()
	return entryBytes + len(key.text) + glyphBytes*len(glyphs)
}

// shaper is the part of go-text that serves one goroutine at a time.
type shaper struct {
	face   *font.Face
	font   *harfbuzz.Font
	buffer *harfbuzz.Buffer
	cut    *recut
}

// takeShaper lends a shaper. Few are ever made, because nearly all text is found in a cache.
func (f *Font) takeShaper() *shaper {
	f.mutex.Lock()
	if last := len(f.idle) - 1; last >= 0 {
		s := f.idle[last]
		f.idle = f.idle[:last]
		f.mutex.Unlock()
		return s
	}
	f.mutex.Unlock()
	face := font.NewFace(f.parsed.Font)
	return &shaper{face: face, font: harfbuzz.NewFont(face), buffer: harfbuzz.NewBuffer(), cut: &f.recut}
}

func (f *Font) returnShaper(s *shaper) {
	f.mutex.Lock()
	f.idle = append(f.idle, s)
	f.mutex.Unlock()
}

func (s *shaper) shape(glyphs []Glyph, text string, script language.Script, rtl bool) []Glyph {
	s.run(text, script, rtl, nil)
	return s.collect(glyphs)
}

// run shapes text into the buffer, without those of its marks that the font lacks.
func (s *shaper) run(text string, script language.Script, rtl bool, marks []mark) {
	b := s.buffer
	b.Clear()
	b.Flags = harfbuzz.RemoveDefaultIgnorables
	b.Props = harfbuzz.SegmentProperties{Script: script, Direction: harfbuzz.LeftToRight}
	if rtl {
		b.Props.Direction = harfbuzz.RightToLeft
	}
	for at, r := range text {
		if len(marks) > 0 && int(marks[0].at) == at {
			if marks[0].lacking {
				r = marks[0].base
			}
			marks = marks[1:]
		}
		if r == DoubleHyphen && s.cut.doubled {
			r = '-'
		}
		if r != 0 {
			b.AddRune(r, at)
		}
	}
	b.Shape(s.font, s.cut.features)
}

// collect appends the buffer's glyphs in reading order.
func (s *shaper) collect(glyphs []Glyph) []Glyph {
	b, start := s.buffer, len(glyphs)
	var x int32
	for i, info := range b.Info {
		if info.Glyph == 0 { // an invisible character that the font lacks, or a loose mark
			continue
		}
		pos := b.Pos[i]
		glyphs = append(glyphs, Glyph{
			ID: uint16(info.Glyph), At: int32(info.Cluster), X: x + pos.XOffset, Y: pos.YOffset, Advance: pos.XAdvance,
		})
		x += pos.XAdvance
	}
	if b.Props.Direction == harfbuzz.RightToLeft {
		slices.Reverse(glyphs[start:])
	}
	return glyphs
}
