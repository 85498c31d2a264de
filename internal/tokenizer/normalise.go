package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func (t *Tokenizer) addNormaliser(s *step) error {
	if s == nil {
		return nil
	}
	var normalise func(string) string
	switch form, isForm := normalForms[s.Type]; {
	case s.Type == "Sequence":
		return each(s.Normalizers, t.addNormaliser)
	case isForm:
		normalise = form.String
	case s.Type == "Prepend":
		t.prepends, normalise = true, func(text string) string { return s.Prepend + text }
	case s.Type == "Replace" && s.Pattern.String != "":
		normalise = func(text string) string { return strings.ReplaceAll(text, s.Pattern.String, s.Content) }
	case s.Type == "Replace" && s.Pattern.Regex == severalSpaces.String():
		normalise = func(text string) string { return severalSpaces.ReplaceAllLiteralString(text, s.Content) }
	case s.Type == "Strip":
		normalise = s.strip
	case s.Type == "BertNormalizer":
		normalise = s.normaliseForBERT
	case s.Type == "Precompiled":
		table, err := newCharacterMap(s.CharacterMap)
		if err != nil {
			return fmt.Errorf("its normalizer is damaged: %w", err)
		}
		normalise = table.apply
	default:
		return unsupported("normalizer", s.Type)
	}
	t.normalisers = append(t.normalisers, normalise)
	return nil
}

var severalSpaces = regexp.MustCompile(" {2,}")

func (s *step) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

// ideographs are those that BERT takes for words of their own, as the tokenizers library has them.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{0x3400, 0x4DBF, 1}, {0x4E00, 0x9FFF, 1}, {0xF900, 0xFAFF, 1}},
	R32: []unicode.Range32{{0x20000, 0x2A6DF, 1}, {0x2A700, 0x2B81F, 1}, {0x2B920, 0x2CEAF, 1}, {0x2F800, 0x2FA1F, 1}},
}

// wasIn is [unicode.In] for the characters of Unicode 8, the last that the tokenizers library has categories of.
func wasIn(r rune, categories ...*unicode.RangeTable) bool {
	if then, moved := formerCategories[r]; moved {
		return slices.Contains(categories, then)
	}
	return unicode.In(r, categories...) && unicode.Is(rangetable.Assigned("8.0.0"), r)
}

// formerCategories are those of the characters that Unicode has since moved to another.
var formerCategories = map[rune]*unicode.RangeTable{
	0x166D: unicode.P, 0x111C9: unicode.P, 0x1734: unicode.Mn, 0x1171E: unicode.Mn, 0x1885: unicode.L, 0x1886: unicode.L, 0xA9BD: unicode.Mc,
}

func (s *step) normaliseForBERT(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for _, r := range text {
		switch {
		case r >= ' ' && r <= '~':
			clean.WriteByte(byte(r))
		case s.CleanText && !strings.ContainsRune("\t\n\r", r) && (r == utf8.RuneError || wasIn(r, unicode.Cc, unicode.Cf, unicode.Co)):
		case s.CleanText && unicode.IsSpace(r):
			clean.WriteByte(' ')
		case s.PartIdeographs && unicode.Is(ideographs, r):
			clean.WriteString(" " + string(r) + " ")
		default:
			clean.WriteRune(r)
		}
	}
	text = clean.String()
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		text = strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf && wasIn(r, unicode.Mn) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if s.Lowercase { // İ is the one letter whose lower case is two characters
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

// characterMap is SentencePiece's table of replacements: a double-array trie, and the texts that its leaves point into.
type characterMap struct{ trie, texts []byte }

func newCharacterMap(data []byte) (characterMap, error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return characterMap{}, errors.New("precompiled_charsmap is cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return characterMap{data[4:end], data[end:]}, nil
}

// apply follows the tokenizers library, which replaces a short grapheme whole and otherwise each character.
func (m characterMap) apply(text string) string {
	const longGrapheme = 6
	var out []byte
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if replacement, found := m.find(grapheme); found && len(grapheme) < longGrapheme {
			out = append(out, replacement...)
			continue
		}
		for _, r := range grapheme {
			if replacement, found := m.find(string(r)); found {
				out = append(out, replacement...)
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
	}
	return string(out)
}

// find returns the replacement for the shortest start of the text that has one.
func (m characterMap) find(text string) (replacement []byte, found bool) {
	const isValue, hasLeaf, wideOffset = 1 << 31, 1 << 8, 1 << 9
	unitAt := func(at uint32) uint32 {
		if int(at) >= len(m.trie)/4 {
			return isValue // which matches no byte
		}
		return binary.LittleEndian.Uint32(m.trie[4*int(at):])
	}
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & wideOffset >> 6) }
	at := offset(unitAt(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		unit := unitAt(at)
		if unit&(isValue|0xFF) != uint32(text[i]) {
			break
		}
		if at ^= offset(unit); unit&hasLeaf != 0 {
			replacement, _, _ = bytes.Cut(m.texts[min(int(unitAt(at)&^isValue), len(m.texts)):], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}
