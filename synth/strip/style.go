// Package strip draws text on one line, 16 pixels high and hundreds of patches long, as PIXEL (Rust
// et al., 2023) and PTP (Gao et al., 2024) read it. A [Printer] draws given texts. A [Packer] fills
// strips from a corpus, with the token ids that a text objective needs.
package strip

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"foxing/internal/option"
	"foxing/page"
	"foxing/synth/fonts"
)

// Height is that of every strip.
const Height = page.PatchSide

// Style is the strip section of a recipe. Lengths are pixels.
type Style struct {
	// Width is rounded down to whole patches.
	Width      int `yaml:"width"`
	PatchWidth int `yaml:"patch_width"`
	// Font is a file or a family. Em is its true size, and Baseline the rows above its baseline.
	Font     string  `yaml:"font"`
	Em       float64 `yaml:"em"`
	Baseline int     `yaml:"baseline"`
	// Margin is the least distance of the text from the left edge and from a black patch.
	Margin int `yaml:"margin"`
	// Prefix is drawn before every text, and Newline in place of each line end.
	Prefix  string `yaml:"prefix"`
	Newline string `yaml:"newline"`
	// EndPatch blackens the patch after the text.
	EndPatch bool `yaml:"end_patch"`
	// PairPatch parts the two texts of a pair by a black patch, not by Newline.
	PairPatch bool `yaml:"pair_patch"`

	// Tokens, unless nil, makes a strip a number of tokens and not all the text that fits.
	Tokens *Tokens `yaml:"tokens"`
}

// Tokens says how text is packed for a text objective.
type Tokens struct {
	Tokenizer string `yaml:"tokenizer"` // a path or a name on the hub
	Drawn     int    `yaml:"drawn"`     // how many are drawn, if they fit
	// With Following tokens, those that come next are the targets. Without, the drawn ones are,
	// and each is masked with the chance Mask.
	Following int     `yaml:"following"`
	Mask      float64 `yaml:"mask"`
}

const (
	minWidth, maxWidth = 256, 1 << 16 // from four of the widest patches to eight times the papers'
	minEm, maxEm       = 4, 2 * Height
	maxTokens          = 1 << 15 // more than the widest strip holds
)

// Validate names the first setting that cannot be used.
func (s Style) Validate() error {
	switch {
	case s.Width < minWidth || s.Width > maxWidth:
		return fmt.Errorf("width must be from %d to %d, not %d", minWidth, maxWidth, s.Width)
	case !slices.Contains([]int{16, 32, 64}, s.PatchWidth):
		return fmt.Errorf("patch_width must be 16, 32 or 64, not %d", s.PatchWidth)
	case s.Font == "":
		return errors.New("font must name a file or a family")
	case !(s.Em >= minEm && s.Em <= maxEm):
		return fmt.Errorf("em must be from %d to %d, not %g", minEm, maxEm, s.Em)
	case s.Baseline < 1 || s.Baseline > Height:
		return fmt.Errorf("baseline must be from 1 to %d, not %d", Height, s.Baseline)
	case s.Margin < 0 || s.Margin > Height:
		return fmt.Errorf("margin must be from 0 to %d, not %d", Height, s.Margin)
	case s.Newline == "" || strings.ContainsAny(s.Newline+s.Prefix, "\r\n"):
		return errors.New(`newline must be some text, such as "//" or " ", and neither it nor prefix may hold a line end`)
	}
	return nil
}

// Validate names the first setting that cannot be used.
func (t Tokens) Validate() error {
	switch {
	case t.Tokenizer == "":
		return errors.New("tokenizer must be a path or a name on the hub")
	case t.Drawn < 1 || t.Following < 0 || max(t.Drawn, t.Following) > maxTokens:
		return fmt.Errorf("drawn must be from 1, and following from 0, to %d, not %d and %d", maxTokens, t.Drawn, t.Following)
	case !(t.Mask >= 0 && t.Mask <= 1):
		return fmt.Errorf("mask must be from 0 to 1, not %g", t.Mask)
	case t.Mask > 0 && t.Following > 0:
		return errors.New("text is masked only where the drawn tokens are the targets, not the following ones")
	}
	return nil
}

// Patches returns the number of patches in a strip.
func (s Style) Patches() int { return s.Width / s.PatchWidth }

// ImageWidth returns the width of a strip.
func (s Style) ImageWidth() int { return s.Patches() * s.PatchWidth }

// Settings returns what a manifest tells a trainer about the strips.
func (s Style) Settings() map[string]any {
	return map[string]any{"patch_width": s.PatchWidth, "end_patch": s.EndPatch, "prefix": s.Prefix}
}

// OpenFonts opens the fonts that a user named, or else the style's. Strips are drawn in the first
// face; the others supply the characters that it lacks.
func (s Style) OpenFonts(named []string) (*fonts.Set, error) {
	if len(named) > 0 {
		return fonts.Open(named)
	}
	set, err := fonts.Open([]string{s.Font})
	if err != nil && strings.HasPrefix(s.Font, "Noto ") {
		return nil, option.Errorf("strips are drawn in %s, which is missing or damaged; install it (apt install fonts-noto-core), "+
			"or name another font {in the style|with --fonts}: %w", s.Font, err)
	}
	return set, err
}
