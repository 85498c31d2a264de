// Command feed does the host's part of pretraining PHD, for the benchmarks to time: it reads,
// shuffles, decodes, masks and packs so many pages of a dataset.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

const batchSize = 100

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: feed DATASET PAGES")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(dataset, pages string) error {
	count, err := strconv.ParseInt(pages, 10, 64)
	if err != nil {
		return err
	}
	phd, err := preset.Load("phd")
	if err != nil {
		return err
	}
	rows, err := feed.Open(context.Background(), feed.Options{Data: []string{dataset}})
	if err != nil {
		return err
	}
	if err := rows.Start(context.Background(), 0, feed.History{}); err != nil {
		return err
	}
	masked, packed := objective.NewMasked(phd.Network, 0, objective.Few), 0
	for batch, err := range rows.Batches(batchSize, (count+batchSize-1)/batchSize) {
		if err := cmp.Or(err, batch.End); err != nil {
			return err
		}
		if _, err := objective.Prepare(masked, batch.Samples); err != nil {
			return err
		}
		packed += len(batch.Samples)
	}
	fmt.Println(packed)
	return nil
}
