package trainer

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"foxing/internal/cli"
	"foxing/trainer"
)

type deviceFlags struct {
	Device    string `group:"Device" default:"auto" enum:"auto,cpu,cuda,xla-cpu" placeholder:"KIND" help:"auto (the GPUs if there are any), cpu, cuda or xla-cpu."`
	Devices   uint   `group:"Device" placeholder:"N" help:"How many GPUs share each batch (default: all)."`
	Precision string `group:"Device" default:"auto" enum:"auto,f32,bf16" placeholder:"TYPE" help:"Of activations: f32, bf16, or auto, which is bf16 on a GPU."`
}

// textFlags say where a text model's words come from.
type textFlags struct {
	Reader  string `group:"Text models" xor:"words" placeholder:"RUN|tesseract" help:"What reads the images (default: the built-in reader)."`
	OCRText bool   `group:"Text models" xor:"words" name:"ocr-text" help:"Take the dataset's ocr_text in place of the images, as the paper's baseline does."`
}

// runFlags are those of every command that trains.
type runFlags struct {
	Model     string    `group:"Run" placeholder:"NAME|FILE" help:"A built-in model (see trainer preset) or an edited copy of one."`
	Init      string    `group:"Run" placeholder:"CHECKPOINT" help:"Start from these weights: a run folder, a Hugging Face folder, a name on the hub, or builtin for the built-in reader."`
	Data      []string  `group:"Run" sep:"none" placeholder:"DATASET|-" help:"A dataset folder or Parquet file, or - for a stream on stdin (the default). For a reader also scans. Repeat it to mix several."`
	Weight    []float64 `group:"Run" placeholder:"W" help:"The share of each --data, in their order (default: by size)."`
	Out       string    `group:"Run" short:"o" default:"run" placeholder:"RUN" help:"The run folder (default: run). If it holds a checkpoint, the run resumes."`
	Tokenizer string    `group:"Run" placeholder:"PATH|HUB-NAME" help:"For a model that needs one, where neither the checkpoint nor the data names it."`
	Seed      uint64    `group:"Run" placeholder:"N" help:"Seed of the first weights, the order of rows, masks and dropout (default: 0)."`

	Steps        *int64   `group:"Settings (default: the model's)" placeholder:"N" help:"Optimiser steps in all."`
	Batch        *int     `group:"Settings (default: the model's)" placeholder:"N" help:"Samples in each step, over all devices."`
	Accumulate   uint     `group:"Settings (default: the model's)" placeholder:"N" help:"Work through each batch in N parts, to save memory."`
	LearningRate *float64 `group:"Settings (default: the model's)" aliases:"lr" placeholder:"X" help:"The peak rate."`
	Warmup       *int64   `group:"Settings (default: the model's)" placeholder:"N" help:"Steps of warm-up."`
	Dropout      *float64 `group:"Settings (default: the model's)" placeholder:"X" help:"The share of activations dropped."`
	SaveEvery    *int64   `group:"Settings (default: the model's)" placeholder:"N" help:"Steps between validations and checkpoints."`

	Device deviceFlags `embed:""`

	LogEvery      uint `group:"Reporting" placeholder:"N" help:"Steps between the lines of metrics.jsonl (default: 10 to 100)."`
	RecordBatches bool `group:"Reporting" help:"List each step's rows and masks in batches.jsonl."`
	RepeatBatch   bool `group:"Reporting" help:"Train on the first batch again and again, to time the device alone."`
	Quiet         bool `group:"Reporting" short:"q" help:"Show no progress."`
}

func (f *runFlags) options() (trainer.RunOptions, error) {
	options := trainer.RunOptions{
		Model: f.Model, Init: f.Init, Out: f.Out, Data: f.Data, Weights: f.Weight, Stdin: os.Stdin, Seed: f.Seed, Tokenizer: f.Tokenizer,
		Accumulate: int(f.Accumulate), Warmup: f.Warmup, Dropout: f.Dropout, LogEvery: int64(f.LogEvery),
		RepeatBatch: f.RepeatBatch, RecordBatches: f.RecordBatches, Log: screen(f.Quiet),
		Device: f.Device.Device, Devices: int(f.Device.Devices), Precision: f.Device.Precision,
	}
	if len(f.Data) == 0 {
		options.Data = []string{"-"}
	}
	switch {
	case f.Model == "" && f.Init == "" && !trainer.HasRun(f.Out):
		return options, cli.Usagef("give --model (%s) or --init", strings.Join(trainer.Models(), ", "))
	case slices.Contains(options.Data, "-") && term.IsTerminal(int(os.Stdin.Fd())):
		return options, cli.Usagef("give --data DATASET, or pipe a stream in: synth generate | trainer …")
	case !positive(f.Steps, &options.Steps) || !positive(f.Batch, &options.Batch) ||
		!positive(f.LearningRate, &options.Rate) || !positive(f.SaveEvery, &options.SaveEvery):
		return options, cli.Usagef("--steps, --batch, --learning-rate and --save-every must be above 0")
	}
	return options, nil
}

