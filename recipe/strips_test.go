package recipe_test

import (
	"strings"
	"testing"

	"foxing/recipe"
)

func TestStripPresetsHaveThePublishedLengths(t *testing.T) {
	for name, patches := range map[string]int{"pixel": 529, "ptp": 511, "screenshot-lm": 512} {
		if r, err := recipe.Load(name); err != nil || r.Strip.Patches() != patches {
			t.Errorf("%s does not have %d patches: %v", name, patches, err)
		}
	}
}

func TestFaultsOfStripRecipesAreNamed(t *testing.T) {
	ptp, err := recipe.Load("ptp")
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		ptp.Source + "degrade: [{effect: blur}]":                 "no typesetting or degrade section",
		ptp.Source + "typesetting: {width: 400}":                 "no typesetting or degrade section",
		strings.Replace(ptp.Source, "mask: 0.25", "mask: 25", 1): "mask must be from 0 to 1",
		"strip: {width: 4096}":                                   "patch_width must be",
	} {
		if _, err := recipe.Parse("mine.yaml", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
