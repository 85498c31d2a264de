package synthetic_test

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/datasets/synthetic"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
)

func generate(count int64, output datasets.Output) (datasets.Summary, error) {
	phd, err := recipe.Load("phd")
	if err != nil {
		return datasets.Summary{}, err
	}
	return synthetic.Generate(context.Background(), synthetic.Options{Recipe: phd, Count: count}, output)
}

func BenchmarkGenerate(b *testing.B) {
	for name, output := range map[string]datasets.Output{
		"parquet": {Folder: b.TempDir(), Overwrite: true, Workers: 1},
		"stream":  {Stream: io.Discard, Channels: 1, Workers: 1},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			_, err := generate(int64(b.N), output)
			testenv.Check(b, err)
		})
	}
}

// The readers' benchmarks report RGB pages a second on one core.
const pagesRead = 200

func BenchmarkReadStream(b *testing.B) {
	var data bytes.Buffer
	_, err := generate(pagesRead, datasets.Output{Stream: &data})
	testenv.Check(b, err)
	b.ReportAllocs()
	for b.Loop() {
		stream, err := store.ReadStream(bytes.NewReader(data.Bytes()))
		testenv.Check(b, err)
		for range pagesRead {
			_, err := stream.Next()
			testenv.Check(b, err)
		}
	}
	b.ReportMetric(float64(b.N*pagesRead)/b.Elapsed().Seconds(), "pages/s")
}

func BenchmarkReadParquet(b *testing.B) {
	folder := b.TempDir()
	_, err := generate(pagesRead, datasets.Output{Folder: folder})
	testenv.Check(b, err)
	dataset, err := store.Open(folder)
	testenv.Check(b, err)
	var im page.Image
	b.ReportAllocs()
	for b.Loop() {
		for _, group := range dataset.Groups(store.Train) {
			rows, err := store.Read[struct{ Image store.Image }](group)
			testenv.Check(b, err)
			for _, row := range rows {
				testenv.Check(b, row.Image.Decode(&im))
			}
		}
	}
	b.ReportMetric(float64(b.N*pagesRead)/b.Elapsed().Seconds(), "pages/s")
}

func TestAResumeGoesByTheRecipesValues(t *testing.T) {
	output := datasets.Output{Folder: t.TempDir()}
	resume := func(change func(r *recipe.Recipe)) error {
		r := testenv.Must(recipe.Load("phd"))
		change(r)
		_, err := synthetic.Generate(t.Context(), synthetic.Options{Recipe: r, Count: 2}, output)
		return err
	}
	testenv.Check(t, resume(func(*recipe.Recipe) {}))
	testenv.Check(t, resume(func(r *recipe.Recipe) {
		*r = *testenv.Must(recipe.Parse("mine", "# A comment.\n"+r.Source))
		r.Description = "Mine."
	}))
	testenv.WantError(t, resume(func(r *recipe.Recipe) { r.Typesetting.Margin = 9 }), "recipe.typesetting.margin was 8 and is now 9")
	testenv.WantError(t, resume(func(r *recipe.Recipe) { r.Degrade[0].Probability = 0.001 }), "recipe.degrade[0].probability")
	testenv.WantError(t, resume(func(r *recipe.Recipe) {
		*r = *testenv.Must(recipe.Parse("mine", strings.Replace(r.Source, "passes: 1", "passes: 2", 1)))
	}), "passes.low was 1 and is now 2")
}

func TestOptionsWithoutARecipeAreRefused(t *testing.T) {
	_, err := synthetic.Generate(t.Context(), synthetic.Options{Count: 1}, datasets.Output{Folder: t.TempDir()})
	testenv.WantError(t, err, "no Recipe")
}

// The workers share the corpus, the fonts and the caches of glyphs and effects.
func TestWorkersMakeTheSamePagesAsOne(t *testing.T) {
	for _, name := range []string{"phd", "newsprint", "pixel"} {
		options := synthetic.Options{Recipe: testenv.Must(recipe.Load(name)), Count: 70}
		var several, one strings.Builder
		testenv.Must(synthetic.Generate(t.Context(), options, datasets.Output{Stream: &several, Channels: 1, Workers: 4}))
		testenv.Must(synthetic.Generate(t.Context(), options, datasets.Output{Stream: &one, Channels: 1, Workers: 1}))
		if several.String() != one.String() {
			t.Errorf("%s: four workers and one give different streams", name)
		}
	}
}
