package degrade

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

// Whatever a recipe is allowed to say must work, on any page.
func TestSettingsAtTheirLimits(t *testing.T) {
	ageing := slices.DeleteFunc(slices.Clone(builtIn), func(e entry) bool { return e.needs == wholePixels })
	testenv.Property(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 90).Draw(t, "width"), rapid.IntRange(1, 90).Draw(t, "height")
		severity, ink := rapid.SampledFrom([]float64{1e-9, 0.5, 1}).Draw(t, "severity"), rapid.IntRange(0, 3).Draw(t, "ink")
		for _, e := range ageing {
			step, _ := NewStep(e.name)
			for about, field := range reflect.ValueOf(step.effect).Elem().Fields() {
				var limits [2]float64
				if _, err := fmt.Sscanf(about.Tag.Get("within"), "%g,%g", &limits[0], &limits[1]); err != nil {
					t.Fatalf("%s: %s has no limits", e.name, about.Name)
				}
				limit, ends := rapid.SampledFrom(limits[:]).Draw(t, about.Name), []reflect.Value{field}
				if field.Kind() == reflect.Struct {
					ends = []reflect.Value{field.Field(0), field.Field(1)}
				}
				for _, end := range ends {
					end.Set(reflect.ValueOf(limit).Convert(end.Type()))
				}
			}
			p := page.Page{Image: page.NewImage(width, height, 1)}
			for i := range p.Pix {
				if i%3 < ink {
					p.Pix[i] = 0
				}
			}
			p.Words, p.Points = []page.Word{{Box: p.Bounds(), Quad: p.Bounds().Quad()}}, []page.Point{{X: 1, Y: 1}}
			New(AtSeverity([]Step{step}, severity), 3).Apply(&p, 0, int64(width))
			sum := float64(p.Points[0].X + p.Points[0].Y)
			for _, effect := range p.Effects {
				for _, value := range effect.Values {
					sum += value.Number
				}
			}
			if math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("%s gives %v and %v", e.name, p.Effects, p.Points)
			}
		}
	})
}
