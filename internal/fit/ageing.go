package fit

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A knob is a setting of an effect that the search moves. It has two places from 0 to 1: of the
// range's middle between the knob's ends, and of its width.
type knob struct {
	name      string
	low, high float64
	middle    float64 // where the search starts
	reach     float64 // to either side of the middle, at the start
	open      bool    // the reach is searched too, down to a quarter
}

var knobs = []knob{
	{"reach", 0.008, 0.06, 0.022, 0.006, false},
	{"weight", -0.7, 1.4, 0.3, 0.4, true},
	{"roughness", 0, 0.4, 0.1, 0.05, false},
	{"contrast", 1, 4, 1.5, 0.25, false},
	{"wear", 0, 1, 0.25, 0.15, true},
	{"dirt", 0, 120, 12, 12, true},
	{"back", 0, 0.5, 0.08, 0.06, false},

	{"darkness", 0, 0.7, 0.15, 0.06, true},
	{"fading", 0, 0.8, 0.15, 0.1, true},
	{"fibre", 0, 0.05, 0.006, 0.004, false},
	{"blur", 0, 0.09, 0.025, 0.012, true},
	{"grain", 0, 20, 3, 2, true},

	{"lens", 0, 0.06, 0.012, 0.006, false},
	{"softness", 0.1, 1, 0.7, 0.15, true},
	{"smoothing", 0, 0.06, 0.014, 0.008, true},
	{"threshold", 0.35, 0.65, 0.5, 0.04, false},
	{"noise", 0, 30, 4, 3, false},
}

// The steps of a fitted recipe. $name stands for a knob's range.
const (
	typeSteps = `  # Type
  - {effect: wandering_type, probability: 0.95, baseline: [0.015, 0.04], spacing: [0.03, 0.055]}
  - {effect: uneven_inking, probability: 0.9, patches: [0.03, 0.12], letters: [0.05, 0.18]}
  - {effect: ink_spread, reach: $reach, weight: $weight, roughness: $roughness, contrast: $contrast}
  - {effect: worn_type, probability: 0.7, wear: $wear}

  # Paper
`
	toneSteps = `  - {effect: paper_tone, probability: %.2g, darkness: $darkness, fading: $fading, yellowing: %s}
  - {effect: paper_fibre, with: paper_tone, clouds: $fibre, tooth: $fibre, fibres: [0, 8]}
`
	commonSteps = `  - {effect: show_through, probability: 0.5, darkness: $back}
  - {effect: dirt, probability: 0.9, density: $dirt}
  - {effect: folds, probability: 0.02}
  - {effect: creases, probability: 0.02}

  # Capture
  - {effect: wavy_lines, probability: 0.25}
  - {effect: perspective, degrees: [-0.4, 0.4], taper: [-0.015, 0.015], squeeze: [-0.04, 0.04]}
`
	greySteps = `  - {effect: defocus, with: paper_tone, blur: $blur, patchy: 0}
  - {effect: film_grain, with: paper_tone, deviation: $grain}
`
	whiteSteps = `  - {effect: defocus, %[1]sblur: $lens, patchy: 0}
  - {effect: film_grain, %[1]sdeviation: $noise}
`
	softSteps = `  - {effect: binarisation, %ssoftness: $softness, threshold: $threshold}
  - {effect: defocus, with: binarisation, blur: $smoothing, patchy: 0}
`
	bilevelSteps = `  - {effect: binarisation, probability: %.2g, %sthreshold: $threshold}
`
)

// An ageing is the effects of a recipe, and where their knobs stand.
type ageing struct {
	steps  string
	knobs  []knob
	places []float64 // of each knob's middle, and then of its width if that is open
	// narrows says that a last place scales the width of every range. Without it the ranges stay wider
	// than a collection of one look needs, which a recogniser gains by.
	narrows bool
}

// newAgeing has the steps for the kinds of scan among the windows, each as often as it is there.
func newAgeing(windows []window, narrows bool) ageing {
	var yellowing, darkness, fading []float64
	bilevel := 0
	for _, w := range windows {
		if paper := w.look.values[paperLevel]; w.look.toned() {
			yellowing, darkness = append(yellowing, w.look.yellowing), append(darkness, 1-paper/255)
			fading = append(fading, w.look.values[inkLevel]/max(paper, 1))
		} else if w.look.bilevel {
			bilevel++
		}
	}
	toned, white := len(yellowing), len(windows)-len(yellowing)
	steps, unless := typeSteps, ""
	if toned > 0 {
		steps += fmt.Sprintf(toneSteps, float64(toned)/float64(len(windows)), spanOf(yellowing, 0))
	}
	steps += commonSteps
	if toned > 0 {
		steps, unless = steps+greySteps, "unless: paper_tone, "
	}
	if white > 0 {
		steps += fmt.Sprintf(whiteSteps, unless)
	}
	if white > bilevel {
		steps += fmt.Sprintf(softSteps, unless)
	}
	if bilevel > 0 {
		steps += fmt.Sprintf(bilevelSteps, float64(bilevel)/float64(white), unless)
	}
	a := ageing{steps: strings.ReplaceAll(steps, "probability: 1, ", ""), narrows: narrows}
	for _, k := range knobs {
		if measured := map[string][]float64{"darkness": darkness, "fading": fading}[k.name]; len(measured) > 0 {
			s := spanOf(measured, 0.1)
			k.middle, k.reach = s.middle(), max((s[1]-s[0])/2, 0.02)
		}
		if strings.Contains(steps, "$"+k.name) {
			a.knobs, a.places = append(a.knobs, k), append(a.places, min((k.middle-k.low)/(k.high-k.low), 1))
			if k.open {
				a.places = append(a.places, 0.5)
			}
		}
	}
	if narrows {
		a.places = append(a.places, 0.65)
	}
	return a
}

var knobName = regexp.MustCompile(`\$[a-z]+`)

// String returns the list of steps as a recipe has it.
func (a ageing) String() string {
	spans, places := map[string]span{}, a.places
	variety := 1.0
	if a.narrows {
		variety = math.Exp2(4*places[len(places)-1] - 3.5)
	}
	for _, k := range a.knobs {
		middle, reach := k.low+places[0]*(k.high-k.low), k.reach
		if places = places[1:]; k.open {
			reach, places = reach*math.Exp2(4*places[0]-2), places[1:]
		}
		if k.name != "darkness" && k.name != "fading" { // whose widths were measured
			reach *= variety
		}
		spans["$"+k.name] = span{max(middle-reach, k.low), min(middle+reach, k.high)}
	}
	return knobName.ReplaceAllStringFunc(a.steps, func(name string) string { return spans[name].String() })
}

// String has three digits, which is finer than any page shows.
func (s span) String() string {
	short := func(x float64) string {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", math.Round(x*1e4)/1e4), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	if low, high := short(s[0]), short(s[1]); low != high {
		return "[" + low + ", " + high + "]"
	}
	return short(s[0])
}
