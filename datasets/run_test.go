package datasets_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"foxing/datasets"
	"foxing/datasets/internal/shard"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/pipeline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type row struct {
	Unit int64
	Note string
}

var errBroken = errors.New("broken")

// uneven has units of unknown number that give no, few or many rows in two splits, and some
// rejects. The unit failAt fails.
func uneven(failAt int64) datasets.Dataset[int64, row] {
	return datasets.Dataset[int64, row]{
		Kind: "test pages", Width: 16, Height: 16, ShardSize: 7, Batch: 3,
		Settings: map[string]any{"recipe": map[string]any{"size": 12}},
		Inputs:   []store.Input{{Name: "book.txt", SHA256: "abc"}},
		Units:    pipeline.Numbers(0, 30),
		NewMaker: func() (datasets.Maker[int64, row], error) {
			im := page.NewImage(16, 16, 1)
			return datasets.MakerFunc[int64, row](func(_ context.Context, number, unit int64, out *datasets.Rows[row]) error {
				if unit == failAt {
					return errBroken
				}
				if unit%10 == 3 {
					out.Reject(fmt.Sprint("line ", unit), errors.New("it is odd"))
				}
				out.Tally("units seen", 1)
				for i := range rowsOf(unit) {
					im.Fill(uint8(unit + i))
					split := []string{store.Train, store.Train, store.Validation}[(unit+i)%3]
					if err := out.Add(number*1000+i, split, im, &row{unit, split}); err != nil {
						return err
					}
				}
				return nil
			}), nil
		},
	}
}

func rowsOf(unit int64) int64 {
	switch {
	case unit == 5:
		return 400 // more than a worker's backlog
	case unit/7 == 2:
		return 0 // a whole shard
	}
	return unit % 4
}

func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testenv.Check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func build(t *testing.T, output datasets.Output) (datasets.Summary, map[string]string) {
	t.Helper()
	summary, err := datasets.Run(t.Context(), uneven(-1), output)
	testenv.Check(t, err)
	return summary, contents(t, output.Folder)
}

func TestEveryRowArrivesInItsSplit(t *testing.T) {
	folder := t.TempDir()
	summary, files := build(t, datasets.Output{Folder: folder})
	dataset, err := store.Open(folder)
	testenv.Check(t, err)
	var got, want []int64
	for unit := range int64(30) {
		for i := range rowsOf(unit) {
			want = append(want, unit*1000+i)
		}
	}
	for _, split := range dataset.Splits() {
		for _, group := range dataset.Groups(split) {
			rows, err := store.Read[struct {
				Index int64
				row
			}](group)
			testenv.Check(t, err)
			for _, r := range rows {
				if got = append(got, r.Index); r.Note != split || r.Unit != r.Index/1000 {
					t.Errorf("%s holds %+v", group.Path, r)
				}
			}
		}
		if summary.Rows[split] != dataset.Rows(split) {
			t.Errorf("the summary has %d rows of %s, the folder %d", summary.Rows[split], split, dataset.Rows(split))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got the rows %v", got)
	}
	if summary.Rejects != 3 || summary.Tallies["units seen"] != 30 || dataset.Manifest.Count != 30 || dataset.Unfinished {
		t.Errorf("got %+v and %+v", summary, dataset)
	}
	if rejects := files[shard.RejectsFile]; strings.Count(rejects, "\n") != 3 || !strings.HasPrefix(rejects, `{"unit":3,"source":"line 3","reason":"it is odd"}`) {
		t.Errorf("the rejects are %s", rejects)
	}
}

func TestWorkersAndPartsChangeNoByte(t *testing.T) {
	for _, format := range []store.Format{store.Parquet, store.Arrow, store.WebDataset, store.Files} {
		_, want := build(t, datasets.Output{Folder: t.TempDir(), Format: format, Workers: 1})
		if _, got := build(t, datasets.Output{Folder: t.TempDir(), Format: format, Workers: 7}); !maps.Equal(got, want) {
			t.Errorf("%s: seven workers differ from one", format)
		}
		for _, parts := range [][]int64{{0, 1, 2}, {0, 1, 2, 1}, {0, 1, 2, 3, 4, 5, 6}} { // one twice; more than shards
			folder := t.TempDir()
			var running sync.WaitGroup
			for _, i := range parts {
				running.Go(func() {
					part := pipeline.Part{Index: i, Count: slices.Max(parts) + 1}
					if _, err := datasets.Run(t.Context(), uneven(-1), datasets.Output{Folder: folder, Format: format, Part: part}); err != nil {
						t.Error(err)
					}
				})
			}
			if running.Wait(); !maps.Equal(contents(t, folder), want) {
				t.Errorf("%s: the parts %v differ from one run", format, parts)
			}
		}
	}
}

func TestARerunMakesOnlyWhatIsMissingOrDamaged(t *testing.T) {
	_, want := build(t, datasets.Output{Folder: t.TempDir()})
	folder := t.TempDir()
	_, err := datasets.Run(t.Context(), uneven(26), datasets.Output{Folder: folder, Workers: 1})
	testenv.WantError(t, err, "broken")
	for name, data := range contents(t, folder) {
		if name != ".foxing/manifest.json" && data != want[name] {
			t.Errorf("the failed run left %s unfinished", name)
		}
	}
	report, err := datasets.Verify(t.Context(), folder, nil)
	testenv.Check(t, err)
	testenv.WantError(t, report.Err(1), "no run has reached the end")
	if _, got := build(t, datasets.Output{Folder: folder}); !maps.Equal(got, want) {
		t.Error("the resumed run differs")
	}

	damaged := []byte(want["train-00001.parquet"])
	damaged[100]++
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "train-00001.parquet"), damaged, 0o666))
	testenv.Check(t, os.Remove(filepath.Join(folder, "validation-00003.parquet")))
	testenv.Check(t, os.WriteFile(filepath.Join(folder, ".foxing/killed.draft"), damaged, 0o666))
	report, err = datasets.Verify(t.Context(), folder, nil)
	testenv.Check(t, err)
	testenv.WantError(t, report.Err(4), "train-00001.parquet is damaged", "validation-00003.parquet is missing", "parts again: 1,3")

	summary, err := datasets.Run(t.Context(), uneven(4), datasets.Output{Folder: folder}) // unit 4 is not made again
	testenv.Check(t, err)
	if summary.KeptShards != 3 || summary.Rejects != 3 || !maps.Equal(contents(t, folder), want) {
		t.Errorf("the repair gave %+v, or other files", summary)
	}
	report, err = datasets.Verify(t.Context(), folder, nil)
	testenv.Check(t, errors.Join(err, report.Err(1)))
}

