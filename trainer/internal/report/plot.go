package report

import (
	"io"
	"math"
	"path/filepath"
	"strconv"

	"github.com/go-analyze/charts/chartdraw"
	"github.com/go-analyze/charts/chartdraw/drawing"

	"foxing/internal/files"
)

var curves = []struct {
	key, label string
	colour     drawing.Color
	width      float64
}{
	{"loss", "training", drawing.Color{R: 150, G: 180, B: 215, A: 255}, 1},
	{validationPrefix + "loss", "validation", drawing.Color{R: 20, G: 70, B: 150, A: 255}, 2},
	{validationPrefix + "text_loss", "validation, text", drawing.Color{R: 40, G: 140, B: 90, A: 255}, 1.5},
	{validationPrefix + "letter_loss", "validation, letters", drawing.Color{R: 40, G: 140, B: 90, A: 255}, 1.5},
	{validationPrefix + "patch_loss", "validation, patches", drawing.Color{R: 130, G: 70, B: 160, A: 255}, 1.5},
	{validationPrefix + "patch_mean_loss", "each patch's mean", drawing.Color{R: 200, G: 90, B: 40, A: 255}, 1.5},
}

// Plot draws the losses so far into loss.png.
func (l *Log) Plot() error {
	chart := chartdraw.Chart{Width: 768, Height: 384, Background: chartdraw.Style{Padding: chartdraw.NewBox(40, 20, 10, 10)}}
	lastStep, lowest, highest := 0.0, math.Inf(1), math.Inf(-1)
	for _, curve := range curves {
		series := chartdraw.ContinuousSeries{Name: curve.label, Style: chartdraw.Style{StrokeColor: curve.colour, StrokeWidth: curve.width}}
		for _, line := range l.history {
			if value, ok := line[curve.key]; ok && !math.IsNaN(value) && !math.IsInf(value, 0) {
				series.XValues, series.YValues = append(series.XValues, line["step"]), append(series.YValues, value)
				lastStep, lowest, highest = max(lastStep, line["step"]), min(lowest, value), max(highest, value)
			}
		}
		if series.Len() == 1 { // which makes no line
			series.Style.DotColor, series.Style.DotWidth = curve.colour, 3
		}
		if series.Len() > 0 {
			chart.Series = append(chart.Series, series)
		}
	}
	if len(chart.Series) == 0 {
		return nil
	}
	chart.XAxis = chartdraw.XAxis{Name: "step", Ticks: roundTicks(0, lastStep, 1)}
	chart.YAxis = chartdraw.YAxis{Name: "loss", Ticks: roundTicks(lowest, highest, 0.001)}
	chart.YAxisSecondary.Style.Hidden = true
	chart.Elements = []chartdraw.Renderable{chartdraw.LegendThin(&chart)}
	return files.Replace(filepath.Join(l.folder, "loss.png"), func(w io.Writer) error { return chart.Render(chartdraw.PNG, w) })
}

// roundTicks spans a range in a few steps of 1, 2 or 5 times a power of ten.
func roundTicks(low, high, leastStep float64) (ticks []chartdraw.Tick) {
	const most = 8
	step := leastStep
	for i := 0; high-low > most*step; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	for n := math.Floor(low / step); len(ticks) < 2 || ticks[len(ticks)-1].Value < high; n++ {
		ticks = append(ticks, chartdraw.Tick{Value: n * step, Label: strconv.FormatFloat(n*step, 'f', -1, 32)})
	}
	return ticks
}
