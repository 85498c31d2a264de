package synth

import (
	"fmt"
	"os"
	"text/tabwriter"

	"foxing/recipe"
)

type recipeCommand struct {
	List listCommand `cmd:"" help:"List the built-in recipes."`
	Show showCommand `cmd:"" help:"Print a recipe, with every setting explained."`
}

const recipeExamples = `Examples:

	synth recipe list
	synth recipe show phd > mine.yaml
	synth preview --recipe mine.yaml`

func (*recipeCommand) Help() string { return recipeExamples }

type listCommand struct{}

func (*listCommand) Help() string { return recipeExamples }

func (*listCommand) Run() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, name := range recipe.Names() {
		preset, err := recipe.Load(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", name, preset.Description)
	}
	return table.Flush()
}

type showCommand struct {
	Name string `arg:"" help:"A built-in recipe, or a file to check."`
}

func (*showCommand) Help() string { return recipeExamples }

func (c *showCommand) Run() error {
	loaded, err := recipe.Load(c.Name)
	if err != nil {
		return err
	}
	_, err = os.Stdout.WriteString(loaded.Source)
	return err
}
