package feed_test

import (
	"context"
	"fmt"
	"log"

	"foxing/internal/testenv"
	"foxing/trainer/feed"
)

func ExampleOpen() {
	mixed := testenv.Must(feed.Open(context.Background(), feed.Options{Data: []string{"pages", "crops"}, Weights: []float64{3, 1}}))
	if err := mixed.Start(context.Background(), 64, feed.History{}); err != nil {
		log.Fatal(err)
	}
	for batch, err := range mixed.Batches(8, 100) {
		fmt.Println(batch.Samples, batch.End, err)
	}
}
