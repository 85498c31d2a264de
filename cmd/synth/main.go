// Command synth makes synthetic pages of old print with exact labels, and looks after datasets.
package main

import (
	"os"

	"foxing/internal/cli"
	"foxing/recipe"
)

func main() {
	if os.Getenv("GOGC") == "" {
		limitHeapGrowth(struct{}{})
	}
	var commands struct {
		Generate generateCommand `cmd:"" help:"Make a dataset of pages, or stream them to another program."`
		Degrade  degradeCommand  `cmd:"" help:"Age your own images, and move their PAGE or ALTO files with them."`
		Preview  previewCommand  `cmd:"" help:"Draw a contact sheet of a recipe or of any dataset."`
		Recipe   recipeCommand   `cmd:"" help:"List the built-in recipes, or print one to edit."`
		Verify   verifyCommand   `cmd:"" help:"Check every shard of a dataset against its receipt."`
	}
	cli.Main("synth", `Make synthetic pages of old print, with exact labels.

Examples:

	synth generate --out parquet
	synth preview parquet --labels --out sheet.png`, &commands, cli.Choices("name", recipe.Names()))
}
