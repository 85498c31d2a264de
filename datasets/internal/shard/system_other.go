//go:build !linux

package shard

import (
	"io"
	"os"
	"syscall"
)

func bypassCache(*os.File, bool) {}

func syncFileSystem(*os.File) error { return syscall.Sync() }

func widenPipe(io.Writer) {}

func newPipeWriter(io.Writer) flushWriter { return nil }
