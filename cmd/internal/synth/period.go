package synth

import (
	"cmp"
	"fmt"
	"strings"

	"foxing/internal/cli"
	"foxing/internal/settings"
	"foxing/recipe"
	"foxing/synth"
)

// periodFlags change the settings of old print that users most often bring their own of.
type periodFlags struct {
	Pictures   string   `group:"Old print" placeholder:"DIR" help:"Your own pictures, to print as halftones and engravings (default: drawn ones)."`
	Masthead   []string `group:"Old print" sep:"none" placeholder:"TITLE" help:"Your own title, at the head of every whole page. Repeat it for more."`
	Language   string   `group:"Old print" placeholder:"CODE" help:"The text's language, for the long s and hyphens: en, de, fr or any other (default: the recipe's, or guessed)."`
	Patterns   string   `group:"Old print" placeholder:"FILE" help:"TeX's hyphenation patterns for the text, such as hyph-nl.tex."`
	Convention string   `group:"Old print" placeholder:"NAME|FILE" help:"How labels write ſ, ⸗ and the small e: printed, umlauts, long-s, modern, typewriter, or a YAML file."`
	Features   []string `group:"Pages" placeholder:"TAG" help:"OpenType features to switch, such as onum,-liga."`
}

func (f *periodFlags) apply(r *recipe.Recipe) error {
	style := &r.Typesetting
	if r.Strip != nil && len(f.Features) > 0 {
		return cli.Usagef("--features is for pages, and the recipe %s makes strips", r.Name)
	}
	if len(f.Features) > 0 {
		style.Features = append(style.Features, f.Features...)
	}
	if len(f.Masthead) > 0 {
		if style.Columns == nil {
			return cli.Usagef("--masthead is for whole pages, such as those of --recipe broadsheet")
		}
		style.Columns.Titles, style.Columns.Masthead = f.Masthead, 1
		if err := style.Columns.Validate(); err != nil {
			return cli.Usagef("--masthead: %v", err)
		}
	}
	period := style.Period
	if period == nil {
		if f.Pictures+f.Language+f.Patterns+f.Convention != "" {
			return cli.Usagef("--pictures, --language, --patterns and --convention need a recipe with a period section, such as newsprint; %s has none", r.Name)
		}
		return nil
	}
	if f.Pictures != "" {
		const usualChance = 0.04
		period.PictureFolder, period.Pictures = f.Pictures, max(period.Pictures, usualChance)
	}
	period.Language, period.Patterns = cmp.Or(f.Language, period.Language), cmp.Or(f.Patterns, period.Patterns)
	if err := period.Validate(); err != nil {
		return cli.Usagef("--language: %v", err)
	}
	return f.applyConvention(&period.Labels)
}

func (f *periodFlags) applyConvention(labels *synth.Convention) error {
	if strings.ContainsAny(f.Convention, "./") {
		source, err := settings.ReadFile(f.Convention)
		if err != nil {
			return fmt.Errorf("--convention: %w", err)
		}
		*labels = synth.Convention{}
		return settings.Decode(f.Convention, source, labels)
	}
	labels.Name = cmp.Or(f.Convention, labels.Name)
	if err := labels.Validate(); err != nil {
		return cli.Usagef("--convention: %v", err)
	}
	return nil
}
