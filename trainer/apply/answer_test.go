package apply

import (
	"slices"
	"testing"

	"foxing/page"
	"foxing/scan/archive"
	"foxing/trainer/internal/report"
)

func TestLikelySpotsThatTouchAreOneAnswer(t *testing.T) {
	spot := func(column, row int32, strength float32) report.Spot {
		return report.Spot{Box: page.Box{X0: 10 * column, Y0: 10 * row, X1: 10*column + 10, Y1: 10*row + 10}, Strength: strength}
	}
	answers, highest := groupAnswers([]report.Spot{
		spot(1, 1, 0.7), spot(5, 0, 0.6), spot(0, 9, 0.9), spot(0, 0, 0.8), spot(2, 1, 0.4), spot(0, 9, 0.6),
	})
	want := []report.Spot{spot(0, 9, 0.9), {Box: page.Box{X1: 20, Y1: 20}, Strength: 0.8}, spot(5, 0, 0.6)}
	if !slices.Equal(answers, want) || highest != 0.9 {
		t.Errorf("the answers are %v, and the highest strength %g", answers, highest)
	}
}

func TestNoFileCellIsAFormulaOrAFullPath(t *testing.T) {
	for path, want := range map[string]string{
		"adverts/1.png": "adverts/1.png", "../é.png": "../é.png", "/home/me/adverts/=1.png": "./=1.png",
		"=1+1.png": "./=1+1.png", "+1.png": "./+1.png", "-1.png": "./-1.png", "@A1.png": "./@A1.png", " =1.png": "./ =1.png",
		"\t=1.png": "\"./\t=1.png\"", "a;=1.png": `"a;=1.png"`, `a,"b".png`: `"a,""b"".png"`,
	} {
		if got := fileCell(archive.Scan{Path: path, Name: "=1.png"}); got != want {
			t.Errorf("%q is written %q, want %q", path, got, want)
		}
	}
}
