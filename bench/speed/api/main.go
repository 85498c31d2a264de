// Api does through the Go packages what bench/speed/all.py times as the Go API.
//
//	api generate TEXT FONT COUNT FOLDER   phd pages into Parquet
//	api pages TEXT FONT COUNT             the same pages, left in memory
//	api crop SCANS --out FOLDER           crops from given layouts into Parquet
//	api glue FILE --out FOLDER            noisy QNLI into Parquet
//	api squad FILE --out FOLDER           noisy SQuAD into Parquet
//	api read FOLDER                       decode the images of a Parquet folder
//	api stream FOLDER                     read the rows of a folder's Arrow shards
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strconv"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/look"
	"foxing/datasets/scans"
	"foxing/datasets/squad"
	"foxing/datasets/store"
	"foxing/datasets/synthetic"
	"foxing/degrade"
	"foxing/page"
	"foxing/recipe"
	"foxing/scan"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func main() {
	var rows int64
	switch args := os.Args[1:]; {
	case len(args) == 5 && args[0] == "generate":
		rows = must(synthetic.Generate(context.Background(), options(args[1:]), datasets.Output{Folder: args[4]})).Units
	case len(args) == 4 && args[0] == "pages":
		rows = pages(options(args[1:]))
	case len(args) == 4 && args[2] == "--out":
		for _, count := range must(build(args[0], args[1:2], datasets.Output{Folder: args[3]})).Rows {
			rows += count
		}
	case len(args) == 2 && args[0] == "read":
		rows = read(args[1])
	case len(args) == 2 && args[0] == "stream":
		for _, shard := range must(filepath.Glob(filepath.Join(args[1], "*.arrow"))) {
			rows += stream(shard)
		}
	default:
		log.Fatal("for the usage, see go doc ./bench/speed/api")
	}
	fmt.Println(rows, "train rows")
}

func build(kind string, inputs []string, out datasets.Output) (datasets.Summary, error) {
	ctx, noisy := context.Background(), look.Options{Recipe: must(recipe.Load("phd"))}
	switch kind {
	case "crop":
		return scans.Crop(ctx, scans.CropOptions{Input: scan.Input{Paths: inputs, Layout: scan.Files}}, out)
	case "glue":
		return glue.Build(ctx, glue.Options{Task: "qnli", Data: inputs, Look: noisy}, out)
	case "squad":
		return squad.Build(ctx, squad.Options{Data: inputs, Look: noisy}, out)
	}
	return datasets.Summary{}, fmt.Errorf("no dataset is called %s", kind)
}

func options(args []string) synthetic.Options {
	return synthetic.Options{Recipe: must(recipe.Load("phd")), Text: args[:1], Fonts: args[1:2], Count: int64(must(strconv.Atoi(args[2])))}
}

func pages(options synthetic.Options) int64 {
	text := must(corpus.Open(context.Background(), options.Text, options.Corpus))
	defer text.Close()
	typesetter := must(synth.NewSource(text, must(fonts.Open(options.Fonts)), options.Recipe.Typesetting)).NewTypesetter()
	degrader := degrade.New(options.Recipe.Degrade, 3)
	var p page.Page
	for index := range options.Count {
		must(typesetter.Fill(&p, 0, index))
		degrader.Apply(&p, 0, index)
	}
	return options.Count
}

func read(folder string) (rows int64) {
	var image page.Image
	for _, group := range must(store.Open(folder)).Groups("train") {
		for _, row := range must(store.Read[struct{ Image store.Image }](group)) {
			must(0, row.Image.Decode(&image))
			rows++
		}
	}
	return rows
}

func stream(shard string) (rows int64) {
	file := must(os.Open(shard))
	defer file.Close()
	for reader := must(store.ReadStream(file)); ; rows++ {
		_, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return rows
		}
		must(0, err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
