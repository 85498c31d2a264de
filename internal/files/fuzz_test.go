package files_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/files"
	"foxing/internal/testenv"
)

// FuzzLedger checks that no damage to a ledger makes a user's file pass for one of Foxing's.
func FuzzLedger(f *testing.F) {
	const own = "a user's text"
	f.Add(fmt.Sprintf("%x \"notes.txt\"\n \"notes.txt\"\nabc \"\\u00e9", sha256.Sum256(nil)))
	folder := f.TempDir()
	path := filepath.Join(folder, "notes.txt")
	testenv.Check(f, os.WriteFile(path, []byte(own), 0o600))
	f.Fuzz(func(t *testing.T, ledger string) {
		testenv.Check(t, os.WriteFile(filepath.Join(folder, files.Ledger), []byte(ledger), 0o600))
		if new(files.Guard).Check(path) == nil && !strings.Contains(ledger, fmt.Sprintf("%x", sha256.Sum256([]byte(own)))) {
			t.Error("the file may be replaced")
		}
	})
}
