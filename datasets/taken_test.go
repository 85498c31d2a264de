package datasets_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"foxing/datasets"
	"foxing/internal/files"
	"foxing/internal/testenv"
)

// meanwhile has something happen while the first unit is being made.
func meanwhile(event func()) datasets.Dataset[int64, row] {
	dataset := uneven(-1)
	newMaker := dataset.NewMaker
	dataset.NewMaker = func() (datasets.Maker[int64, row], error) {
		maker, err := newMaker()
		return datasets.MakerFunc[int64, row](func(ctx context.Context, number, unit int64, out *datasets.Rows[row]) error {
			if number == 0 {
				event()
			}
			return maker.Make(ctx, number, unit, out)
		}), err
	}
	return dataset
}

func TestARunStopsWhenAnotherHasTakenItsFolder(t *testing.T) {
	folder := t.TempDir()
	_, err := datasets.Run(t.Context(), meanwhile(func() {
		if _, err := datasets.Run(t.Context(), uneven(-1), datasets.Output{Folder: folder, Seed: 1}); err != nil {
			t.Error(err)
		}
	}), datasets.Output{Folder: folder})
	testenv.WantError(t, err, "another run", "seed was 0 and is now 1")
	report, err := datasets.Verify(t.Context(), folder, nil)
	testenv.Check(t, err)
	testenv.Check(t, report.Err(0))
}

func TestNothingIsKeptAfterABucketHasFailed(t *testing.T) {
	files.UseBuckets(func(string) (files.Client, error) { return nil, errBroken })
	defer files.UseBuckets(nil)
	folder := t.TempDir()
	dataset := uneven(-1)
	dataset.NewMaker = func() (datasets.Maker[int64, row], error) {
		return datasets.MakerFunc[int64, row](func(_ context.Context, _, _ int64, out *datasets.Rows[row]) error {
			_, err := files.Lookup("s3://bucket/page.xml")
			out.Reject("page.xml", err)
			return nil
		}), nil
	}
	summary, err := datasets.Run(t.Context(), dataset, datasets.Output{Folder: folder})
	if shards, _ := filepath.Glob(filepath.Join(folder, "*.parquet")); !errors.Is(err, errBroken) || shards != nil || summary.Rejects > 0 {
		t.Errorf("got the error %v and the shards %v", err, shards)
	}
}

func TestAnotherMachinesDraftIsLeftUntilItIsOld(t *testing.T) {
	output := datasets.Output{Folder: t.TempDir()}
	build(t, output)
	const name = ".foxing/X@another-machine.draft"
	testenv.Check(t, os.WriteFile(filepath.Join(output.Folder, name), []byte("half"), 0o666))
	if _, held := build(t, output); held[name] == "" {
		t.Error("a draft that may be alive was removed")
	}
	testenv.Check(t, os.Chtimes(filepath.Join(output.Folder, name), time.Time{}, time.Now().Add(-2*time.Hour)))
	if _, held := build(t, output); held[name] != "" {
		t.Error("an abandoned draft was kept")
	}
}
