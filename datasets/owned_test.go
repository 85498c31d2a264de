package datasets_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/parquet-go/parquet-go"
	"go.yaml.in/yaml/v3"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/pipeline"
)

func plant(t *testing.T, folder, name, text string) {
	t.Helper()
	testenv.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
	testenv.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
}

// drawing makes a row of each of 30 units, as draw says.
func drawing(draw func(unit int64, out *datasets.Rows[row]) (level uint8, split string)) datasets.Dataset[int64, row] {
	dataset := uneven(-1)
	dataset.Count = 30
	dataset.NewMaker = func() (datasets.Maker[int64, row], error) {
		im := page.NewImage(16, 16, 1)
		return datasets.MakerFunc[int64, row](func(_ context.Context, _, unit int64, out *datasets.Rows[row]) error {
			level, split := draw(unit, out)
			im.Fill(level)
			return out.Add(unit, split, im, &row{Unit: unit})
		}), nil
	}
	return dataset
}

func flat(level uint8) datasets.Dataset[int64, row] {
	return drawing(func(int64, *datasets.Rows[row]) (uint8, string) { return level, store.Train })
}

func TestOverwritingNeedsAReceipt(t *testing.T) {
	folder := t.TempDir()
	mine := []string{"wikipedia-20231101.parquet", "test-20240101.tar", "README.md", ".foxing/notes.txt"}
	for _, name := range mine {
		plant(t, folder, name, "mine")
	}
	for seed := range uint64(2) {
		var warnings strings.Builder
		_, after := build(t, datasets.Output{Folder: folder, Overwrite: true, Seed: seed, Warnings: &warnings})
		for _, name := range mine {
			if after[name] != "mine" {
				t.Errorf("%s was changed", name)
			}
		}
		if !strings.Contains(warnings.String(), "README.md has text of your own") {
			t.Errorf("the warnings are %q", &warnings)
		}
	}
	report, err := datasets.Verify(t.Context(), folder, nil)
	testenv.Check(t, err)
	testenv.Check(t, report.Err(1))
}

func TestAShardNeverTakesThePlaceOfAnothersFile(t *testing.T) {
	for format, name := range map[store.Format]string{store.Parquet: "train-00001.parquet", store.Files: "train-00001/000000000007.png"} {
		output := datasets.Output{Folder: t.TempDir(), Format: format, Part: pipeline.Part{Count: 2}}
		testenv.Must(datasets.Run(t.Context(), flat(0), output))
		plant(t, output.Folder, name, "mine")
		output.Part = pipeline.Part{}
		for _, output.Overwrite = range []bool{false, true} {
			_, err := datasets.Run(t.Context(), flat(0), output)
			testenv.WantError(t, err, name, "no receipt")
			if contents(t, output.Folder)[name] != "mine" {
				t.Errorf("%s was replaced", name)
			}
		}
	}
}

func TestAShardThatTheUserRewroteIsTheirs(t *testing.T) {
	output := datasets.Output{Folder: t.TempDir()}
	testenv.Must(datasets.Run(t.Context(), flat(0), output))
	testenv.Check(t, parquet.WriteFile(filepath.Join(output.Folder, "train-00001.parquet"), []row{{Note: "filtered"}}))
	before := contents(t, output.Folder)
	for _, output.Overwrite = range []bool{false, true} {
		_, err := datasets.Run(t.Context(), flat(0), output)
		testenv.WantError(t, err, "train-00001.parquet", "no receipt")
		if !maps.Equal(contents(t, output.Folder), before) {
			t.Error("the folder was changed")
		}
	}
}

func TestAShardLeftByAKillIsStillOurs(t *testing.T) {
	_, want := build(t, datasets.Output{Folder: t.TempDir()})
	output := datasets.Output{Folder: t.TempDir()}
	testenv.Must(datasets.Run(t.Context(), flat(0), output))
	side := filepath.Join(output.Folder, ".foxing")
	testenv.Check(t, os.Rename(filepath.Join(side, "receipts/00002.json"), filepath.Join(side, "pending/00002.json")))
	output.Overwrite = true
	if _, got := build(t, output); !maps.Equal(got, want) {
		t.Error("overwriting left something of the killed run")
	}
}

func TestAnInputIsNeverDeleted(t *testing.T) {
	for format, name := range map[store.Format]string{store.Parquet: "train-00001.parquet", store.Files: "train-00001/000000000007.png"} {
		output := datasets.Output{Folder: t.TempDir(), Format: format}
		testenv.Must(datasets.Run(t.Context(), flat(0), output))
		before, link := contents(t, output.Folder), filepath.Join(t.TempDir(), "link")
		testenv.Check(t, os.Symlink(filepath.Join(output.Folder, name), link))
		output.Seed++
		for _, source := range []string{filepath.Join(output.Folder, name), link, output.Folder} {
			for _, output.Overwrite = range []bool{false, true} {
				dataset := flat(0)
				dataset.Sources = []string{source}
				_, err := datasets.Run(t.Context(), dataset, output)
				testenv.WantError(t, err, source+" is an input")
				if strings.Contains(err.Error(), "overwrit") || !maps.Equal(contents(t, output.Folder), before) {
					t.Errorf("got the advice %q, or a changed folder", err)
				}
			}
		}
	}
}

