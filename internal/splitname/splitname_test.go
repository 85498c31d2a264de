package splitname_test

import (
	"testing"

	"foxing/internal/splitname"
)

func TestOf(t *testing.T) {
	for name, want := range map[string]string{
		"test/train.tsv": "train", "dev-v2.0.json": "validation", "Dev_Mismatched.tsv": "validation_mismatched",
		"test_matched-00000-of-00001.parquet": "test_matched", "ads_training.csv": "train", "testing.csv": "test",
		"eval.csv": "test", "TestSet.csv": "test", "en/validation/data-00000-of-00001.arrow": "validation",
		"contest.csv": "", "values.csv": "", "évalué.csv": "",
	} {
		if got := splitname.Of(name); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