func TestOtherDataIsNeverOverwrittenUnasked(t *testing.T) {
	folder := t.TempDir()
	_, before := build(t, datasets.Output{Folder: folder})
	other := uneven(-1)
	other.Settings, other.Inputs[0].SHA256 = map[string]any{"recipe": map[string]any{"size": 14}}, "def"
	output := datasets.Output{Folder: folder, Seed: 1, ShardSize: 100}
	_, err := datasets.Run(t.Context(), other, output)
	testenv.WantError(t, err, "recipe.size was 12 and is now 14", "seed was 0 and is now 1", "book.txt (SHA-256 def)", "set Overwrite")
	if !maps.Equal(contents(t, folder), before) {
		t.Error("the refused run changed the folder")
	}

	testenv.Check(t, os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("mine"), 0o666))
	output.Overwrite = true
	_, err = datasets.Run(t.Context(), other, output)
	testenv.Check(t, err)
	if after := contents(t, folder); after["notes.txt"] != "mine" || after["train-00001.parquet"] != "" {
		t.Errorf("overwriting left %v", slices.Sorted(maps.Keys(after)))
	}

	testenv.Check(t, os.RemoveAll(filepath.Join(folder, ".foxing")))
	_, err = datasets.Run(t.Context(), other, datasets.Output{Folder: folder})
	testenv.WantError(t, err, "train-00000.parquet is named like a shard")
}

func TestOnlyAFinishedStreamHasItsEndMarker(t *testing.T) {
	for failAt, want := range map[int64]error{-1: io.EOF, 20: store.ErrTruncated} {
		var data bytes.Buffer
		if _, err := datasets.Run(t.Context(), uneven(failAt), datasets.Output{Stream: &data}); errors.Is(err, errBroken) != (failAt > 0) {
			t.Errorf("the run gave %v", err)
		}
		stream, err := store.ReadStream(&data)
		for err == nil {
			_, err = stream.Next()
		}
		if !errors.Is(err, want) {
			t.Errorf("the stream ended with %v, not %v", err, want)
		}
	}
}
