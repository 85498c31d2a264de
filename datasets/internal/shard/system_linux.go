package shard

import (
	"os"

	"golang.org/x/sys/unix"
)

// bypassCache turns direct writing on or off. A file system that lacks it goes on as before.
func bypassCache(file *os.File, on bool) {
	flags := 0
	if on {
		flags = unix.O_DIRECT
	}
	_, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
}

// syncFileSystem brings to the disk all that was written to the file system that holds file.
func syncFileSystem(file *os.File) error { return unix.Syncfs(int(file.Fd())) }
