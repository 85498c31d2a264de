package synth

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"foxing/page"
	"foxing/synth/fonts"
)

// Style is the typesetting section of a recipe. Lengths are pixels.
type Style struct {
	Width  int `yaml:"width"`
	Height int `yaml:"height"`
	// Fonts are the folders, files or families to draw with; none means the built-in faces.
	Fonts []string `yaml:"fonts"`
	// OptionalFonts are added to Fonts where they are installed.
	OptionalFonts []string `yaml:"optional_fonts"`
	// DisplayFonts set headlines and adverts, and RomanFonts foreign words in blackletter text. Both are optional too.
	DisplayFonts []string `yaml:"display_fonts"`
	RomanFonts   []string `yaml:"roman_fonts"`
	// Cuts make further faces, which any list of fonts may name.
	Cuts []fonts.Cut `yaml:"cuts"`
	// Features of OpenType are switched in every face, as in "hlig" or "-kern".
	Features []string `yaml:"features"`
	// Folder, if set, is where font files are looked for first: that of the recipe.
	Folder string `yaml:"-"`
	// Size is the smallest and the largest type size. Each whole size between them is as likely.
	Size    [2]int `yaml:"size,flow"`
	Justify bool   `yaml:"justify"`
	// Margin is the least distance of a line from either side. With the chance InsetChance, a
	// paragraph draws up to Inset more for each side.
	Margin      int     `yaml:"margin"`
	Inset       int     `yaml:"inset"`
	InsetChance float64 `yaml:"inset_chance"`
	// Gap is the number of blank rows above the ink of each paragraph.
	Gap int `yaml:"gap"`
	// Paragraphs are added while more than the share MaxBlank of the page's height is empty.
	MaxBlank float64 `yaml:"max_blank"`
	// ContinueChance is the chance that an added paragraph is the next of the text, in the same
	// type. Otherwise paragraph, face and size are all drawn afresh.
	ContinueChance float64 `yaml:"continue_chance"`

	// Period sets the text as old printers did, and Columns does so on a whole page of a newspaper.
	Period  *Period  `yaml:"period"`
	Columns *Columns `yaml:"columns"`
}

// OpenFonts opens the fonts that a user named, or else those of the style.
func (s Style) OpenFonts(named []string) (*fonts.Set, error) {
	choice := fonts.Choice{Body: named, Roman: s.located(s.RomanFonts...), Cuts: slices.Clone(s.Cuts), Features: s.Features}
	if len(named) == 0 {
		choice.Body, choice.Optional, choice.Display = s.located(s.Fonts...), s.located(s.OptionalFonts...), s.located(s.DisplayFonts...)
	}
	for i, cut := range choice.Cuts {
		sources := s.located(cut.From, cut.Letters)
		choice.Cuts[i].From, choice.Cuts[i].Letters = sources[0], sources[1]
	}
	return choice.Open()
}

// located gives the names of files and folders that are in Folder their paths.
func (s Style) located(names ...string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if s.Folder == "" || name == "" || filepath.IsAbs(name) {
			continue
		}
		if _, err := os.Stat(filepath.Join(s.Folder, name)); err == nil {
			names[i] = filepath.Join(s.Folder, name)
		}
	}
	return names
}

// DefaultStyle returns the pages of PHD: section 4.1 of the paper, with sizes and margins from the
// authors' code.
func DefaultStyle() Style {
	return Style{
		Width: page.Side, Height: page.Side, Size: [2]int{13, 22}, Justify: true,
		Margin: 8, Inset: 14, InsetChance: 0.4, Gap: 2, MaxBlank: 0.1, ContinueChance: 0.8,
	}
}

const (
	maxSide          = 16384  // twice the longest strip in use
	minSize, maxSize = 4, 512 // from a grey smear to a poster's headline
)

// Validate names the first setting that cannot be used.
func (s Style) Validate() error {
	switch {
	case min(s.Width, s.Height) < page.PatchSide || max(s.Width, s.Height) > maxSide:
		return fmt.Errorf("width and height must be from %d to %d, not %d and %d", page.PatchSide, maxSide, s.Width, s.Height)
	case s.Size[0] < minSize || s.Size[0] > s.Size[1] || s.Size[1] > maxSize:
		return fmt.Errorf("size must be [smallest, largest], from %d to %d, not [%d, %d]", minSize, maxSize, s.Size[0], s.Size[1])
	case min(s.Margin, s.Inset, s.Gap) < 0 || max(s.Margin, s.Inset, s.Gap) > maxSide:
		return fmt.Errorf("margin, inset and gap must be from 0 to %d, not %d, %d and %d", maxSide, s.Margin, s.Inset, s.Gap)
	case s.Width-2*(s.Margin+s.Inset) < s.Size[1] || s.Height-s.Gap < s.Size[1]:
		return fmt.Errorf("margin, inset and gap leave no room for type of size %d on a page of %d by %d", s.Size[1], s.Width, s.Height)
	case !(s.InsetChance >= 0 && s.InsetChance <= 1):
		return fmt.Errorf("inset_chance must be from 0 to 1, not %g", s.InsetChance)
	case !(s.ContinueChance >= 0 && s.ContinueChance <= 1):
		return fmt.Errorf("continue_chance must be from 0 to 1, not %g", s.ContinueChance)
	case !(s.MaxBlank >= 0 && s.MaxBlank < 1):
		return fmt.Errorf("max_blank must be at least 0 and less than 1, not %g", s.MaxBlank)
	case s.Columns != nil && (s.Period == nil || s.Height-2*s.Margin < 2*s.Size[1]):
		return fmt.Errorf("columns need a period section, and room for two lines of size %d between margins of %d", s.Size[1], s.Margin)
	}
	return nil
}
