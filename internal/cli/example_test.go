package cli_test

import (
	"context"
	"fmt"

	"foxing/internal/cli"
)

type greet struct {
	Name string `arg:"" help:"Whom to greet."`
}

func (g *greet) Run(context.Context) error {
	_, err := fmt.Println("Good day,", g.Name)
	return err
}

func ExampleMain() {
	var commands struct {
		Greet greet `cmd:"" help:"Say good day."`
	}
	cli.Main("crier", "Greet people.", &commands)
}
