package cli_test

import (
	"context"
	"fmt"
	"os"

	"foxing/internal/cli"
)

type greet struct {
	Name string `arg:"" help:"Whom to greet."`
}

func (g *greet) Run(context.Context) error {
	_, err := fmt.Println("Good day,", g.Name)
	return err
}

func ExampleProgram() {
	var commands struct {
		Greet greet `cmd:"" help:"Say good day."`
	}
	cli.Program{Name: "crier", Description: "Greet people.", Commands: &commands}.Main(os.Args[1:])
}
