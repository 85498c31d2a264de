// Package testenv finds what tests need from outside the repository, and checks their errors.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Data returns a path under ../shared/data, and skips the test where that folder is absent.
func Data(tb testing.TB, path string) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	if _, err := os.Stat(root); err != nil {
		tb.Skip("../shared/data is absent")
	}
	return filepath.Join(root, path)
}

// Need skips the test when something is not installed. Under `make test`, which installs
// everything, it fails the test instead.
func Need(tb testing.TB, installed bool, what string) {
	tb.Helper()
	switch {
	case installed:
	case os.Getenv("FOXING_TEST_ALL") != "":
		tb.Fatalf("%s is not installed", what)
	default:
		tb.Skipf("%s is not installed; `make test` installs it", what)
	}
}

// Program returns the path of a program that the test needs.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	Need(tb, err == nil, name)
	return path
}
