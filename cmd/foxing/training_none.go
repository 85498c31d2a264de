//go:build notrainer

package main

import "foxing/internal/cli"

func training() []cli.Program { return nil }
