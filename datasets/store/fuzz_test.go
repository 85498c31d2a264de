package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"foxing/datasets/store"
)

// FuzzSideFiles passes if a damaged manifest or receipt gives findings or an error, and never a panic.
func FuzzSideFiles(f *testing.F) {
	folder := f.TempDir()
	writeFolder(f, folder, rapid.SliceOfN(anyLabels, 3, 3).Example(2), 3)
	manifestPath, receiptPath := filepath.Join(folder, ".foxing/manifest.json"), filepath.Join(folder, ".foxing/receipts/00000.json")
	manifest, err := os.ReadFile(manifestPath)
	check(f, err)
	receipt, err := os.ReadFile(receiptPath)
	check(f, err)
	f.Add(manifest, receipt)
	f.Fuzz(func(t *testing.T, manifest, receipt []byte) {
		check(t, os.WriteFile(manifestPath, manifest, 0o666))
		check(t, os.WriteFile(receiptPath, receipt, 0o666))
		_, _ = store.Open(folder)
		if checker, err := store.NewChecker(folder); err == nil {
			first, _, _ := checker.Shards()
			_, _ = checker.Check(first)
		}
	})
}
