package fonts

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"

	"foxing/synth/internal/sfnt"
)

// Fallback returns the face that draws a character when the chosen face lacks it, or nil if none
// can. Installed fonts come last, so that as little as possible depends on the machine.
func (s *Set) Fallback(r rune) *Face {
	if face, ok := s.fallbacks.Load(r); ok {
		return face.(*Face)
	}
	face := s.search(r)
	s.fallbacks.Store(r, face)
	return face
}

// Covers reports whether a character can be set: some face has it, or it needs no glyph.
func (s *Set) Covers(r rune) bool { return sfnt.Invisible(r) || s.Fallback(r) != nil }

func (s *Set) search(r rune) *Face {
	// Each font gives private characters its own meaning, so only the user's own may draw them.
	if face := s.firstWith(r, s.faces); face != nil || sfnt.Invisible(r) || unicode.Is(unicode.Co, r) {
		return face
	}
	if face := s.firstWith(r, builtIn().body); face != nil {
		return face
	}
	// Noto's faces for a script are better than the few letters of it among the symbols.
	if face := notoWith(r, notoFamilies(scriptOf(r))); face != nil {
		return face
	}
	if face := s.firstWith(r, []*Face{builtIn().symbols}); face != nil {
		return face
	}
	if face := notoWith(r, []string{"NotoSerif", "NotoSans", "NotoSansSymbols", "NotoSansSymbols2", "NotoSansMath", "NotoMusic"}); face != nil {
		return face
	}
	// Signs that a few scripts share, such as the Mongolian comma, belong to none by Unicode's tables.
	return notoWith(r, notoTextFamilies())
}

func (s *Set) firstWith(r rune, faces []*Face) *Face {
	for _, face := range faces {
		if face.Has(r) && (sfnt.Invisible(r) || s.draws(face, r)) {
			return face
		}
	}
	return nil
}

// A probe is a face that is kept open, so that it is not parsed again for each character.
type probe struct {
	parsed *sfnt.Parsed
	face   *font.Face
}

func (s *Set) draws(face *Face, r rune) bool {
	s.probing.Lock()
	defer s.probing.Unlock()
	open, ok := s.probes[face]
	if !ok {
		parsed, err := sfnt.Parse(face)
		if err != nil {
			return true // the fault is reported when the face is drawn with
		}
		open = probe{parsed, font.NewFace(parsed.Font)}
		s.probes[face] = open
	}
	return open.parsed.Draws(open.face, r)
}

// scriptOf names the script whose fonts are likely to have a character, or returns "".
func scriptOf(r rune) string {
	shared := !language.LookupScript(r).Strong()
	switch {
	case shared && (r >= 0x2E80 && r <= 0x33FF || r >= 0xFE10 && r <= 0xFFEF): // CJK punctuation and wide forms
		return "Han"
	case shared && r >= 0x0600 && r < 0x1100: // such as the danda, which lies in Devanagari's block
		r = r&^0x7F | 0x2A
	case shared:
		return ""
	}
	code := language.LookupScript(r)
	if code == language.Unknown {
		return ""
	}
	if name, ok := scriptNames.Load(code); ok {
		return name.(string)
	}
	for name, table := range unicode.Scripts {
		if unicode.Is(table, r) {
			scriptNames.Store(code, name)
			return name
		}
	}
	return ""
}

// scriptNames remembers the name of each script's code, since a large corpus has tens of
// thousands of characters to look up.
var scriptNames sync.Map

// notoFamilies returns the names under which Noto ships a script, the most bookish first.
func notoFamilies(script string) []string {
	switch script {
	case "", "Latin", "Greek", "Cyrillic":
		return nil
	case "Han", "Hiragana", "Katakana", "Hangul", "Bopomofo":
		return []string{"NotoSerifCJK", "NotoSansCJK", "NotoSerifCJKsc", "NotoSansCJKsc", "NotoSerifSC", "NotoSansSC"}
	case "Arabic":
		return []string{"NotoNaskhArabic", "NotoSansArabic"}
	}
	script = strings.ReplaceAll(script, "_", "")
	return []string{"NotoSerif" + script, "NotoSans" + script}
}

func notoWith(r rune, families []string) *Face {
	for _, family := range families {
		if open := installedNoto()[strings.ToLower(family)]; open != nil && open() != nil && open().Has(r) {
			return open()
		}
	}
	return nil
}

// notoTextFamilies lists the regular face of every installed Noto Sans and Noto Serif.
var notoTextFamilies = sync.OnceValue(func() (families []string) {
	for name := range installedNoto() {
		if (strings.HasPrefix(name, "notosans") || strings.HasPrefix(name, "notoserif")) && !strings.Contains(name, "-") {
			families = append(families, name)
		}
	}
	slices.Sort(families)
	return families
})

// installedNoto goes by file names, so that only the fonts that a text needs are ever opened.
var installedNoto = sync.OnceValue(func() map[string]func() *Face {
	families := map[string]func() *Face{}
	for _, path := range slices.Concat(carriedFiles(), installedFiles()) {
		name := strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		name, _, _ = strings.Cut(strings.TrimSuffix(name, "-regular"), "[") // variable fonts list their axes
		if !strings.HasPrefix(name, "noto") || families[name] != nil {
			continue
		}
		families[name] = sync.OnceValue(func() *Face {
			faces, _ := facesIn(path) // a broken font that nobody asked for is as good as absent
			if len(faces) == 0 {
				return nil
			}
			// Of the regional faces in a CJK collection, each of which has every character.
			return faces[max(0, slices.IndexFunc(faces, func(f *Face) bool { return strings.HasSuffix(f.family, " SC") }))]
		})
	}
	return families
})
