package degrade

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Sweeping the cells must cover each as often as drawing every point does.
func TestSweepMatchesDrawnPoints(t *testing.T) {
	const trials = 600
	for _, c := range []cluster{
		{box: 40, centres: 1, reach: 0, spread: 4, points: 10_000},
		{box: 40, centres: 3, reach: 5, spread: 1.3, points: 600},
		{box: 11, centres: 2, reach: 4, spread: 2, points: 500}, // much is clamped to the edges
	} {
		j := &job{random: rand.New(rand.NewPCG(1, 2))}
		swept, drawn := make([]float64, c.box*c.box), make([]float64, c.box*c.box)
		for range trials {
			cells, stride := c.sweep(j)
			hit := make([]float64, c.box*c.box)
			c.scatter(j, func(x, y int) { hit[y*c.box+x] = 1 })
			for i := range hit {
				drawn[i] += hit[i]
				swept[i] += float64(cells[i/c.box*stride+i%c.box] / covered)
			}
		}
		var difference, area float64
		for i := range drawn {
			share := (swept[i] + drawn[i]) / (2 * trials)
			if math.Abs(swept[i]-drawn[i]) > 1+4.5*math.Sqrt(2*trials*share*(1-share)) {
				t.Errorf("%+v: cell %d is covered %v times by sweeping and %v by drawing", c, i, swept[i], drawn[i])
			}
			difference, area = difference+swept[i]-drawn[i], area+drawn[i]
		}
		if math.Abs(difference) > 0.025*area {
			t.Errorf("%+v: the areas differ by %.1f%%", c, 100*difference/area)
		}
	}
}

func TestHueTurnsRoundTheWheel(t *testing.T) {
	for turns, want := range map[float64][3]uint8{0: {200, 100, 50}, 1.0 / 3: {50, 200, 100}, -1.0 / 3: {100, 50, 200}, 0.5: {50, 150, 200}} {
		if got := (colour{200, 100, 50}).hueTurned(turns).rounded(); got != want {
			t.Errorf("%.2f turns give %v, want %v", turns, got, want)
		}
	}
}
