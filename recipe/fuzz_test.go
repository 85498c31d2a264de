package recipe_test

import (
	"testing"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
)

// FuzzParse checks that the effects can be applied with whatever values a recipe is allowed.
func FuzzParse(f *testing.F) {
	for _, name := range recipe.Names() {
		f.Add(testenv.Must(recipe.Load(name)).Source)
	}
	for _, name := range degrade.Names() {
		f.Add("degrade: [{effect: " + name + ", probability: 1}]")
	}
	f.Add(`typesetting: {period: {labels: {convention: modern, table: {"’": "'"}, hyphen: ¬}}}`)
	f.Fuzz(func(_ *testing.T, source string) {
		parsed, err := recipe.Parse("fuzzed", source)
		if err != nil {
			return
		}
		var p page.Page
		p.Reset(48, 32)
		page.Image{Pix: p.Row(9)}.Fill(0)
		degrade.New(parsed.Degrade, 3).Apply(&p, 0, 0)
	})
}
