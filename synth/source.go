package synth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"foxing/internal/chance"
	"foxing/internal/option"
	"foxing/page"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
	"foxing/synth/internal/glyph"
	"foxing/synth/internal/spelling"
	"foxing/synth/internal/stock"
)

// Source is all that pages are made of. It is safe for concurrent use.
type Source struct {
	corpus    *corpus.Corpus
	set       *fonts.Set
	style     Style
	files     []fonts.File
	languages *languages
	pictures  []page.Image // the user's
	inputs    []fonts.File
	relabel   *strings.Replacer // nil where labels say what is printed
}

// NewSource checks that the style is sound and that the fonts can set most of the corpus.
func NewSource(text *corpus.Corpus, set *fonts.Set, style Style) (*Source, error) {
	if err := style.Validate(); err != nil {
		return nil, err
	}
	if err := checkCoverage(text, set); err != nil {
		return nil, err
	}
	s := &Source{corpus: text, set: set, style: style}
	chars, others := text.Chars(), []*fonts.Face(nil)
	var err error
	if period := style.Period; period != nil {
		for _, face := range slices.Concat(set.Faces(), set.Display()) {
			others = append(others, face.Italic)
		}
		chars = append(chars, []rune(strings.Map(borrowable, period.ownCharacters()))...)
		s.relabel = period.Labels.replacer()
		if s.languages, err = openLanguages(period); err != nil {
			return nil, err
		}
		if period.PictureFolder != "" {
			if s.pictures, s.inputs, err = readPictures(period.PictureFolder); err != nil {
				return nil, err
			}
		}
		if period.Adverts+period.Ornaments > 0 {
			others = append(others, fonts.Ornaments())
		}
	}
	if style.Columns != nil {
		own := []rune(strings.Join(slices.Concat(style.Columns.Titles, style.Columns.Dateline), ""))
		if i := slices.IndexFunc(own, func(r rune) bool { return !isSpace(r) && !set.Covers(r) }); i >= 0 {
			return nil, fmt.Errorf("the masthead: %w", &MissingError{own[i]})
		}
		chars = slices.Concat(chars, own, []rune(stock.Characters))
	}
	if s.files, err = set.Files(chars, others...); err != nil {
		return nil, err
	}
	return s, nil
}

// borrowable drops the characters that are printed only in faces that have them.
func borrowable(r rune) rune {
	if r == spelling.LongS || r == spelling.SmallE || r == glyph.DoubleHyphen {
		return -1
	}
	return r
}

// Inputs identifies the files besides text and fonts that pages depend on, and names the hyphenation
// patterns that are not installed.
func (s *Source) Inputs() (files []fonts.File, missing []string) {
	if s.languages == nil {
		return nil, nil
	}
	return slices.Concat(s.languages.files, s.inputs), s.languages.missing
}

// Fonts identifies every font that a page can be drawn with, fallbacks included.
func (s *Source) Fonts() []fonts.File { return s.files }

const (
	// Skipping more of the paragraphs than this would change what the dataset is about.
	maxSkippedShare = 0.2
	// This many paragraphs tell that share to within two points.
	coverageSample = 400
)

// checkCoverage looks at the same paragraphs on every run, so that a run either stops at once or
// not at all.
func checkCoverage(text *corpus.Corpus, set *fonts.Set) error {
	lacking := map[rune]bool{}
	for _, r := range text.Chars() {
		if !set.Covers(r) {
			lacking[r] = true
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	sample, affected, counts := min(text.Len(), coverageSample), 0, map[rune]int{}
	random := chance.Stream(0, 0, "coverage")
	for i := range sample {
		if text.Len() > sample {
			i = random.Int64N(text.Len())
		}
		paragraph, err := text.Text(i)
		if err != nil {
			return err
		}
		hit := 0
		for _, r := range paragraph {
			if lacking[r] {
				counts[r]++
				hit = 1
			}
		}
		affected += hit
	}
	share := float64(affected) / float64(sample)
	if share <= maxSkippedShare {
		return nil
	}
	chars := slices.SortedFunc(maps.Keys(counts), func(a, b rune) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	const listed = 6
	var names []string
	for _, r := range chars[:min(len(chars), listed)] {
		names = append(names, fmt.Sprintf("%#U", r))
	}
	if len(chars) > listed {
		names = append(names, fmt.Sprintf("and %d more", len(chars)-listed))
	}
	return option.Errorf("%.0f%% of the paragraphs have characters that no font has (%s); "+
		"%sname a font that has them {among the fonts|with --fonts}, or take them out of the text",
		100*share, strings.Join(names, ", "), installAdvice(chars[0]))
}

// installAdvice begins a list of remedies with the package that is likely to have a character, if there is one.
func installAdvice(r rune) string {
	switch {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return "install Noto CJK (apt install fonts-noto-cjk), "
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return "install the Noto fonts (apt install fonts-noto-core), "
	default:
		return ""
	}
}

var errNothingToSet = errors.New("paragraph after paragraph drew nothing; check that the fonts have letters for this text")
