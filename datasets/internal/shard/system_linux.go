package shard

import (
	"io"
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

// widenPipe saves both ends of a pipe most of their context switches: by default it holds half a page.
func widenPipe(w io.Writer) {
	const size = 1 << 20 // the most that Linux grants without privileges
	file, ok := w.(*os.File)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) }) // any other file refuses
	}
}
