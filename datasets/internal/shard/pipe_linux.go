package shard

import (
	"bufio"
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// pipeSize is the most that Linux grants without privileges. The default, 64 KB, is half a page.
	pipeSize = 1 << 20
	hugePage = 2 << 20
)

// pipeWriter gives a pipe its data in huge pages. A write would have the kernel allocate, account
// for and copy every 4 KB by itself, which takes a third as long as making the images.
//
// The pipe refers to the memory, and so does whatever a reader such as pv splices it into. So bytes
// that were handed over are never written again: a full page is left to them, and a new one taken.
type pipeWriter struct {
	file         io.Writer
	raw          syscall.RawConn
	flags        int
	page         []byte
	sent, filled int
	plain        *bufio.Writer // takes over if huge pages are not to be had: small ones cost more than a write
}

// widenPipe saves both ends of a pipe most of their context switches. It returns nil for anything else.
func widenPipe(w io.Writer) (raw syscall.RawConn) {
	file, ok := w.(*os.File)
	if !ok {
		return nil
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return nil
	}
	_ = raw.Control(func(fd uintptr) {
		_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize)
		_, err = unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0)
	})
	if err != nil {
		return nil
	}
	return raw
}

// newPipeWriter returns nil unless w is a pipe.
func newPipeWriter(w io.Writer) flushWriter {
	raw := widenPipe(w)
	if raw == nil {
		return nil
	}
	var mode int
	_ = raw.Control(func(fd uintptr) { mode, _ = unix.FcntlInt(fd, unix.F_GETFL, 0) })
	room, err := unix.Mmap(-1, 0, 2*hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	p := &pipeWriter{file: w, raw: raw, page: room[-uintptr(unsafe.Pointer(&room[0]))%hugePage:][:hugePage]}
	if mode&unix.O_NONBLOCK != 0 {
		p.flags = unix.SPLICE_F_NONBLOCK
	}
	runtime.AddCleanup(p, func(room []byte) { _ = unix.Munmap(room) }, room)
	_ = unix.Madvise(p.page, unix.MADV_HUGEPAGE) // renew sees whether that worked
	p.renew()
	return p
}

// renew puts fresh memory behind the page, which must come in one piece.
func (p *pipeWriter) renew() {
	p.sent, p.filled = 0, 0
	var resident byte
	if unix.Madvise(p.page, unix.MADV_DONTNEED) == nil {
		p.page[0] = 1
		last := p.page[hugePage-os.Getpagesize():]
		_, _, _ = unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&last[0])), uintptr(len(last)), uintptr(unsafe.Pointer(&resident)))
	}
	if resident&1 == 0 {
		p.plain = bufio.NewWriterSize(p.file, labelBuffer)
	}
}

func (p *pipeWriter) Write(data []byte) (done int, _ error) {
	for done < len(data) && p.plain == nil {
		// The reader starts on half a pipeful while the rest is copied, so that this end seldom waits.
		end := min(p.sent+pipeSize/2, hugePage)
		n := copy(p.page[p.filled:end], data[done:])
		if done, p.filled = done+n, p.filled+n; p.filled == end {
			if p.send(); p.plain == nil && end == hugePage {
				p.renew()
			}
		}
	}
	if p.plain == nil {
		return done, nil
	}
	n, err := p.plain.Write(data[done:])
	return done + n, err
}

func (p *pipeWriter) Flush() error {
	if p.send(); p.plain == nil {
		return nil
	}
	return p.plain.Flush()
}

// send leaves any failure to plain writes, which tell a closed pipe from a sandbox that forbids splicing.
func (p *pipeWriter) send() {
	for p.sent < p.filled {
		data := p.page[p.sent:p.filled]
		n, err := p.splice(data)
		if err != nil {
			p.plain, n = bufio.NewWriterSize(p.file, labelBuffer), len(data)
			_, _ = p.plain.Write(data) // it remembers the error
		}
		p.sent += n
	}
}

func (p *pipeWriter) splice(data []byte) (n int, err error) {
	part := unix.Iovec{Base: &data[0]}
	part.SetLen(len(data))
	waited := p.raw.Write(func(fd uintptr) bool {
		for err = unix.EINTR; errors.Is(err, unix.EINTR); {
			n, err = unix.Vmsplice(int(fd), []unix.Iovec{part}, p.flags)
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return n, errors.Join(waited, err)
}
