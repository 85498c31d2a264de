package report

import (
	"image/color"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

var curves = []struct {
	key, label string
	colour     color.RGBA
	width      vg.Length
}{
	{"loss", "training", color.RGBA{150, 180, 215, 255}, 1},
	{validationPrefix + "loss", "validation", color.RGBA{20, 70, 150, 255}, 2},
	{validationPrefix + "text_loss", "validation, text", color.RGBA{40, 140, 90, 255}, 1.5},
	{validationPrefix + "patch_loss", "validation, patches", color.RGBA{130, 70, 160, 255}, 1.5},
	{validationPrefix + "patch_mean_loss", "each patch's mean", color.RGBA{200, 90, 40, 255}, 1.5},
}

// Plot draws the losses so far into loss.png.
func (l *Log) Plot() error {
	chart := plot.New()
	chart.X.Label.Text, chart.Y.Label.Text, chart.Legend.Top = "step", "loss", true
	chart.Add(plotter.NewGrid())
	for _, curve := range curves {
		var points plotter.XYs
		for _, line := range l.history {
			if value, ok := line[curve.key]; ok {
				points = append(points, plotter.XY{X: line["step"], Y: value})
			}
		}
		if len(points) == 0 {
			continue
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = curve.colour, curve.width
		chart.Add(line)
		chart.Legend.Add(curve.label, line)
	}
	return chart.Save(8*vg.Inch, 4*vg.Inch, filepath.Join(l.folder, "loss.png"))
}
