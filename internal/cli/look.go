package cli

import (
	"foxing/datasets/look"
	"foxing/recipe"
)

// LookFlags say how given texts are drawn. Embed them with `embed:""`.
type LookFlags struct {
	Noisy    bool     `group:"Look" xor:"recipe" help:"Random faces, sizes and degradations: the same as --recipe phd."`
	Recipe   string   `group:"Look" xor:"recipe" placeholder:"NAME|FILE" help:"Faces, sizes and degradations from this recipe (default: one clean face at 16 px)."`
	Severity *float64 `group:"Look" placeholder:"X" help:"How degraded: 0 is clean, 1 barely legible (default: 0.5, the recipe's own look)."`
	Fonts    []string `group:"Look" sep:"none" placeholder:"DIR|FILE|FAMILY" help:"The faces to choose from. May be repeated."`
	Copies   int      `group:"Look" default:"1" placeholder:"N" help:"Differently degraded images of each training row (default: 1)."`
}

// Look checks the flags and loads the recipe.
func (f *LookFlags) Look() (options look.Options, err error) {
	options = look.Options{Fonts: f.Fonts, Copies: f.Copies}
	name := f.Recipe
	if f.Noisy {
		name = "phd"
	}
	switch err = CheckCopies(f.Copies); {
	case err != nil:
	case f.Copies > 1 && name == "":
		err = Usagef("clean copies would all be the same; add --noisy or --recipe")
	case f.Severity != nil && name == "":
		err = Usagef("--severity needs degradations to scale; add --noisy or --recipe")
	case name != "":
		options.Recipe, err = LoadRecipe(name, f.Severity)
	}
	return options, err
}

// LoadRecipe loads a preset or a file, at the severity of a flag that may be absent.
func LoadRecipe(name string, severity *float64) (*recipe.Recipe, error) {
	loaded, err := recipe.Load(name)
	if err != nil || severity == nil {
		return loaded, err
	}
	if loaded, err = loaded.AtSeverity(*severity); err != nil {
		return nil, Usagef("--severity: %v", err)
	}
	return loaded, nil
}

// CheckCopies refuses a --copies that is out of range.
func CheckCopies(copies int) error {
	if copies < 1 || copies > look.MaxCopies {
		return Usagef("--copies is %d; it must be from 1 to %d", copies, look.MaxCopies)
	}
	return nil
}
