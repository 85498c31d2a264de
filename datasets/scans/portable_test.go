package scans

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/layout/crop"
	"foxing/layout/detect"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// The hash holds with and without assembly and on every architecture, so that the parts of one
// dataset can be made on different machines.
func TestCropsAreTheSameEverywhere(t *testing.T) {
	r := testenv.Must(recipe.Load("broadsheet"))
	r.Typesetting.Width, r.Typesetting.Height = 1500, 2000
	r.Typesetting.Period.Hyphenation = 0 // which depends on the patterns that are installed
	text := testenv.Must(corpus.Open(t.Context(), nil, corpus.Options{}))
	defer text.Close()
	typesetter := testenv.Must(synth.NewSource(text, testenv.Must(fonts.Open(nil)), r.Typesetting)).NewTypesetter()
	hash, crops := sha256.New(), 0
	for index := range int64(4) {
		var p page.Page
		testenv.Must(typesetter.Fill(&p, 0, index))
		degrade.New(r.Degrade, 1).Apply(&p, 0, index)
		for window := range new(crop.Cutter).Crops(p.Image, new(detect.Detector).Layout(p.Image), crop.DefaultStride) {
			hash.Write(window.Pix)
			fmt.Fprint(hash, window.Regions)
			crops++
		}
	}
	if got := fmt.Sprintf("%d crops, %.8x", crops, hash.Sum(nil)); got != "56 crops, 8cb880547d2977d7" {
		t.Errorf("got %s", got)
	}
}
