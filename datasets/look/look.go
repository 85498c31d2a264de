// Package look decides how the given texts of a dataset are drawn: in one clean face, or in the
// faces, sizes and degradations of a recipe. Visual GLUE and Visual SQuAD share it.
package look

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/datasets/store"
	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/fonts"
	"foxing/synth/verso"
)

// The one face and size of clean datasets. The size is the authors'.
const (
	cleanFamily = "Liberation Serif"
	cleanSize   = 16
)

// MaxCopies leaves room for the copy in a row's index.
const MaxCopies = 1000

// Replaced is the name of the tally of characters that no font has.
const Replaced = "characters drawn as " + string(utf8.RuneError)

// Options are the user's choices. The zero value gives clean pages.
type Options struct {
	Recipe *recipe.Recipe
	Fonts  []string // folders, files or families, in place of the recipe's
	Copies int      // of each training row; 0 means 1
}

// Look is safe for concurrent use, apart from [Look.Note].
type Look struct {
	synth.Style
	FontSet *fonts.Set

	options Options
	faces   []*fonts.Face
	noted   map[rune]bool
}

// Open finds the fonts for pages.
func Open(options Options) (*Look, error) {
	if options.Recipe != nil && options.Recipe.Strip != nil {
		return nil, fmt.Errorf("the recipe %s makes strips, and this dataset needs pages", options.Recipe.Name)
	}
	return open(options, synth.Style.OpenFonts)
}

// OpenStrips finds the fonts for a recipe of strips.
func OpenStrips(options Options) (*Look, error) {
	return open(options, func(_ synth.Style, named []string) (*fonts.Set, error) { return options.Recipe.Strip.OpenFonts(named) })
}

func open(options Options, openFonts func(synth.Style, []string) (*fonts.Set, error)) (*Look, error) {
	options.Copies = cmp.Or(options.Copies, 1)
	if options.Copies < 1 || options.Copies > MaxCopies {
		return nil, fmt.Errorf("the number of copies must be from 1 to %d, not %d", MaxCopies, options.Copies)
	}
	l := &Look{Style: synth.DefaultStyle(), options: options, noted: map[rune]bool{utf8.RuneError: true}}
	if options.Recipe != nil {
		l.Style = options.Recipe.Typesetting
	} else {
		l.Fonts, l.Size, l.InsetChance = []string{cleanFamily}, [2]int{cleanSize, cleanSize}, 0
	}
	var err error
	if l.FontSet, err = openFonts(l.Style, options.Fonts); err != nil {
		return nil, err
	}
	l.faces = l.FontSet.Faces()
	if options.Recipe == nil && len(options.Fonts) == 0 {
		l.faces = l.faces[:1]
	}
	for r := ' '; r <= '~'; r++ {
		l.noted[r] = true
	}
	return l, nil
}

// Copies returns how many images each row of a split gets.
func (l *Look) Copies(split string) int {
	if split == store.Train {
		return l.options.Copies
	}
	return 1
}

// Paragraph draws a face, a size and margins. The caller adds the text.
func (l *Look) Paragraph(seed uint64, index int64) synth.Paragraph {
	random := chance.Stream(seed, index, "look")
	paragraph := synth.Paragraph{
		Face: l.faces[random.IntN(len(l.faces))], Size: float64(chance.Between(random, l.Size[0], l.Size[1])),
		Left: l.Margin, Right: l.Margin, Top: l.Gap, Justify: l.Justify, WholeLines: true,
	}
	if random.Float64() < l.InsetChance {
		paragraph.Left += chance.Between(random, 0, l.Inset)
		paragraph.Right += chance.Between(random, 0, l.Inset)
	}
	return paragraph
}

// NewDegrader returns the recipe's degradations for one goroutine.
func (l *Look) NewDegrader(channels int) *degrade.Degrader {
	var steps []degrade.Step
	if l.options.Recipe != nil {
		steps = l.options.Recipe.Degrade
	}
	degrader := degrade.New(steps, cmp.Or(channels, 3))
	degrader.Verso = verso.New()
	return degrader
}

// Note records the characters of a text, so that [Look.Describe] can list their fonts.
func (l *Look) Note(text string) {
	for _, r := range text {
		if r >= utf8.RuneSelf {
			l.noted[r] = true
		}
	}
}

// Describe returns the settings and the fonts for a manifest, with those of any other sets in use.
func (l *Look) Describe(others ...*fonts.Set) (map[string]any, []store.Input, error) {
	settings := map[string]any{"copies": l.options.Copies, "one_face": len(l.faces) == 1}
	if l.options.Recipe != nil {
		settings["recipe"], settings["severity"] = l.options.Recipe.Values(), l.options.Recipe.Severity
	}
	if missing := l.FontSet.Missing(); len(missing) > 0 {
		settings["missing_fonts"] = missing
	}
	var inputs []store.Input
	for _, set := range append([]*fonts.Set{l.FontSet}, others...) {
		files, err := set.Files(slices.Sorted(maps.Keys(l.noted)))
		if err != nil {
			return nil, nil, err
		}
		for _, file := range files {
			if input := (store.Input{Name: file.Name, SHA256: file.SHA256}); !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
		}
	}
	return settings, inputs, nil
}

// Drawable puts the replacement character for each character that no font has, so that one odd
// name does not cost a row, and offsets in code points stay true. A text that would be mostly
// such marks is refused.
func Drawable(set *fonts.Set, text string) (drawable string, replaced int64, err error) {
	drawable, replaced, first := Replace(set, text)
	if replaced > 0 && 2*replaced > int64(utf8.RuneCountInString(text)) {
		return "", 0, &synth.MissingError{Char: first}
	}
	return drawable, replaced, nil
}

// Replace is [Drawable] without a limit. It also returns the first character that it replaced.
func Replace(set *fonts.Set, text string) (drawable string, replaced int64, first rune) {
	drawable = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf || set.Covers(r) {
			return r
		}
		first, replaced = cmp.Or(first, r), replaced+1
		return utf8.RuneError
	}, text)
	return drawable, replaced, first
}

// TextPatches returns the number of patches in the rows of an image down to the one that holds the
// pixel row above bottom. A model need attend to no others.
func TextPatches(im page.Image, bottom int) int {
	grid := page.GridOf(im.Width, im.Height)
	return grid.Columns * min(max((bottom+page.PatchSide-1)/page.PatchSide, 1), grid.Rows)
}
