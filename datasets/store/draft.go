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
	path    string
	file    *os.File
	hash    hash.Hash
	size    int64
	writing errgroup.Group
	hashing sync.WaitGroup
}

const draftPattern = "*.draft"

func newDraft(folder, name string) (*draft, error) {
	d := &draft{path: filepath.Join(folder, name), hash: sha256.New()}
	hidden := filepath.Join(folder, sideFolder, rand.Text()+filepath.Ext(draftPattern))
	var err error
	if d.file, err = os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, d.explain(err)
	}
	_ = lock(d.file) // where a file system has no locks, nobody can take one to sweep this up
	return d, nil
}

func lock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Write writes p before it returns.
func (d *draft) Write(p []byte) (int, error) {
	if err := d.wait(); err != nil {
		return 0, err
	}
	d.hash.Write(p)
	n, err := d.file.Write(p)
	d.size += int64(n)
	return n, d.explain(err)
}

// writeBehind writes and hashes the pieces on other cores, and holds them until the draft's next
// call. These are the only steps that cannot be shared among workers, and each takes as long as
// sixteen workers take to make the pages.
func (d *draft) writeBehind(pieces [][]byte) error {
	if err := d.wait(); err != nil {
		return err
	}
	d.hashing.Go(func() {
		for _, piece := range pieces {
			d.hash.Write(piece)
		}
	})
	d.writing.Go(func() error {
		start := d.size
		for _, piece := range pieces {
			n, err := d.file.Write(piece)
			d.size += int64(n)
			if err != nil {
				return err
			}
		}
		startWriteback(d.file, start, d.size-start)
		return nil
	})
	return nil
}

func (d *draft) wait() error {
	d.hashing.Wait()
	return d.explain(d.writing.Wait())
}

// sync brings everything written to the disk. Network file systems report a full disk only here.
func (d *draft) sync() error {
	if err := d.wait(); err != nil {
		return err
	}
	return d.explain(d.file.Sync())
}

// publish gives a synced draft its name.
func (d *draft) publish() error {
	return d.explain(os.Rename(d.file.Name(), d.path))
}

// release removes the draft unless it was published.
func (d *draft) release() {
	_ = d.wait()
	_ = os.Remove(d.file.Name())
	_ = d.file.Close() // sync has reported any failure that matters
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
			_ = os.Remove(path)
		}
		_ = file.Close()
	}
}
