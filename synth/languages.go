package synth

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"foxing/internal/settings"
	"foxing/synth/fonts"
	"foxing/synth/internal/spelling"
)

// installedPatterns are those of `make fonts`. The German ones part words as before the reform of 1996.
var installedPatterns = [...]struct{ language, file string }{
	{spelling.English, "hyph-en-us.pat.txt"}, {spelling.German, "hyph-de-1901.pat.txt"}, {spelling.French, "hyph-fr.pat.txt"},
}

// languages holds the rules for each language that a run can meet. It is safe for concurrent use.
type languages struct {
	fixed    string // the language of all the text, if the recipe names one
	own      *spelling.Patterns
	patterns map[string]func() (*spelling.Patterns, error) // each is parsed when first needed
	files    []fonts.File
	missing  []string
}

func openLanguages(period *Period) (*languages, error) {
	l := &languages{fixed: period.Language, patterns: map[string]func() (*spelling.Patterns, error){}}
	if period.Patterns != "" {
		parse, err := l.read(period.Patterns)
		if err == nil {
			l.own, err = parse()
		}
		return l, err
	}
	for _, known := range installedPatterns {
		if l.fixed != "" && l.fixed != known.language {
			continue
		}
		path := fonts.Beside(filepath.Join("hyphenation", known.file))
		if path == "" {
			l.missing = append(l.missing, known.file)
			continue
		}
		var err error
		if l.patterns[known.language], err = l.read(path); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *languages) read(path string) (parse func() (*spelling.Patterns, error), _ error) {
	text, err := settings.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("hyphenation patterns: %w", err)
	}
	l.files = append(l.files, fonts.File{Name: filepath.Base(path), Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(text))})
	return sync.OnceValues(func() (*spelling.Patterns, error) {
		patterns, err := spelling.ParsePatterns(string(text))
		if err != nil {
			return nil, fmt.Errorf("the hyphenation patterns %s: %w", path, err)
		}
		return patterns, nil
	}), nil
}

// rulesFor returns the rules for a paragraph, which are those of the one before unless its language is clear.
func (l *languages) rulesFor(text string, before spelling.Rules) (rules spelling.Rules, err error) {
	rules = spelling.Rules{Language: l.fixed, Patterns: l.own}
	if l.fixed == "" {
		rules.Language = cmp.Or(spelling.Guess(text), before.Language)
	}
	if parse := l.patterns[rules.Language]; parse != nil {
		rules.Patterns, err = parse()
	}
	return rules, err
}
