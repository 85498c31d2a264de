package store

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback asks the kernel to send bytes to the disk now, so that the workers do not stand
// idle while a finished shard is synced.
func startWriteback(file *os.File, offset, size int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE)
}

// pipeSize is the most that Linux grants without privileges. The default, 64 KB, is half a page.
const pipeSize = 1 << 20

// widenPipe enlarges the buffer if w is a pipe, to save both ends most of their context switches.
func widenPipe(w io.Writer) {
	file, ok := w.(*os.File)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}
