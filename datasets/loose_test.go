package datasets_test

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/page"
)

func TestLooseFormatsHoldEveryRow(t *testing.T) {
	for _, format := range []store.Format{store.WebDataset, store.Files} {
		folder := t.TempDir()
		summary, _ := build(t, datasets.Output{Folder: folder, Format: format})
		shards, err := filepath.Glob(filepath.Join(folder, "*-0*"))
		testenv.Check(t, err)
		rows := map[string]int64{}
		for _, shard := range shards {
			testenv.Check(t, store.ReadLoose(shard, func(image store.Image, labels []byte) error {
				var got struct {
					Index int64
					Split string
					row
				}
				var im page.Image
				testenv.Check(t, errors.Join(json.Unmarshal(labels, &got), image.Decode(&im)))
				if got.Unit != got.Index/1000 || got.Note != got.Split || im.Pix[0] != uint8(got.Unit+got.Index%1000) ||
					!strings.HasPrefix(filepath.Base(shard), got.Split) {
					t.Errorf("%s holds %s with the level %d", shard, labels, im.Pix[0])
				}
				rows[got.Split]++
				return nil
			}))
		}
		if !maps.Equal(rows, summary.Rows) {
			t.Errorf("%s: read %v of %v", format, rows, summary.Rows)
		}
		_, err = store.Open(folder)
		testenv.WantError(t, err, "the format "+string(format))
	}
}

func TestFoldersOfFilesAreWholeCheckedAndRepaired(t *testing.T) {
	_, want := build(t, datasets.Output{Folder: t.TempDir(), Format: store.Files})
	output := datasets.Output{Folder: t.TempDir(), Format: store.Files, Workers: 1}
	at := func(name string) string { return filepath.Join(output.Folder, name) }
	_, err := datasets.Run(t.Context(), uneven(26), output)
	testenv.WantError(t, err, "broken")
	for name := range contents(t, output.Folder) {
		if _, known := want[name]; !known || strings.Contains(name, "00003") && !strings.Contains(name, "-00000/") {
			t.Errorf("the failed run left %s", name)
		}
	}
	build(t, output)

	const mine = "train-00000/000000000001.lstmf"
	testenv.Check(t, os.WriteFile(at(mine), []byte("mine"), 0o666))
	report, err := datasets.Verify(t.Context(), output.Folder, nil)
	testenv.Check(t, errors.Join(err, report.Err(1)))

	testenv.Check(t, os.WriteFile(at("train-00000/000000001000.json"), []byte("{}"), 0o666))
	testenv.Check(t, os.Remove(at("train-00001/000000007000.png")))
	testenv.Check(t, os.Mkdir(at(".foxing/killed.draft.files"), 0o777))
	testenv.Check(t, os.WriteFile(at(".foxing/killed.draft.files/0.png"), []byte("half"), 0o666))
	testenv.Check(t, os.WriteFile(at(".foxing/killed.draft"), []byte{0}, 0o666))
	report, err = datasets.Verify(t.Context(), output.Folder, nil)
	testenv.Check(t, err)
	testenv.WantError(t, report.Err(1), "train-00000/000000001000.json is damaged", "train-00001/000000007000.png is missing")

	want[mine] = "mine"
	if summary, got := build(t, output); summary.KeptShards != 3 || !maps.Equal(got, want) {
		t.Errorf("the repair gave %+v, or other files", summary)
	}
}

func TestOverwritingSparesTheUsersOwnFiles(t *testing.T) {
	for _, format := range []store.Format{store.WebDataset, store.Files} {
		folder := t.TempDir()
		_, want := build(t, datasets.Output{Folder: t.TempDir()})
		build(t, datasets.Output{Folder: folder, Format: format})
		for _, name := range []string{"train-00000/notes.txt", "train-00077/000000000001.png", "backup-20240101.tar"} {
			testenv.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
			testenv.Check(t, os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o666))
			want[name] = "mine"
		}
		if _, got := build(t, datasets.Output{Folder: folder, Overwrite: true}); !maps.Equal(got, want) {
			t.Errorf("%s: overwriting left %v", format, slices.Sorted(maps.Keys(got)))
		}
	}
}
