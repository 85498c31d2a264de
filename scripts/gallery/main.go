// Command gallery draws the pictures of docs/effects.md: a piece of a page before and after each effect.
//
//	go run ./scripts/gallery docs/images/effects
package main

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"log"
	"os"
	"path/filepath"
	"strings"

	"foxing/degrade"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
	"foxing/synth/verso"
)

const (
	style = "{width: 300, height: 170, size: [19, 19], inset: 0, continue_chance: 1}"
	gap   = 6
	// The strongest of this many draws is shown, so that faint effects show in a small picture.
	draws = 8
	// Fine enough to add nothing that could be taken for an effect.
	quality = 80
)

// grounds are applied to both halves: some effects show only on paper that is not white, and stains
// take their colours only on paper that has one.
var grounds = map[string]string{
	"{effect: paper_tone, darkness: 0.04, fading: 0.08, yellowing: 0.08}": "paper_fibre show_through yellowed_edges foxing tide_lines " +
		"stamps pen_marks folds creases tears wormholes",
	"{effect: paper_tone, darkness: 0.15, fading: 0.15, yellowing: 0}": "page_edge scanner_bed film_scratches film_grain sharpening jpeg binarisation",
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gallery FOLDER")
	}
	check(os.MkdirAll(os.Args[1], 0o755))
	text := must(corpus.Open(context.Background(), nil, corpus.Options{}))
	defer text.Close()
	set := must(fonts.Open([]string{"STIX Two Text Regular"}))
	typesetter := must(synth.NewSource(text, set, must(recipe.Parse("gallery", "typesetting: "+style)).Typesetting)).NewTypesetter()

	for _, name := range degrade.Names() {
		var ground []degrade.Step
		for step, users := range grounds {
			if strings.Contains(" "+users+" ", " "+name+" ") {
				ground = must(recipe.Parse("gallery", "degrade: ["+step+"]")).Degrade
			}
		}
		aged := func(steps []degrade.Step, index int64) page.Image {
			var p page.Page
			must(typesetter.Fill(&p, 0, 0))
			degrader := degrade.New(steps, 3)
			degrader.Verso = verso.New()
			degrader.Apply(&p, 0, index)
			return p.Image
		}
		var before, after page.Image
		most := -1
		for index := range int64(draws) {
			without, with := aged(ground, index), aged(append(ground, must(degrade.NewStep(name))), index)
			if change := difference(without, with); change > most {
				before, after, most = without, with, change
			}
		}
		save(filepath.Join(os.Args[1], name+".jpg"), before, after)
	}
	fmt.Printf("%s: %d pictures\n", os.Args[1], len(degrade.Names()))
}

// difference compares first channels, since an effect may add the others.
func difference(a, b page.Image) (sum int) {
	for i := range a.Width * a.Height {
		change := int(a.Pix[i*a.Channels]) - int(b.Pix[i*b.Channels])
		sum += change * change
	}
	return sum
}

func save(path string, before, after page.Image) {
	pair := image.NewRGBA(image.Rect(0, 0, 2*before.Width+gap, before.Height))
	draw.Draw(pair, pair.Rect, before.Std(), image.Point{}, draw.Src)
	draw.Draw(pair, pair.Rect.Add(image.Pt(before.Width+gap, 0)), after.Std(), image.Point{}, draw.Src)
	file := must(os.Create(path))
	check(jpeg.Encode(file, pair, &jpeg.Options{Quality: quality}))
	check(file.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
