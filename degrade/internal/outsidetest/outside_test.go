// These tests register effects, so they have a process of their own.
package outsidetest

import (
	"fmt"
	"slices"
	"testing"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// blackout paints the top of the page black.
type blackout struct {
	Rows degrade.Range[float64] `within:"0,368" yaml:"rows"`
}

func (b *blackout) Apply(c *degrade.Canvas) bool {
	clear(c.Pix[:int(c.Amount("rows", b.Rows))*c.Width*c.Channels])
	return true
}

// lift moves the page up.
type lift struct{ Rows int }

func (l *lift) Apply(c *degrade.Canvas) bool {
	kept := copy(c.Pix, c.Pix[l.Rows*c.Width*c.Channels:])
	page.Image{Pix: c.Pix[kept:]}.Fill(page.White)
	c.MoveLabels(func(p page.Point) page.Point { return page.Point{X: p.X, Y: p.Y - float32(l.Rows)} })
	return true
}

func init() {
	degrade.Register("blackout", func() degrade.Effect { return &blackout{degrade.Range[float64]{Low: 1, High: 2}} })
}

func degraded(t *testing.T, steps []degrade.Step) *page.Page {
	text := testenv.Must(corpus.Open(t.Context(), nil, corpus.Options{}))
	source := testenv.Must(synth.NewSource(text, testenv.Must(fonts.Open(nil)), synth.DefaultStyle()))
	p := new(page.Page)
	testenv.Must(source.NewTypesetter().Fill(p, 0, 0))
	degrade.New(steps, 3).Apply(p, 0, 0)
	return p
}

func TestARegisteredEffectIsAStepLikeAnyOther(t *testing.T) {
	r := testenv.Must(recipe.Parse("mine.yaml", "degrade: [{effect: paper_tone}, {effect: blackout, rows: 100}, {effect: blur, with: blackout}]"))
	p := degraded(t, r.Degrade)
	if got := fmt.Sprint(p.Effects[1:]); got != "[{blackout [{rows 100}]} {blur [{passes 1}]}]" {
		t.Errorf("the effects are %s", got)
	}
	if slices.Max(p.Row(90)) > 0 || !p.Words[0].Illegible() || p.Words[len(p.Words)-1].Illegible() {
		t.Error("the top is not black, or its words alone are not illegible")
	}
	if got := fmt.Sprint(r.Values()["degrade"].([]any)[1]); got != "map[effect:blackout probability:1 rows:map[high:100 low:100]]" {
		t.Errorf("a manifest would record %s", got)
	}
	if mild := degraded(t, testenv.Must(r.AtSeverity(0.25)).Degrade); mild.Effects[1].Values[0].Number != 50 {
		t.Errorf("at half the severity the effects are %v", mild.Effects)
	}
	_, err := recipe.Parse("mine.yaml", "degrade: [{effect: blackout, rows: 999}]")
	testenv.WantError(t, err, "mine.yaml line 1", "0 to 368")
}

func TestWordsThatAnEffectMovesAreNotDamaged(t *testing.T) {
	for _, word := range degraded(t, []degrade.Step{degrade.StepOf("lift", &lift{Rows: 9})}).Words {
		if word.Damage > 0 {
			t.Fatalf("%q has the damage %v", word.Text, word.Damage)
		}
	}
}

func TestANameCannotBeTakenTwice(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("blur was replaced")
		}
	}()
	degrade.Register("blur", func() degrade.Effect { return &lift{} })
}
