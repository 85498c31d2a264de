package corpus_test

import (
	"context"
	"fmt"

	"foxing/synth/corpus"
)

func ExampleOpen() {
	text, err := corpus.Open(context.Background(), nil, corpus.Options{})
	if err != nil {
		panic(err)
	}
	defer text.Close()
	first, _ := text.Text(0)
	fmt.Println(first[:39])
	// Output: On Tuesday last arrived in this harbour
}
