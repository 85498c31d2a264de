package testenv

import (
	"strings"
	"testing"
)

// T is what [testing.TB] shares with the T of a property test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Check ends the test on an error.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Must returns the value, and panics on an error. It serves examples and fixtures, which have no T.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// WantError fails the test unless there is an error whose message has all the parts.
func WantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	if err == nil {
		tb.Errorf("got no error; want one with %q", parts)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			tb.Errorf("got the error %q; want one with %q", err, part)
		}
	}
}
