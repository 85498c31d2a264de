package synth_test

import (
	"context"
	"fmt"

	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func Example() {
	text, _ := corpus.Open(context.Background(), nil, corpus.Options{})
	faces, _ := fonts.Open(nil)
	source, _ := synth.NewSource(text, faces, synth.DefaultStyle())
	var p page.Page
	if _, err := source.NewTypesetter().Fill(&p, 0, 0); err != nil {
		panic(err)
	}
	fmt.Println(p.Fonts[0]+":", p.Lines[0].Text)
	// Output: STIX Two Text Regular: dry goods, ironmongery and nine passengers. She
}
