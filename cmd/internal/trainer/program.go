// Package trainer pretrains, fine-tunes and applies models that read pixels.
package trainer

import (
	"github.com/alecthomas/kong"

	"foxing/internal/cli"
	"foxing/trainer"
)

// Program returns the commands of trainer.
func Program() cli.Program {
	var commands struct {
		Pretrain pretrainCommand `cmd:"" help:"Teach a model to fill in masked patches, or to predict text."`
		Finetune finetuneCommand `cmd:"" help:"Teach a model the labels of a dataset."`
		Position positionCommand `cmd:"" help:"Print the --start at which a resumed pipe goes on."`
		Preset   presetCommand   `cmd:"" help:"List the built-in models, or print one to edit."`
		Eval     evalCommand     `cmd:"" help:"Score a model on a dataset."`
		Complete completeCommand `cmd:"" help:"Show how a pretrained model fills in hidden parts of a scan."`
		Answer   answerCommand   `cmd:"" help:"Put a question to scans."`
		Generate generateCommand `cmd:"" help:"Continue a screenshot or a text."`
		Embed    embedCommand    `cmd:"" help:"Index a dataset's images for searching."`
		Search   searchCommand   `cmd:"" help:"Find the indexed images that are most like one."`
		Map      mapCommand      `cmd:"" help:"Draw an index as a page on which like images lie together."`
	}
	return cli.Program{
		Name: "trainer",
		Description: `Train and use language models that read pixels.

Examples:

	synth generate | trainer pretrain --model phd-tiny --out run
	trainer finetune --init run --data squad --out squad-run
	trainer answer squad-run adverts/ --question "Who ran away?" --out answers`,
		Commands: &commands,
		Options: []kong.Option{
			cli.Choices("model", trainer.Models()),
			kong.Vars{"checkpoint": "A run folder, a folder in Hugging Face's layout, or a name on the hub."},
		},
	}
}
