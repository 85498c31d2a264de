package shard

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"foxing/datasets/internal/receipt"
	"foxing/internal/files"
)

// filesWriter fills a shard's folder. The listing is an ordinary draft; the files wait beside it
// in a hidden folder, and live and die with it.
type filesWriter struct {
	listing *draft
	bytes   int64
}

// waitingRoom names the hidden folder that belongs to a draft.
func waitingRoom(draftPath string) string { return draftPath + ".files" }

func newFilesWriter(listing *draft) (*filesWriter, error) {
	listing.room = waitingRoom(listing.file.Name())
	return &filesWriter{listing: listing}, listing.explain(os.Mkdir(listing.room, 0o777))
}

func (w *filesWriter) writeRows(b *Batch, first, end int) error {
	return b.eachFile(first, end, func(name string, data []byte) error {
		if err := os.WriteFile(filepath.Join(w.listing.room, name), data, 0o666); err != nil {
			return w.listing.explain(err)
		}
		w.bytes += int64(len(data))
		_, err := fmt.Fprintf(w.listing, "%x  %s\n", sha256.Sum256(data), name)
		return err
	})
}

// finish brings all the files to the disk at once. One by one, that would take a millisecond each.
func (w *filesWriter) finish() error { return w.listing.explain(syncFileSystem(w.listing.file)) }

// publishRoom gives the waiting files their folder in one step, or else moves them into the one
// that is there, with the listing last.
func (d *draft) publishRoom() error {
	folder := filepath.Dir(d.place.String())
	_ = os.Link(d.file.Name(), filepath.Join(d.room, receipt.Listing)) // without links it comes a moment later
	if err := os.Rename(d.room, folder); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return receipt.EachListed(files.At(d.file.Name()), func(name, _ string) error {
		return os.Rename(filepath.Join(d.room, name), filepath.Join(folder, name))
	})
}

// removeListed deletes a shard's own files, and its folder if they were all.
func removeListed(shard files.Place) error {
	listing := shard.Join(receipt.Listing)
	remove := func(name, _ string) error { return removeIfThere(shard.Join(name)) }
	if err := receipt.EachListed(listing, remove); errors.Is(err, fs.ErrNotExist) {
		return nil // nothing says which of its files are ours
	} else if err != nil {
		return err
	}
	if err := listing.Remove(); err != nil {
		return err
	}
	return files.Outage(shard.Remove()) // which fails where the user has put files in it
}