func TestEditsToTheCardSurvive(t *testing.T) {
	edit := strings.NewReplacer("tags:", "license: cc-by-4.0\ntags:", "# Test pages", "# My pages").Replace
	whole := datasets.Output{Folder: t.TempDir()}
	testenv.Must(datasets.Run(t.Context(), flat(0), whole))
	want := edit(contents(t, whole.Folder)["README.md"]) + "\nCite us.\n"

	output := datasets.Output{Folder: t.TempDir(), Part: pipeline.Part{Count: 2}}
	testenv.Must(datasets.Run(t.Context(), flat(0), output))
	plant(t, output.Folder, "README.md", edit(contents(t, output.Folder)["README.md"])+"\nCite us.\n")
	output.Part = pipeline.Part{}
	for _, output.Overwrite = range []bool{false, false, true} {
		testenv.Must(datasets.Run(t.Context(), flat(0), output))
		if got := contents(t, output.Folder)["README.md"]; got != want {
			t.Fatalf("the card is\n%s\nand should be\n%s", got, want)
		}
	}
	var front map[string]any
	testenv.Check(t, yaml.Unmarshal([]byte(strings.Split(want, "---\n")[1]), &front))
	if front["license"] != "cc-by-4.0" || front["configs"] == nil {
		t.Errorf("the front matter is %v", front)
	}
}

func TestOnlyAProgramThatDrawsAlikeResumes(t *testing.T) {
	for _, part := range []pipeline.Part{{}, {Index: 1, Count: 2}} {
		output := datasets.Output{Folder: t.TempDir(), Part: part}
		testenv.Must(datasets.Run(t.Context(), flat(0), output))
		testenv.Check(t, os.RemoveAll(filepath.Join(output.Folder, "train-00000.parquet")))
		before := contents(t, output.Folder)
		output.Part = pipeline.Part{}
		_, err := datasets.Run(t.Context(), flat(1), output)
		testenv.WantError(t, err, "draws these rows differently")
		if !maps.Equal(contents(t, output.Folder), before) {
			t.Error("the refused run changed the folder")
		}
		if summary := testenv.Must(datasets.Run(t.Context(), flat(0), output)); summary.KeptShards == 0 {
			t.Error("the same program kept nothing")
		}
		testenv.Check(t, os.Remove(filepath.Join(output.Folder, ".foxing/probes.json")))
		_, err = datasets.Run(t.Context(), flat(0), output)
		testenv.WantError(t, err, "no record of how its rows were drawn")
	}
}

func TestAShardWhoseInputsChangedIsMadeAgain(t *testing.T) {
	version := func(edited bool) datasets.Dataset[int64, row] {
		dataset := drawing(func(unit int64, _ *datasets.Rows[row]) (uint8, string) {
			if unit == 2 && !edited {
				return 1, store.Validation
			}
			return 0, store.Train
		})
		dataset.ShardInputs = func(_ context.Context, first, end int64) (string, error) {
			return fmt.Sprint(edited && first <= 2 && 2 < end), nil
		}
		return dataset
	}
	for _, format := range []store.Format{store.Parquet, store.Files} {
		fresh, output := datasets.Output{Folder: t.TempDir(), Format: format}, datasets.Output{Folder: t.TempDir(), Format: format}
		testenv.Must(datasets.Run(t.Context(), version(true), fresh))
		testenv.Must(datasets.Run(t.Context(), version(false), output))
		summary := testenv.Must(datasets.Run(t.Context(), version(true), output))
		if summary.KeptShards != 4 || !maps.Equal(contents(t, output.Folder), contents(t, fresh.Folder)) {
			t.Errorf("%s: got %+v, or other files than a fresh run's", format, summary)
		}
	}
}

func TestRejectsAreOfBadInputsAndTellNoPlace(t *testing.T) {
	inputs := filepath.Join(t.TempDir(), "my scans")
	failing := func(cause error) datasets.Dataset[int64, row] {
		path := filepath.Join(inputs, "1858", "a.png")
		dataset := drawing(func(_ int64, out *datasets.Rows[row]) (uint8, string) {
			out.Reject(path, &fs.PathError{Op: "read", Path: path, Err: cause})
			return 0, store.Train
		})
		dataset.Sources = []string{inputs, path}
		return dataset
	}
	folder := t.TempDir()
	_, err := datasets.Run(t.Context(), failing(syscall.ESTALE), datasets.Output{Folder: folder})
	testenv.WantError(t, err, "a.png", syscall.ESTALE.Error())

	testenv.Must(datasets.Run(t.Context(), failing(errBroken), datasets.Output{Folder: folder}))
	held := contents(t, folder)
	for name, data := range held {
		if strings.Contains(data, filepath.Dir(inputs)) {
			t.Errorf("%s tells where the inputs were", name)
		}
	}
	if !strings.Contains(held[".foxing/rejects.jsonl"], `"source":"my scans/1858/a.png","reason":"read my scans/1858/a.png: broken"`) {
		t.Errorf("the rejects are %s", held[".foxing/rejects.jsonl"])
	}
}
