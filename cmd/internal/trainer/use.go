package trainer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"foxing/internal/cli"
	"foxing/page"
	"foxing/trainer/apply"
)

// useFlags are those of every command that applies a trained model.
type useFlags struct {
	Batch  uint16      `group:"Device" placeholder:"N" help:"Images at a time. It changes no result."`
	Device deviceFlags `embed:""`
	Quiet  bool        `short:"q" help:"Show no progress."`
}

func (f useFlags) options(checkpoint string) apply.Options {
	d := f.Device
	return apply.Options{
		Checkpoint: checkpoint, Batch: int(f.Batch), Device: d.Device, Devices: int(d.Devices), Precision: d.Precision, Log: screen(f.Quiet),
	}
}

type evalCommand struct {
	Checkpoint  string    `arg:"" help:"${checkpoint}"`
	Data        string    `required:"" placeholder:"DATASET" help:"The dataset folder."`
	Split       []string  `placeholder:"NAME" help:"The splits to score (default: validation, or else test)."`
	Predictions string    `placeholder:"FILE" help:"Write each row's prediction here, as JSON lines."`
	Submission  string    `placeholder:"DIR" help:"Write GLUE's submission file for the test split here."`
	Tokenizer   string    `placeholder:"PATH|HUB-NAME" help:"For a checkpoint that has none (default: the dataset's)."`
	Text        textFlags `embed:""`
	Flags       useFlags  `embed:""`
}

func (*evalCommand) Help() string {
	return `The scores go to stdout as JSON. "score" is the one that the paper's tables give.

Examples:

	trainer eval sst2-run --data glue/sst2
	trainer eval sst2-run --data glue/sst2 --submission submission
	trainer eval squad-run --data squad --predictions predictions.jsonl
	trainer eval distilbert/distilbert-base-cased-distilled-squad --data squad`
}

func (c *evalCommand) Run(ctx context.Context) error {
	use := c.Flags.options(c.Checkpoint)
	use.Tokenizer, use.Reader, use.OCRText = c.Tokenizer, c.Text.Reader, c.Text.OCRText
	scores, err := apply.Evaluate(ctx, apply.EvaluateOptions{
		Options: use, Data: c.Data, Splits: c.Split, Predictions: c.Predictions, Submission: c.Submission,
	})
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(scores)
}

type completeCommand struct {
	Checkpoint string   `arg:"" help:"${checkpoint}"`
	Image      string   `arg:"" help:"A crop, or the scan of an advert, column or page."`
	Word       string   `xor:"what" placeholder:"TEXT" help:"Hide this word or phrase, found by Tesseract or by --reader."`
	Box        []int32  `xor:"what" placeholder:"X0,Y0,X1,Y1" help:"Hide this box, in the image's pixels."`
	Language   []string `aliases:"lang" placeholder:"NAME" help:"Tesseract's languages (default: eng)."`
	Reader     string   `placeholder:"builtin|RUN" help:"Find the word with this reader, in place of Tesseract."`
	Seed       uint64   `placeholder:"N" help:"Seed of the random rectangles, which are hidden by default."`
	Out        string   `short:"o" required:"" placeholder:"sheet.png" help:"The picture to write."`
	Flags      useFlags `embed:""`
}

func (*completeCommand) Help() string {
	return `Examples:

	trainer complete run crop.png --out sheet.png
	trainer complete run advert.tif --word Jamaica --out sheet.png`
}

func (c *completeCommand) Run(ctx context.Context) error {
	options := apply.CompleteOptions{
		Options: c.Flags.options(c.Checkpoint), Image: c.Image, Word: c.Word, Languages: c.Language, Reader: c.Reader, Seed: c.Seed, Out: c.Out,
	}
	if len(c.Box) == 4 {
		options.Box = page.Box{X0: c.Box[0], Y0: c.Box[1], X1: c.Box[2], Y1: c.Box[3]}
	}
	if c.Box != nil && options.Box.Empty() {
		return cli.Usagef("--box takes the left, top, right and bottom edges, such as 40,100,160,120")
	}
	return apply.Complete(ctx, options)
}

type answerCommand struct {
	Checkpoint string   `arg:"" help:"${checkpoint}"`
	Scans      []string `arg:"" name:"image|dir" help:"Scans of adverts, columns or whole pages."`
	Question   string   `required:"" placeholder:"TEXT" help:"What to ask."`
	Out        string   `short:"o" required:"" placeholder:"DIR" help:"The folder for answers.csv and the saliency maps."`
	Flags      useFlags `embed:""`
}

func (*answerCommand) Help() string {
	return `Examples:

	trainer answer squad-run adverts/ --question "What reward is offered?" --out rewards`
}

func (c *answerCommand) Run(ctx context.Context) error {
	rejects, err := apply.Answer(ctx, apply.AnswerOptions{
		Options: c.Flags.options(c.Checkpoint), Scans: c.Scans, Question: c.Question, Out: c.Out, Rejects: os.Stderr,
	})
	if err == nil && rejects > 0 {
		return cli.ErrRejects
	}
	return err
}

type generateCommand struct {
	Checkpoint  string      `arg:"" help:"${checkpoint}"`
	Image       string      `arg:"" optional:"" help:"The image of one line of text."`
	Text        string      `placeholder:"TEXT" help:"Draw this as the screenshot. A model of text alone gets its tokens."`
	AsText      bool        `help:"Give --text as tokens to any model."`
	MaxTokens   int         `default:"64" placeholder:"N" help:"Stop after this many (default: 64)."`
	Temperature float64     `placeholder:"X" help:"Draw tokens at random; 0, the default, takes the likeliest."`
	Seed        uint64      `placeholder:"N" help:"Seed of the draws."`
	Logits      string      `placeholder:"FILE" help:"Write each step's logits here, as safetensors."`
	Tokenizer   string      `placeholder:"PATH|HUB-NAME" help:"For a checkpoint that has none."`
	Device      deviceFlags `embed:""`
}

func (*generateCommand) Help() string {
	return `The continuation goes to stdout.

Examples:

	trainer generate lm-run line.png
	trainer generate lm-run --text "The packet sailed for" --temperature 0.8`
}

func (c *generateCommand) Run(ctx context.Context) error {
	if (c.Image == "") == (c.Text == "") {
		return cli.Usagef("give an image or --text, and not both")
	}
	text, err := apply.Generate(ctx, apply.GenerateOptions{
		Options: apply.Options{Checkpoint: c.Checkpoint, Tokenizer: c.Tokenizer, Device: c.Device.Device, Precision: c.Device.Precision},
		Image:   c.Image, Text: c.Text, AsText: c.AsText, Tokens: c.MaxTokens, Temperature: c.Temperature, Seed: c.Seed, Logits: c.Logits,
	})
	if err == nil {
		_, err = fmt.Println(text)
	}
	return err
}
