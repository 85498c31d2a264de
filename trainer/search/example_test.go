package search_test

import (
	"context"
	"fmt"
	"log"

	"foxing/trainer/apply"
	"foxing/trainer/search"
)

func Example() {
	ctx := context.Background()
	if err := search.Embed(ctx, search.EmbedOptions{Options: apply.Options{Checkpoint: "run"}, Data: "crops", Out: "index"}); err != nil {
		log.Fatal(err)
	}
	hits, err := search.Query(ctx, search.QueryOptions{Index: "index", Like: "advert.png", Top: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range hits {
		fmt.Println(hit.Source, hit.Page, hit.Score)
	}
}
