package synth

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"

	"foxing/synth/internal/glyph"
)

// A piece is a word, or as much of one as has a single face, script and direction.
type piece struct {
	Span            // of the paragraph's text
	first, last int // its glyphs in the line's list
	strike      *glyph.Strike
	width, x    glyph.Fixed
	tracking    glyph.Fixed // added between letters
	lead        glyph.Fixed // and before the first
	simple      bool        // each character is one glyph on the baseline, in regular type
	joined      bool        // in a script whose letters may touch, so that they cannot be moved singly
	spaced      bool        // a space comes before it in the text
	overprint   bool        // bold, in a face that has no bold
	unspaced    bool        // in a script that has no spaces between words
	reversing   bool        // has characters that run from right to left
	rtl         bool        // is shaped so: its glyphs, which are in reading order, start at the right
	borrows     bool        // has marks or accents that its font lacks

	// On a strip.
	tooTall, fitted bool
	sink            int8 // the rows by which it stands below the usual baseline
}

func (p *piece) alphabetic() bool { return !p.joined && !p.unspaced }

func isSpace(r rune) bool { return r <= ' ' || unicode.IsSpace(r) }

func (c *Compositor) skipSpace(at int) int {
	for at < len(c.Text) {
		r, size := utf8.DecodeRuneInString(c.Text[at:])
		if !isSpace(r) {
			break
		}
		at += size
	}
	return at
}

// shapeWord adds the pieces of the word at start. It returns the word's end, or an earlier place
// by which the word is already wider than the measure.
func (c *Compositor) shapeWord(start int, measure glyph.Fixed) (end int, width glyph.Fixed, err error) {
	pieces, glyphs := len(c.pieces), len(c.glyphs)
	// In Chinese a "word" can be a whole paragraph, so no more is shaped than may be needed.
	for limit := 128; ; limit *= 2 {
		stop := min(start+limit, len(c.Text))
		if c.Text[start] >= firstIdeographByte && limit == 128 {
			stop = min(stop, start+ideographBytes*int(max(measure, 0)/c.strike.Em+lookAhead+2))
		}
		for stop < len(c.Text) && !utf8.RuneStart(c.Text[stop]) {
			stop++
		}
		var units int32
		var size int
		c.glyphs, units, size = c.strike.Font.ShapeWord(c.glyphs, c.Text[start:stop])
		end = start + size
		if size > 0 && c.emphasisOf(start, end) == 0 {
			width = glyph.Fixed(units) * c.strike.Unit
			c.pieces = append(c.pieces, piece{})
			added := &c.pieces[pieces] // filled in place, as copying a literal stalls
			added.Span, added.first, added.last, added.strike, added.width = Span{start, end}, glyphs, len(c.glyphs), c.strike, width
			added.simple = true
		} else {
			c.glyphs, end = c.glyphs[:glyphs], stop
			if size := strings.IndexFunc(c.Text[start:stop], isSpace); size >= 0 {
				end = start + size
			}
			width, err = c.shape(Span{start, end}, FromText)
		}
		if end < stop || stop == len(c.Text) || err != nil || width > measure+lookAhead*c.strike.Em {
			return end, width, err
		}
		c.pieces, c.glyphs = c.pieces[:pieces], c.glyphs[:glyphs]
	}
}

// In UTF-8, the characters of Chinese and Japanese take so many bytes, of which the first is at least this.
const ideographBytes, firstIdeographByte = 3, 0xE3

// lookAhead is how many ems past a line's end are read to decide where it may break.
const lookAhead = 2

// shape adds the pieces of any text without spaces, and returns their width. With FromText, each
// runs in the direction of its script.
func (c *Compositor) shape(span Span, dir Direction) (width glyph.Fixed, err error) {
	preferred, script, err := c.survey(span)
	if err != nil {
		return 0, err
	}
	var font *glyph.Font
	start, style := span.Start, emphasis(0)
	for i, r := range c.Text[span.Start:span.End] {
		at, traits := span.Start+i, traitsOf(r)
		if font == preferred && traits.script == script && !traits.clings && !c.marked && font.Has(r) {
			continue // as most do
		}
		c.sawInvisible = c.sawInvisible || traits.invisible
		if font != nil && traits.clings && c.carries(font, r) {
			continue
		}
		nextStyle, nextScript := c.emphasisOf(at, at+1), script
		if own := traits.script; own.Strong() && own != language.Unknown {
			nextScript = own
		}
		next, err := c.fontFor(r, preferred, nextStyle)
		if err != nil {
			return 0, err
		}
		if font != nil && (next.Face != font.Face || nextScript != script || nextStyle != style) {
			if err := c.addPiece(Span{start, at}, font, script, dir); err != nil {
				return 0, err
			}
			start, width = at, width+c.pieces[len(c.pieces)-1].width
		}
		font, script, style = next, nextScript, nextStyle
	}
	if err := c.addPiece(Span{start, span.End}, font, script, dir); err != nil {
		return 0, err
	}
	return width + c.pieces[len(c.pieces)-1].width, nil
}

