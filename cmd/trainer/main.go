// Command trainer pretrains, fine-tunes and applies models that read pixels.
package main

import "foxing/internal/cli"

func main() {
	var commands struct {
		Pretrain pretrainCommand `cmd:"" group:"Training" help:"Teach a model to fill in masked parts of pages."`
		Position positionCommand `cmd:"" group:"Training" help:"Print the --start at which a resumed pipe goes on."`
		Preset   presetCommand   `cmd:"" group:"Training" help:"List the built-in models, or print one to edit."`
	}
	cli.Main("trainer", `Train and use language models that read pixels.

Examples:

	synth generate | trainer pretrain --model phd-tiny --out run`, &commands)
}
