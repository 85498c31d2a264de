package degrade_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/page"
)

func TestEveryEffectGrowsWithSeverity(t *testing.T) {
	typeset := typesetter(nil)
	back, tone := typeset(99), degrade.New(steps(t, "[{effect: paper_tone, yellowing: 0}]"), 1)
	for _, name := range degrade.Names() {
		list := []degrade.Step{testenv.Must(degrade.NewStep(name))}
		list[0].Probability = 0.6
		var harm []float64
		for _, severity := range []float64{0, 0.2, degrade.OwnSeverity, 1} {
			sum, d := 0.0, degrade.New(degrade.AtSeverity(list, severity), 1)
			d.Verso = func(int, int, float64, uint64) page.Image { return back.Image }
			for index := range int64(16) {
				p := typeset(index)
				if name == "sharpening" { // black on white is as sharp as can be
					tone.Apply(p, 0, index)
				}
				clean := bytes.Clone(p.Pix)
				d.Apply(p, 0, index)
				for i, level := range p.Pix {
					sum += math.Abs(float64(level) - float64(clean[i]))
				}
			}
			harm = append(harm, sum)
		}
		if harm[0] != 0 || !slices.IsSorted(harm) || len(slices.Compact(slices.Clone(harm))) < len(harm) {
			t.Errorf("%s changes the levels by %.0f", name, harm)
		}
	}
}

func TestTheOwnSeverityChangesNothing(t *testing.T) {
	list := steps(t, "[{effect: holes, probability: 0.3}, {effect: foxing}]")
	if got := degrade.AtSeverity(list, degrade.OwnSeverity); !reflect.DeepEqual(got, list) {
		t.Errorf("got %v, want %v", got, list)
	}
}

func TestStepsCanDependOnEarlierOnes(t *testing.T) {
	d := degrade.New(steps(t, "[{effect: blur, probability: 0.5}, {effect: jpeg, with: blur}, {effect: holes, unless: blur}]"), 1)
	seen := map[string]bool{}
	for index := range int64(40) {
		p, names := printed(40, 40, 1), ""
		d.Apply(p, 0, index)
		for _, effect := range p.Effects {
			names += effect.Name + " "
		}
		seen[names] = true
	}
	if want := map[string]bool{"blur jpeg ": true, "holes ": true}; !reflect.DeepEqual(seen, want) {
		t.Errorf("got %v", seen)
	}
}

func TestShowThroughMirrorsTheOtherPage(t *testing.T) {
	d, p := degrade.New(steps(t, "[{effect: show_through, darkness: 0.5}]"), 1), even(page.White)
	if d.Apply(p, 0, 0); len(p.Effects) > 0 {
		t.Errorf("with no back, %v was applied", p.Effects)
	}
	back := even(page.White)
	each(back, page.Box{X0: 20, Y0: 20, X1: 60, Y1: 100}, func(_, _ int32, at int) { back.Pix[at] = 0 })
	d.Verso = func(int, int, float64, uint64) page.Image { return back.Image }
	d.Apply(p, 0, 0)
	all := darkness(p)
	each(p, page.Box{X0: page.Side - 66, Y0: 14, X1: page.Side - 14, Y1: 124}, func(_, _ int32, at int) { p.Pix[at] = page.White })
	if all < 40*80*50 || darkness(p) > 0 {
		t.Errorf("the page darkened by %.0f, and by %.0f in the wrong place", all, darkness(p))
	}
}
