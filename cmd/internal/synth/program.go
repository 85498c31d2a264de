// Package synth makes synthetic pages of old print with exact labels, and looks after datasets.
package synth

import (
	"github.com/alecthomas/kong"

	"foxing/internal/cli"
	"foxing/recipe"
)

// Program returns the commands of synth.
func Program() cli.Program {
	var commands struct {
		Generate generateCommand `cmd:"" help:"Make a dataset of pages, or stream them to another program."`
		Render   renderCommand   `cmd:"" help:"Draw each row of a table as a page or a strip, and keep its columns."`
		Degrade  degradeCommand  `cmd:"" help:"Age your own images, and move their PAGE or ALTO files with them."`
		Fit      fitCommand      `cmd:"" help:"Write a recipe whose pages look like your own scans."`
		Preview  previewCommand  `cmd:"" help:"Draw a contact sheet of a recipe or of any dataset."`
		Recipe   recipeCommand   `cmd:"" help:"List the built-in recipes, or print one to edit."`
		Verify   verifyCommand   `cmd:"" help:"Check every shard of a dataset against its receipt."`
	}
	return cli.Program{
		Name: "synth",
		Description: `Make synthetic pages of old print, with exact labels.

Examples:

	synth generate --out parquet
	synth preview parquet --labels --out sheet.png`,
		Commands:   &commands,
		Options:    []kong.Option{cli.Choices("name", recipe.Names())},
		HeapGrowth: 48,
	}
}
