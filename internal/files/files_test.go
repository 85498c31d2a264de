package files_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"foxing/internal/files"
)

func ExampleJoin() {
	fmt.Println(files.Join("s3://bucket/scans/", "../page", "1.xml"))
	fmt.Println(files.Join("gs://bucket", "..", "alto"), files.Dir("gs://bucket/1.tif"), files.Join("scans", "..", "page"))
	// Output:
	// s3://bucket/page/1.xml
	// gs://bucket/alto gs://bucket page
}

func TestWritersOfOneFileNeverShowAPartOfIt(t *testing.T) {
	folder := t.TempDir()
	path, whole := filepath.Join(folder, "page.xml"), bytes.Repeat([]byte("foxing"), 50_000)
	// A killed process left a longer draft.
	if err := os.WriteFile(filepath.Join(folder, ".page.xml.draft"), append(whole, whole...), 0o666); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 20 {
				err := files.WriteWhole(path, whole)
				if seen, _ := os.ReadFile(path); err != nil || !bytes.Equal(seen, whole) {
					t.Errorf("read %d of %d bytes; writing gave %v", len(seen), len(whole), err)
				}
			}
		})
	}
	writers.Wait()
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