// survey returns a word's first script and the font to try first. A word in one face looks
// better than a word with a borrowed letter, so a fallback that has all its letters takes it whole.
func (c *Compositor) survey(span Span) (*glyph.Font, language.Script, error) {
	word, font, script := c.Text[span.Start:span.End], c.strike.Font, language.Latin
	if i := strings.IndexFunc(word, func(r rune) bool { return traitsOf(r).script.Strong() }); i >= 0 {
		r, _ := utf8.DecodeRuneInString(word[i:])
		script = traitsOf(r).script
	}
	lacking := func(font *glyph.Font) int {
		return strings.IndexFunc(word, func(r rune) bool { return !font.Has(r) && traitsOf(r).letter && !font.Borrows(r) && !font.Builds(r) })
	}
	if i := lacking(font); i >= 0 {
		r, _ := utf8.DecodeRuneInString(word[i:])
		other, err := c.fallback(r)
		if err != nil || lacking(other) < 0 {
			return other, script, err
		}
	}
	return font, script, nil
}

func (c *Compositor) fontFor(r rune, preferred *glyph.Font, style emphasis) (font *glyph.Font, err error) {
	switch {
	case preferred.Has(r) || preferred.Builds(r):
		font = preferred
	case c.strike.Font.Has(r):
		font = c.strike.Font
	default:
		if font, err = c.fallback(r); err != nil {
			return nil, err
		}
	}
	// Only the chosen face turns bold or italic, as the manifest lists no fallback's kin.
	if face := style.face(&c.Paragraph); face != nil && font.Face == c.Face {
		if kin, err := glyph.Load(face); err != nil || kin.Has(r) {
			return kin, err
		}
	}
	return font, nil
}

func (c *Compositor) fallback(r rune) (*glyph.Font, error) {
	if face := c.fonts.Fallback(r); face != nil {
		if font, err := glyph.Load(face); err != nil || font.Has(r) {
			return font, err
		}
	}
	return nil, &MissingError{r}
}

// carries reports whether a font can set a character that clings to one of its letters.
func (c *Compositor) carries(font *glyph.Font, r rune) bool {
	return font.Has(r) || font.Borrows(r) && c.fonts.Covers(r)
}

func (c *Compositor) addPiece(span Span, font *glyph.Font, script language.Script, dir Direction) (err error) {
	text, style := c.Text[span.Start:span.End], c.emphasisOf(span.Start, span.Start+1)
	added := piece{
		Span: span, first: len(c.glyphs), strike: c.strikeOf(font, style.size(c.Size)), joined: joins(script),
		overprint: style&bold != 0 && font.Face != font.Face.Bold,
		unspaced:  unspaced(script), reversing: strings.ContainsFunc(text, reverses),
	}
	added.rtl = dir == RightToLeft || dir == FromText && added.reversing
	var units int32
	size, shaped := 0, false
	switch {
	case added.rtl:
	case !added.unspaced:
		c.glyphs, units, size = font.ShapeWord(c.glyphs, text)
	case !added.joined:
		c.glyphs, units, shaped = font.ShapeAlone(c.glyphs, text, script)
	}
	if size == 0 && !shaped {
		if c.glyphs, units, err = font.Shape(c.glyphs, text, script, added.rtl, c.fonts); err != nil {
			return err
		}
		added.borrows = strings.ContainsFunc(text, func(r rune) bool { return !font.Has(r) })
	}
	added.last, added.width = len(c.glyphs), glyph.Fixed(units)*added.strike.Unit
	if style&(letterspaced|small) != 0 && added.alphabetic() {
		c.letterspace(&added, style)
	}
	c.pieces = append(c.pieces, added)
	return nil
}

func joins(script language.Script) bool {
	switch script {
	case language.Latin, language.Greek, language.Cyrillic, language.Hebrew, language.Han, language.Hiragana, language.Katakana:
		return false
	default:
		return true
	}
}

func unspaced(script language.Script) bool {
	switch script {
	case language.Han, language.Hiragana, language.Katakana, language.Thai, language.Lao, language.Khmer, language.Myanmar:
		return true
	default:
		return false
	}
}
