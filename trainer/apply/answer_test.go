package apply

import (
	"slices"
	"testing"

	"foxing/page"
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
