package degrade

import (
	"maps"
	"slices"

	"foxing/internal/settings"
)

// An effect is a struct of settings with YAML tags, and the code that applies them.
type effect interface {
	// apply changes the page. It reports false if it found no place to act.
	apply(j *job) bool
}

// effects maps each name in a recipe to the effect with its default settings.
var effects = map[string]func() effect{
	"horizontal_rules": newHorizontalRules,
	"vertical_rules":   newVerticalRules,
	"bleed_through":    newBleedThrough,
	"salt_and_pepper":  newSaltAndPepper,
	"water_stains":     newWaterStains,
	"holes":            newHoles,
	"pepper_spots":     newPepperSpots,
	"blur":             newBlur,
	"rotation":         newRotation,
	"colour_jitter":    newColourJitter,
}

// Names returns the names of all effects, sorted.
func Names() []string { return slices.Sorted(maps.Keys(effects)) }

// Step is one entry in a recipe's list: an effect, its settings and how often it is applied.
// Steps come from a recipe or from [NewStep].
type Step struct {
	Name        string  `yaml:"effect"`
	Probability float64 `yaml:"probability" within:"0,1"`
	effect      effect
}

// NewStep returns a step that always applies the named effect with its default settings.
func NewStep(name string) (Step, error) {
	build, known := effects[name]
	if !known {
		return Step{}, settings.Unknown("effect", name, Names())
	}
	return Step{Name: name, Probability: 1, effect: build()}, nil
}

// VariantKey tells the recipe reader which key names the effect.
func (s *Step) VariantKey() string { return "effect" }

// Choose resets the step to the named effect and hands its settings to the recipe reader.
func (s *Step) Choose(name string) (any, error) {
	var err error
	*s, err = NewStep(name)
	return s.effect, err
}
