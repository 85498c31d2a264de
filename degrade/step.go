package degrade

import (
	"math"
	"slices"

	"foxing/internal/settings"
	"foxing/page"
)

// An effect is a struct of settings with YAML tags, and the code that applies them.
type effect interface {
	// apply changes the page. It reports false if it found no place to act.
	apply(j *job) bool
}

type entry struct {
	name  string
	build func() effect // with its default settings
	needs form
}

// builtIn lists the effects in the order in which they happen to a page.
var builtIn = []entry{
	{"wandering_type", newWanderingType, meshOnly},
	{"uneven_inking", newUnevenInking, inking},
	{"ink_spread", newInkSpread, inking},
	{"worn_type", newWornType, inking},

	{"paper_tone", newPaperTone, planes},
	{"paper_fibre", newPaperFibre, planes},
	{"show_through", newShowThrough, planes},
	{"yellowed_edges", newYellowedEdges, planes},
	{"foxing", newFoxing, planes},
	{"tide_lines", newTideLines, planes},
	{"dirt", newDirt, inking},
	{"stamps", newStamps, planes},
	{"pen_marks", newPenMarks, planes},
	{"folds", newFolds, planes},
	{"creases", newCreases, planes},
	{"tears", newTears, planes},
	{"wormholes", newWormholes, planes},

	{"wavy_lines", newWavyLines, meshOnly},
	{"perspective", newPerspective, meshOnly},
	{"gutter", newGutter, meshOnly},
	{"page_edge", newPageEdge, meshOnly},
	{"film_border", newFilmBorder, meshOnly},
	{"scanner_bed", newScannerBed, meshOnly},
	{"uneven_light", newUnevenLight, planes},
	{"defocus", newDefocus, planes},
	{"film_scratches", newFilmScratches, planes},
	{"film_grain", newFilmGrain, planes},
	{"low_resolution", newLowResolution, planes},
	{"sharpening", newSharpening, planes},
	{"jpeg", newJPEG, planes},
	{"binarisation", newBinarisation, planes},

	// PHD's.
	{"horizontal_rules", newHorizontalRules, wholePixels},
	{"vertical_rules", newVerticalRules, wholePixels},
	{"bleed_through", newBleedThrough, wholePixels},
	{"salt_and_pepper", newSaltAndPepper, wholePixels},
	{"water_stains", newWaterStains, wholePixels},
	{"holes", newHoles, wholePixels},
	{"pepper_spots", newPepperSpots, wholePixels},
	{"blur", newBlur, wholePixels},
	{"rotation", newRotation, wholePixels},
	{"colour_jitter", newColourJitter, wholePixels},
}

// Names returns the names of all effects: those of type, paper and capture in the order in which
// they happen to a page, then PHD's, then any that were registered.
func Names() (names []string) {
	for _, e := range known() {
		names = append(names, e.name)
	}
	return names
}

// Step is one entry in a recipe's list: an effect, its settings and how often it is applied.
// Steps come from a recipe, from [NewStep] or from [StepOf].
type Step struct {
	Name        string  `yaml:"effect"`
	Probability float64 `yaml:"probability" within:"0,1"`
	// With and Unless name an effect that an earlier step must, or must not, have applied.
	With   string `yaml:"with"`
	Unless string `yaml:"unless"`

	effect   effect
	needs    form
	strength float64
}

// NewStep returns a step that always applies the named effect with its default settings.
func NewStep(name string) (Step, error) {
	effects := known()
	i := slices.IndexFunc(effects, func(e entry) bool { return e.name == name })
	if i < 0 {
		return Step{}, settings.Unknown("effect", name, Names())
	}
	return Step{Name: name, Probability: 1, effect: effects[i].build(), needs: effects[i].needs, strength: 1}, nil
}

// VariantKey tells the recipe reader which key names the effect.
func (s *Step) VariantKey() string { return "effect" }

// Choose resets the step to the named effect and hands its settings to the recipe reader.
func (s *Step) Choose(name string) (any, error) {
	var err error
	*s, err = NewStep(name)
	if outside, ok := s.effect.(outsider); ok {
		return outside.Effect, err
	}
	return s.effect, err
}

// Validate checks the names in With and Unless.
func (s *Step) Validate() error {
	for _, name := range []string{s.With, s.Unless} {
		if _, err := NewStep(name); name != "" && err != nil {
			return err
		}
	}
	return nil
}

func (s *Step) suits(applied []page.Effect) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(applied, func(e page.Effect) bool { return e.Name == name })
	}
	return (s.With == "" || has(s.With)) && (s.Unless == "" || !has(s.Unless))
}

// OwnSeverity is the severity at which steps do just what their settings say.
const OwnSeverity = 0.5

// fullStrength is the strength at severity 1. It leaves the pages of the recipe newsprint barely
// legible: bench/quality/severity.py measures that.
const fullStrength = 1.9

// AtSeverity returns the steps made milder or harsher: from 0, where they do nothing, through
// [OwnSeverity] to 1. Both how often they apply and how much they do change.
func AtSeverity(steps []Step, severity float64) []Step {
	strength := severity / OwnSeverity
	if strength > 1 {
		strength = lerp(1, fullStrength, min(strength-1, 1))
	}
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].strength = max(strength, 0)
	}
	return steps
}

// chance is the probability as if the step's coin were tossed strength times.
func (s *Step) chance() float64 {
	if s.strength == 1 {
		return s.Probability
	}
	return 1 - portable(math.Pow(1-s.Probability, s.strength))
}
