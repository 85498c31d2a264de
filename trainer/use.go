package trainer

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"foxing/internal/pixel"
	"foxing/page"
	"foxing/trainer/checkpoint"
	"foxing/trainer/device"
	"foxing/trainer/model"
	"foxing/trainer/objective"
)

// UseOptions say which trained model to apply, and where.
type UseOptions struct {
	Checkpoint string // a run folder, a folder in Hugging Face's layout, or a name on the hub
	Batch      int    // 0 picks one that suits the device
	Device     device.Options
	Log        io.Writer // progress and messages; may be nil
}

// Batches past these sizes are no faster.
const gpuBatch, cpuBatch = 64, 8

// loaded is a trained model on its device.
type loaded struct {
	*runner
	*checkpoint.Model
	weights []float32
}

// load puts a checkpoint on the device for one purpose, and refuses one that was not trained for it.
// Any checkpoint gives embeddings. The caller closes the device.
func (o UseOptions) load(ctx context.Context, purpose model.Head) (*loaded, error) {
	m, err := checkpoint.Load(ctx, o.Checkpoint)
	if err != nil {
		return nil, err
	}
	if purpose.Kind != model.Embeddings && !m.Head.Fits(purpose) {
		remedy := "`trainer finetune --init " + o.Checkpoint + "` teaches it that"
		if purpose.Kind == model.Pixels {
			remedy = "that takes the checkpoint of `trainer pretrain`"
		}
		return nil, fmt.Errorf("%s is a model for %s, not for %s; %s", o.Checkpoint, m.Head, purpose, remedy)
	}
	d, err := device.Open(o.Device)
	if err != nil {
		return nil, err
	}
	var goal objective.Objective = objective.NewReading(m.Config, purpose, d)
	if purpose.Kind == model.Pixels {
		if m.Preset == "" {
			m.Config.MaskRatio = paperMaskRatio
		}
		goal = objective.NewMasked(m.Config, 0)
	}
	batch := min(max(cpuWeightSamples/goal.Layout().Size, 1), cpuBatch)
	if d.GPU {
		batch = gpuBatch
	}
	batch = (cmp.Or(o.Batch, batch) + d.Replicas - 1) / d.Replicas * d.Replicas
	l := &loaded{runner: newRunner(d, goal, m.Config.ImageSide, batch), Model: m}
	if l.weights, err = m.Weights(goal.Layout(), purpose, 0); err == nil {
		l.runner.weights, err = d.Copy(device.NewHost(l.weights, len(l.weights)))
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return l, nil
}

// paperMaskRatio is what we hide from a model that another program trained.
const paperMaskRatio = 0.28

// maxColumnRows bounds a scan once it is scaled to a model's width: some 800 windows.
const maxColumnRows = 100_000

// column is a scan scaled to a model's width, as PHD treats paragraphs and adverts.
type column struct{ page.Image }

func newColumn(name string, scan page.Image, side int) (column, error) {
	if scan.Width == side {
		return column{scan}, nil
	}
	height := max((scan.Height*side+scan.Width/2)/scan.Width, 1)
	if height > maxColumnRows {
		return column{}, fmt.Errorf("%s is too tall and narrow: at a width of %d it has over %d rows", name, side, maxColumnRows)
	}
	var c column
	c.Reshape(side, height, scan.Channels)
	new(pixel.Resizer).Resize(c.Image, scan, scan.Bounds())
	return c, nil
}

// square returns the window that starts at a row, or as near as the column allows, and that row.
// A short column is padded with white.
func (c column) square(top int) (page.Image, int) {
	top = max(min(top, c.Height-c.Width), 0)
	im := page.NewImage(c.Width, c.Width, c.Channels)
	copy(im.Pix, c.Pix[top*c.Width*c.Channels:])
	return im, top
}
