package shard

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"foxing/datasets/internal/receipt"
	"foxing/internal/files"
)

// draft is a file that takes its name only once it is whole and on disk. Until then it lies in the
// dataset's hidden folder, locked, so that one left by a killed process can be told from a live one.
// The draft of a file in a bucket is a scratch file.
type draft struct {
	place            files.Place
	room             string // a hidden folder of files that appear with it, if any; see filesWriter
	file             *os.File
	hash             hash.Hash
	size             int64
	filling, leaving *block
	writing          errgroup.Group
	hashing          sync.WaitGroup
}

const draftPattern = "*.draft"

func newDraft(folder files.Place, name string) (_ *draft, err error) {
	d := &draft{place: folder.Join(name), hash: sha256.New()}
	d.file, err = folder.Join(receipt.SideFolder, rand.Text()+"@"+host()+filepath.Ext(draftPattern)).Draft()
	if err != nil {
		return nil, d.explain(err)
	}
	d.filling = newBlock()
	return d, nil
}

var host = sync.OnceValue(func() string {
	name, _ := os.Hostname() // without one, all drafts pass for this machine's
	return name
})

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
		d.leaving = newBlock()
	}
	d.filling, d.leaving = d.leaving, d.filling
	data := d.leaving[:size]
	d.hashing.Go(func() { d.hash.Write(data) })
	d.writing.Go(func() error {
		// Filling the page cache would cost a third as much as making the pages, and a dataset
		// pushes everything else out of it. Only whole blocks can go around it.
		bypassCache(d.file, size == blockSize && d.place.OnDisk())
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
	if err := d.wait(); err != nil || !d.place.OnDisk() {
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
	return d.explain(d.place.Publish(d.file))
}

// release removes the draft unless it was published.
func (d *draft) release() {
	_ = d.wait()
	_ = os.RemoveAll(d.room)
	_ = os.Remove(d.file.Name())
	_ = d.file.Close() // sync has reported any failure that matters
	d.filling.release()
	if d.leaving != nil {
		d.leaving.release()
	}
}

// explain names the file that the user expects, not the hidden one.
func (d *draft) explain(err error) error {
	if err == nil || files.Outage(err) != nil {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	place := d.place.String()
	if !d.place.OnDisk() {
		place += " by way of " + os.TempDir()
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("writing %s: %w; free some space, and the same command will keep the finished shards and go on", place, err)
	}
	return fmt.Errorf("writing %s: %w", place, err)
}

// writeWhole replaces a small file in one step.
func writeWhole(folder files.Place, name string, data []byte) error {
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

// Lustre and NFS are often mounted with locks that other machines do not see. So another machine's
// draft counts as alive until it has been still for this long.
const foreignDraftLife = time.Hour

// sweepDrafts removes what killed processes left.
func sweepDrafts(folder files.Place) {
	if !folder.OnDisk() {
		return
	}
	side := folder.Join(receipt.SideFolder).String()
	names, _ := fs.Glob(os.DirFS(side), draftPattern) // the pattern is valid
	for _, name := range names {
		path := filepath.Join(side, name)
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			continue
		}
		_, maker, _ := strings.Cut(strings.TrimSuffix(name, filepath.Ext(name)), "@")
		info, err := file.Stat()
		if err == nil && (maker == "" || maker == host() || time.Since(info.ModTime()) > foreignDraftLife) &&
			files.TryLock(file) == nil {
			_ = os.RemoveAll(waitingRoom(path))
			_ = os.Remove(path)
		}
		_ = file.Close()
	}
}
