package store_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"foxing/datasets/internal/shard"
	"foxing/datasets/store"
	"foxing/internal/testenv"
)

// FuzzSideFiles passes if a damaged manifest or receipt gives findings or an error, and never a panic.
func FuzzSideFiles(f *testing.F) {
	folder := f.TempDir()
	writeFolder(f, folder, rapid.SliceOfN(anyLabels, 3, 3).Example(2), 3)
	manifestPath, receiptPath := filepath.Join(folder, ".foxing/manifest.json"), filepath.Join(folder, ".foxing/receipts/00000.json")
	manifest, err := os.ReadFile(manifestPath)
	testenv.Check(f, err)
	receipt, err := os.ReadFile(receiptPath)
	testenv.Check(f, err)
	f.Add(manifest, receipt)
	f.Fuzz(func(t *testing.T, manifest, receipt []byte) {
		testenv.Check(t, os.WriteFile(manifestPath, manifest, 0o666))
		testenv.Check(t, os.WriteFile(receiptPath, receipt, 0o666))
		_, _ = store.Open(folder)
		if checker, err := shard.NewChecker(folder); err == nil {
			first, _, _ := checker.Shards()
			_, _ = checker.Check(first)
		}
	})
}

// Unchecked, several of these counts make arrow-go ask for tens of gigabytes.
func TestAHugeCountInASchemaAllocatesLittle(t *testing.T) {
	whole := writeStream(t, rapid.SliceOfN(anyLabels, 3, 3).Example(2), 3)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for at := 8; at < 8+int(binary.LittleEndian.Uint32(whole[4:])); at += 4 {
		changed := bytes.Clone(whole)
		binary.LittleEndian.PutUint32(changed[at:], 0x7fffff00)
		_, _ = store.ReadStream(bytes.NewReader(changed))
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<30 {
		t.Errorf("reading them allocated %d MB", allocated>>20)
	}
}
