package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on drawn cases. They are the same in every run, so that a failure
// points at the change in hand. RAPID_SEED draws others, and RAPID_CHECKS more.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Check(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}
