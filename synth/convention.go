package synth

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foxing/internal/settings"
	"foxing/page"
)

// Convention is how labels transcribe what is printed. It changes no pixel, and its zero value no label.
type Convention struct {
	Name string `yaml:"convention"`
	// Table adds to the named convention, and overrules it: printed text, and what to write for it.
	Table map[string]string `yaml:"table"`
	// Hyphen, if set, is written for one that ends a line, as ¬ is in Transkribus.
	Hyphen string `yaml:"hyphen"`
}

var (
	umlauts     = []string{"a\u0364", "ä", "o\u0364", "ö", "u\u0364", "ü", "A\u0364", "Ä", "O\u0364", "Ö", "U\u0364", "Ü"}
	modern      = append([]string{"ſ", "s", "ꝛ", "r", "⸗", "-"}, umlauts...)
	conventions = map[string][]string{
		"printed":    nil,
		"umlauts":    umlauts,
		"long-s":     append([]string{"⸗", "-"}, umlauts...),
		"modern":     modern,
		"typewriter": append([]string{"‘", "'", "’", "'", "‚", "'", "“", `"`, "”", `"`, "„", `"`, "—", "--"}, modern...),
	}
)

// Validate refuses an unknown name, and changes that would part a word or leave nothing of it.
func (c Convention) Validate() error {
	if _, ok := conventions[c.Name]; !ok && c.Name != "" {
		return settings.Unknown("convention", c.Name, slices.Sorted(maps.Keys(conventions)))
	}
	for _, printed := range slices.Sorted(maps.Keys(c.Table)) {
		if written := c.Table[printed]; printed == "" || written == "" || strings.ContainsFunc(printed+written, isSpace) {
			return fmt.Errorf("the table turns %q into %q; neither may be empty or hold a space", printed, written)
		}
	}
	if strings.ContainsFunc(c.Hyphen, isSpace) {
		return fmt.Errorf("the hyphen %q holds a space", c.Hyphen)
	}
	return nil
}

// pairs lists what is printed and written, in the order in which to try them.
func (c Convention) pairs() (pairs []string) {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, printed := range slices.SortedFunc(maps.Keys(c.Table), longestFirst) {
		pairs = append(pairs, printed, c.Table[printed])
	}
	return append(pairs, conventions[c.Name]...)
}

// replacer returns nil if the convention changes nothing.
func (c Convention) replacer() *strings.Replacer {
	if pairs := c.pairs(); len(pairs) > 0 || c.Hyphen != "" {
		return strings.NewReplacer(pairs...)
	}
	return nil
}

// results returns all that the convention writes.
func (c Convention) results() string {
	written := c.Hyphen
	for pair := range slices.Chunk(c.pairs(), 2) {
		written += pair[1]
	}
	return written
}

func (s *Source) applyConvention(p *page.Page) {
	hyphen := s.style.Period.Labels.Hyphen
	rewriteLabels(p, func(word string, end int, endsLine bool) string {
		if endsLine && end == len(word) && hyphen != "" {
			for _, printed := range [...]string{"-", "⸗"} {
				if stem, ok := strings.CutSuffix(word, printed); ok && stem != "" {
					return s.relabel.Replace(stem) + hyphen
				}
			}
		}
		return s.relabel.Replace(word[:end])
	})
}

// rewriteLabels changes the text of a page's words, given what becomes of a word up to a byte. Letters
// then count the bytes of their new words.
func rewriteLabels(p *page.Page, rewritten func(word string, end int, endsLine bool) string) {
	first := 0
	for i := range p.Words {
		word, endsLine := &p.Words[i], i+1 == len(p.Words) || p.Words[i+1].Line != p.Words[i].Line
		if text := rewritten(word.Text, len(word.Text), endsLine); text != word.Text {
			done := 0
			for k := range word.Letters {
				letter := &word.Letters[k]
				// A change to several letters together may leave one with no text of its own.
				if part := rewritten(word.Text, int(letter.End-word.Start), endsLine); strings.HasPrefix(text, part) {
					done = max(done, len(part))
				}
				letter.End = word.Start + int32(done)
			}
			word.Text = text
		}
		if endsLine {
			p.Lines[word.Line].Text = page.JoinWords(p.Words[first : i+1])
			first = i + 1
		}
	}
}