// positive copies a flag that was given, and reports whether it is absent or above 0.
func positive[T int | int64 | float64](flag, setting *T) bool {
	if flag != nil {
		*setting = *flag
	}
	return flag == nil || *flag > 0
}

func screen(quiet bool) io.Writer {
	if quiet {
		return nil
	}
	return os.Stderr
}

type pretrainCommand struct {
	Flags runFlags `embed:""`

	MaskRatio     *float64 `group:"Objective (default: the model's)" placeholder:"X" help:"The share of patches hidden; 0 hides none."`
	Masking       string   `group:"Objective (default: the model's)" placeholder:"KIND" help:"rectangles, spans or uniform."`
	Letters       bool     `group:"Objective (default: the model's)" help:"Also name the letters in each visible patch of a page. The data needs synth generate --letters."`
	NoPatchLoss   bool     `group:"Objective (default: the model's)" help:"Do not predict patches."`
	NoTextLoss    bool     `group:"Objective (default: the model's)" help:"Do not predict text."`
	TextOnly      bool     `group:"Objective (default: the model's)" help:"Train the baseline that reads tokens in place of the image."`
	EmbeddingNorm bool     `group:"Objective (default: the model's)" help:"Add a LayerNorm after the patches' embeddings."`
}

func (*pretrainCommand) Help() string {
	return `Running the same command again resumes. SIGTERM and Ctrl-C save first.

Examples:

	synth generate --recipe reading --text books/ | trainer pretrain --model reader --out my-reader
	trainer pretrain --init builtin --data newspapers/ --out adapted
	synth generate | trainer pretrain --model phd-tiny --out run
	synth generate --letters | trainer pretrain --model phd-tiny --letters --out run
	synth generate --text books/ --start $(trainer position run) | trainer pretrain --model phd --out run
	trainer pretrain --init run --data crops --steps 100000 --out run2
	trainer pretrain --model phd --data pages --data crops --weight 3,1 --out mixed
	synth generate --recipe ptp | trainer pretrain --model ptp-tiny --out ptp-run`
}

func (c *pretrainCommand) Run(ctx context.Context) error {
	options, err := c.Flags.options()
	if err != nil {
		return err
	}
	options.Switches = trainer.Switches{
		MaskRatio: c.MaskRatio, Masking: c.Masking, Letters: c.Letters,
		NoPatchLoss: c.NoPatchLoss, NoTextLoss: c.NoTextLoss, TextOnly: c.TextOnly, EmbeddingNorm: c.EmbeddingNorm,
	}
	return trainer.Pretrain(ctx, options)
}

type finetuneCommand struct {
	Flags    runFlags  `embed:""`
	S2S      bool      `name:"s2s" group:"Run" help:"Teach PTP's decoder of text to write the label, in place of a head."`
	Text     textFlags `embed:""`
	Patience *int      `group:"Settings (default: the model's)" placeholder:"N" help:"Stop after N validations without a better score; 0 never stops early."`
}

func (*finetuneCommand) Help() string {
	return `The dataset selects the head. The run folder keeps the model that scored best, and running the same command again resumes.

Examples:

	trainer finetune --init run --data glue/sst2 --out sst2-run
	trainer finetune --init run --data squad --out squad-run
	trainer finetune --init squad-run --data adverts --out adverts-run
	trainer finetune --init sentence-transformers/all-MiniLM-L6-v2 --data glue/mrpc --out mrpc-run`
}

func (c *finetuneCommand) Run(ctx context.Context) error {
	options, err := c.Flags.options()
	if err != nil {
		return err
	}
	options.Patience, options.Sequence = c.Patience, c.S2S
	options.Reader, options.OCRText = c.Text.Reader, c.Text.OCRText
	return trainer.Finetune(ctx, options)
}

type positionCommand struct {
	Folder string `arg:"" name:"run" help:"The run folder."`
}

func (*positionCommand) Help() string {
	return `It prints 0 for a run that has not been saved yet, so one command both starts and resumes.

Examples:

	synth generate --start $(trainer position run) | trainer pretrain --model phd --out run`
}

func (c *positionCommand) Run() error {
	index, err := trainer.Position(c.Folder)
	if err == nil {
		_, err = fmt.Println(index)
	}
	return err
}

type presetCommand struct {
	Name string `arg:"" optional:"" help:"The model to print."`
}

func (*presetCommand) Help() string {
	return `Examples:

	trainer preset
	trainer preset phd-tiny > mine.yaml`
}

func (c *presetCommand) Run() error {
	if c.Name == "" {
		_, err := fmt.Println(strings.Join(trainer.Models(), "\n"))
		return err
	}
	file, err := trainer.ModelFile(c.Name)
	if err == nil {
		_, err = os.Stdout.Write(file)
	}
	return err
}
