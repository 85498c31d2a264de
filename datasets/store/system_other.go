//go:build !linux

package store

import (
	"io"
	"os"
)

func startWriteback(*os.File, int64, int64) {}

func widenPipe(io.Writer) {}
