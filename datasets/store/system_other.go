//go:build !linux

package store

import (
	"io"
	"os"
)

func bypassCache(*os.File, bool) {}

func widenPipe(io.Writer) {}
