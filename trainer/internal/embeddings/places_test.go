package embeddings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/testenv"
	"foxing/internal/whereabouts"
)

func TestAnIndexFindsItsSourcesWithoutTellingWhereTheyAre(t *testing.T) {
	root := whereabouts.RealPath(t.TempDir())
	at := func(path string) string { return filepath.Join(root, path) }
	t.Setenv("HOME", at("home/ann"))
	t.Setenv("XDG_CACHE_HOME", "")
	for _, folder := range []string{"home/ann/run", "work/crops"} {
		testenv.Check(t, os.MkdirAll(at(folder), 0o777))
	}
	description := Description{Checkpoint: at("home/ann/run"), Model: "m", Dataset: at("work/crops"), Contents: "c", Rows: 1, Width: 1}
	testenv.Must(Create(at("work/indexes/first"), description))
	if text := string(testenv.Must(os.ReadFile(at("work/indexes/first/" + descriptionName)))); strings.Contains(text, "ann") || strings.Contains(text, root) {
		t.Errorf("the index says %s", text)
	}
	check := func(folder, checkpoint, dataset string) {
		t.Helper()
		x := testenv.Must(describe(at(folder)))
		if x.CheckpointPlaces()[0] != at(checkpoint) || x.DatasetPlaces()[0] != at(dataset) {
			t.Errorf("%s looks in %v and %v", folder, x.CheckpointPlaces(), x.DatasetPlaces())
		}
	}
	check("work/indexes/first", "home/ann/run", "work/crops")
	testenv.Check(t, os.Rename(at("work"), at("moved")))
	check("moved/indexes/first", "home/ann/run", "moved/crops")
	testenv.Check(t, os.Rename(at("moved"), at("work")))
	testenv.Check(t, os.Rename(at("work/indexes/first"), at("alone")))
	check("alone", "home/ann/run", "work/crops")
}
