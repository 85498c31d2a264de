package store

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// draft is a file that takes its name only once it is whole and on disk. Until then it lies in the
// dataset's hidden folder, locked, so that one left by a killed process can be told from a live one.
type draft struct {
	path             string
	room             string // a hidden folder of files that appear with it, if any; see filesWriter
	file             *os.File
	hash             hash.Hash
	size             int64
	filling, leaving *block
	writing          errgroup.Group
	hashing          sync.WaitGroup
}

const (
	draftPattern = "*.draft"
	blockSize    = 4 << 20 // a whole number of any device's sectors, and the usual stripe of a cluster's file system
)

// A block is large enough for Go to start it on a memory page, as writing around the cache requires.
type block [blockSize]byte

var blocks = sync.Pool{New: func() any { return new(block) }}

func newDraft(folder, name string) (*draft, error) {
	d := &draft{path: filepath.Join(folder, name), hash: sha256.New()}
	hidden := filepath.Join(folder, sideFolder, rand.Text()+filepath.Ext(draftPattern))
	var err error
	if d.file, err = os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, d.explain(err)
	}
	_ = lock(d.file) // where a file system has no locks, nobody can take one to sweep this up
	d.filling = blocks.Get().(*block)
	return d, nil
}

func lock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Write copies p. A failure may be reported only by a later call.
func (d *draft) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n := copy(d.filling[d.size%blockSize:], p[done:])
		done += n
		if d.size += int64(n); d.size%blockSize == 0 {
			if err := d.send(blockSize); err != nil {
				return done, err
			}
		}
	}
	return len(p), nil
}

func (d *draft) writeAll(pieces ...[]byte) error {
	for _, piece := range pieces {
		if _, err := d.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// send has other cores write and hash the block while the next one fills. These two steps cannot
// be shared among workers, so they at least run beside each other.
func (d *draft) send(size int) error {
	if err := d.wait(); err != nil {
		return err
	}
	if d.leaving == nil {
		d.leaving = blocks.Get().(*block)
	}
	d.filling, d.leaving = d.leaving, d.filling
	data := d.leaving[:size]
	d.hashing.Go(func() { d.hash.Write(data) })
	d.writing.Go(func() error {
		// Filling the page cache would cost a third as much as making the pages, and a dataset
		// pushes everything else out of it. Only whole blocks can go around it.
		bypassCache(d.file, size == blockSize)
		n, err := d.file.Write(data)
		if errors.Is(err, syscall.EINVAL) { // this file system wants another alignment
			bypassCache(d.file, false)
			_, err = d.file.Write(data[n:])
		}
		return err
	})
	return nil
}

func (d *draft) wait() error {
	d.hashing.Wait()
	return d.explain(d.writing.Wait())
}

// sync ends the writing and brings it all to the disk. Network file systems report a full disk only here.
func (d *draft) sync() error {
	if err := d.send(int(d.size % blockSize)); err != nil {
		return err
	}
	if err := d.wait(); err != nil {
		return err
	}
	return d.explain(d.file.Sync())
}

// publish gives a synced draft its name.
func (d *draft) publish() error {
	if d.room != "" {
		if err := d.publishRoom(); err != nil {
			return d.explain(err)
		}
	}
	return d.explain(os.Rename(d.file.Name(), d.path))
}

// release removes the draft unless it was published.
func (d *draft) release() {
	_ = d.wait()
	_ = os.RemoveAll(d.room)
	_ = os.Remove(d.file.Name())
	_ = d.file.Close() // sync has reported any failure that matters
	blocks.Put(d.filling)
	if d.leaving != nil {
		blocks.Put(d.leaving)
	}
}

// explain names the file that the user expects, not the hidden one.
func (d *draft) explain(err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("writing %s: %w; free some space, and the same command will keep the finished shards and go on", d.path, err)
	}
	return fmt.Errorf("writing %s: %w", d.path, err)
}

// writeWhole replaces a small file in one step.
func writeWhole(folder, name string, data []byte) error {
	d, err := newDraft(folder, name)
	if err != nil {
		return err
	}
	defer d.release()
	if _, err := d.Write(data); err != nil {
		return err
	}
	if err := d.sync(); err != nil {
		return err
	}
	return d.publish()
}

// sweepDrafts removes what killed processes left. It spares empty drafts, which take no space and
// may be about to be locked.
func sweepDrafts(folder string) {
	side := filepath.Join(folder, sideFolder)
	names, _ := fs.Glob(os.DirFS(side), draftPattern) // the pattern is valid
	for _, name := range names {
		path := filepath.Join(side, name)
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			continue
		}
		if info, err := file.Stat(); err == nil && info.Size() > 0 && lock(file) == nil {
			_ = os.RemoveAll(waitingRoom(path))
			_ = os.Remove(path)
		}
		_ = file.Close()
	}
}
