//go:build !notrainer

package main

import (
	"foxing/cmd/internal/trainer"
	"foxing/internal/cli"
)

func training() []cli.Program { return []cli.Program{trainer.Program()} }
