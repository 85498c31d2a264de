// Package buildtest writes the inputs and reads the outputs of datasets under test.
package buildtest

import (
	"os"
	"path/filepath"
	"testing"

	"foxing/datasets/store"
	"foxing/internal/testenv"
)

// Files writes files, given as paths and contents in turn, and returns their new folder.
func Files(tb testing.TB, pathsAndContents ...string) string {
	tb.Helper()
	folder := tb.TempDir()
	for i := 0; i < len(pathsAndContents); i += 2 {
		path := filepath.Join(folder, pathsAndContents[i])
		testenv.Check(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		testenv.Check(tb, os.WriteFile(path, []byte(pathsAndContents[i+1]), 0o600))
	}
	return folder
}

// Read returns a dataset's rows by split, and its manifest.
func Read[Row any](tb testing.TB, folder string) (map[string][]Row, *store.Manifest) {
	tb.Helper()
	dataset, err := store.Open(folder)
	testenv.Check(tb, err)
	splits := map[string][]Row{}
	for _, split := range dataset.Splits() {
		for _, group := range dataset.Groups(split) {
			rows, err := store.Read[Row](group)
			testenv.Check(tb, err)
			splits[split] = append(splits[split], rows...)
		}
	}
	return splits, dataset.Manifest
}
