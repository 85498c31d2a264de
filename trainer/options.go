package trainer

import (
	"cmp"
	"fmt"
	"io"

	"foxing/internal/option"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

// RunOptions describe a training run. A zero or nil setting keeps the preset's.
type RunOptions struct {
	Model string // a preset's name or file; with Init, the checkpoint's own by default
	Init  string // the checkpoint to start from
	Out   string // the run folder, from which an earlier run is resumed

	Tokenizer string // where the model needs one, and neither the checkpoint nor the data has it
	// A text model gets what Reader reads: by default the built-in one, or a run, or "tesseract". With
	// OCRText it gets the dataset's column ocr_text.
	Reader   string
	OCRText  bool
	Switches Switches
	Sequence bool // fine-tune the decoder of text to write the label

	Data    []string  // dataset folders, Parquet files, or "-" for Stdin
	Weights []float64 // each dataset's share of the samples
	Stdin   io.Reader

	Steps      int64
	Batch      int
	Accumulate int // micro-batches in a batch
	Rate       float64
	Warmup     *int64
	Dropout    *float64
	Patience   *int
	SaveEvery  int64
	LogEvery   int64
	Seed       uint64

	RepeatBatch   bool // train on the first batch for ever, with no input to wait for
	RecordBatches bool // list each step's rows and masks in batches.jsonl

	Device    string    // cpu, cuda or xla-cpu; by default the GPUs if there are any
	Devices   int       // how many share each batch; by default all
	Precision string    // f32 or bf16; by default bf16 on a GPU
	Log       io.Writer // progress and messages; may be nil

	lessons lessons
}

// Models lists the built-in models.
func Models() []string { return preset.Names() }

// ModelFile returns the YAML of a model, to be edited.
func ModelFile(name string) ([]byte, error) {
	loaded, err := preset.Load(name)
	if err != nil {
		return nil, err
	}
	return loaded.Source, nil
}

// Switches change what a network is pretrained on, as in the ablations of PTP's paper. The zero
// value keeps the preset's choices.
type Switches struct {
	MaskRatio                                        *float64
	Masking                                          string // rectangles, spans or uniform
	NoPatchLoss, NoTextLoss, TextOnly, EmbeddingNorm bool
	// Letters adds a head that names the letters in a page's visible patches. With NoPatchLoss it
	// learns alone, and by default no patch is hidden.
	Letters bool
}

func (s Switches) apply(c *model.Config) {
	if c.LetterLoss = c.LetterLoss || s.Letters && c.Family != model.Lettering; s.Letters && s.NoPatchLoss {
		c.MaskRatio = 0
	}
	c.MaskRatio, c.Masking = *cmp.Or(s.MaskRatio, &c.MaskRatio), cmp.Or(model.Masking(s.Masking), c.Masking)
	c.PatchLoss, c.TextLoss = c.PatchLoss && !s.NoPatchLoss, c.TextLoss && !s.NoTextLoss
	c.TextOnly, c.EmbeddingNorm = c.TextOnly || s.TextOnly, c.EmbeddingNorm || s.EmbeddingNorm
}

// adjust applies the user's settings to a preset's plan.
func (o RunOptions) adjust(plan preset.Plan) (preset.Plan, error) {
	if o.Steps != 0 && o.Steps < plan.Steps {
		plan.Warmup = plan.Warmup * o.Steps / plan.Steps
	}
	plan.Steps, plan.Batch = cmp.Or(o.Steps, plan.Steps), cmp.Or(o.Batch, plan.Batch)
	plan.Rate, plan.SaveEvery = cmp.Or(o.Rate, plan.Rate), cmp.Or(o.SaveEvery, plan.SaveEvery)
	plan.Warmup, plan.Dropout = *cmp.Or(o.Warmup, &plan.Warmup), *cmp.Or(o.Dropout, &plan.Dropout)
	plan.Patience = *cmp.Or(o.Patience, &plan.Patience)
	if err := plan.Check(); err != nil {
		return plan, fmt.Errorf("%s, with the settings given: %w", cmp.Or(o.Model, "the model's plan"), err)
	}
	return plan, nil
}

// microBatch returns how many samples go through the network at once.
func microBatch(plan preset.Plan, accumulate int, goal objective.Objective, d *device.Device) (int, error) {
	batch := plan.Batch
	if accumulate < 0 || batch%(max(accumulate, 1)*d.Replicas) != 0 {
		return 0, option.Errorf("a batch of %d cannot be cut evenly into %d micro-batches on %d devices; change {Batch|--batch} or {Accumulate|--accumulate}",
			batch, max(accumulate, 1), d.Replicas)
	}
	if accumulate > 0 {
		return batch / accumulate, nil
	}
	limit := inference.CPUSamples(goal)
	if d.GPU {
		limit = cmp.Or(plan.GPUBatch, batch)
	}
	each := min(batch/d.Replicas, limit)
	for batch%(each*d.Replicas) != 0 {
		each--
	}
	return each * d.Replicas, nil
}
