package search_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"foxing/internal/testenv"
	"foxing/trainer/search"
)

func ExampleIndex_Nearest() {
	folder := testenv.Must(os.MkdirTemp("", "index"))
	defer func() { _ = os.RemoveAll(folder) }()
	entries := []search.Entry{
		{Place: search.Place{Index: 0, Source: "masthead.png"}, Embedding: []float32{1, 0}},
		{Place: search.Place{Index: 1, Source: "advert.png"}, Embedding: []float32{3, 4}},
	}
	index := testenv.Must(search.Create(folder, search.Description{Model: "mine", Rows: 2, Width: 2, ImageSide: 368}))
	if err := index.Write(0, entries); err != nil {
		log.Print(err)
	}
	for _, hit := range testenv.Must(index.Nearest(context.Background(), []float32{0, 1}, 2, true)) {
		fmt.Printf("%s %.1f\n", hit.Source, hit.Score)
	}
	// Output:
	// advert.png 0.8
	// masthead.png 0.0
}
