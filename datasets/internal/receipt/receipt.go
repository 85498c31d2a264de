// Package receipt reads the hidden files that say what a dataset's folder holds: a receipt for each
// shard, and a listing in each shard that is a folder.
package receipt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foxing/internal/files"
	"foxing/pipeline"
)

// Hugging Face takes any visible file for data, so all but the shards and the card is hidden.
const (
	SideFolder   = ".foxing"
	ManifestFile = SideFolder + "/manifest.json"
)

// The folders of receipts. A file is Foxing's own only if a receipt names it, so each waits in
// Pending while its files take their names.
const (
	Finished = SideFolder + "/receipts"
	Pending  = SideFolder + "/pending"
)

// Receipt vouches for one finished shard. It is written last, so a shard without one is made again.
type Receipt struct {
	Shard    int64            `json:"shard"`
	Manifest string           `json:"manifest"`         // a hash of the manifest that it was made under
	Inputs   string           `json:"inputs,omitempty"` // a digest of its own inputs, where the manifest cannot afford them all
	Units    int64            `json:"units"`
	Files    []File           `json:"files"`
	Rejects  []Reject         `json:"rejects,omitempty"`
	Tallies  map[string]int64 `json:"tallies,omitempty"`
}

// File is one split's share of a shard. Of a folder, SHA256 is that of its listing.
type File struct {
	Name   string `json:"name"`
	Split  string `json:"split"`
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Reject is an input that was set aside.
type Reject struct {
	Unit   int64  `json:"unit"`
	Source string `json:"source"` // the file, and the place in it
	Reason string `json:"reason"`
}

// Totals adds up receipts.
type Totals struct {
	Shards, Units, Rejects, Bytes int64
	Rows                          map[string]int64 // by split
	Tallies                       map[string]int64
}

// Add counts one more shard.
func (t *Totals) Add(r *Receipt) {
	if t.Rows == nil {
		t.Rows, t.Tallies = map[string]int64{}, map[string]int64{}
	}
	t.Shards++
	t.Units += r.Units
	t.Rejects += int64(len(r.Rejects))
	for _, file := range r.Files {
		t.Rows[file.Split] += file.Rows
		t.Bytes += file.Bytes
	}
	for name, n := range r.Tallies {
		t.Tallies[name] += n
	}
}

// Name is the path of a shard's receipt in Finished or Pending.
func Name(where string, shard int64) string { return fmt.Sprintf("%s/%05d.json", where, shard) }

// Numbers returns those of the finished shards, in order.
func Numbers(folder files.Place) ([]int64, error) { return NumbersIn(folder, Finished) }

// NumbersIn is [Numbers] for Finished or Pending.
func NumbersIn(folder files.Place, where string) ([]int64, error) {
	entries, err := folder.Join(where).ReadDir()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var shards []int64
	for _, entry := range entries {
		if shard, err := strconv.ParseInt(strings.TrimSuffix(entry.Name(), ".json"), 10, 64); err == nil {
			shards = append(shards, shard)
		}
	}
	slices.Sort(shards)
	return shards, nil
}

// Read returns a finished shard's receipt.
func Read(folder files.Place, shard int64) (*Receipt, error) {
	return read(folder, Finished, shard)
}

// ReadSound is [Read] for Finished or Pending, and gives nil for a receipt that is absent or damaged.
func ReadSound(folder files.Place, where string, shard int64) (*Receipt, error) {
	r, err := read(folder, where, shard)
	return r, files.Outage(err)
}

func read(folder files.Place, where string, shard int64) (*Receipt, error) {
	path := folder.Join(Name(where, shard))
	data, err := path.ReadFile()
	if err != nil {
		return nil, err
	}
	var receipt Receipt
	if err := json.Unmarshal(data, &receipt); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	for _, file := range receipt.Files {
		if !filepath.IsLocal(file.Name) {
			return nil, fmt.Errorf("%s is damaged: %s is outside the folder", path, file.Name)
		}
	}
	return &receipt, nil
}

// A bucket takes tens of milliseconds to answer, and a dataset may have tens of thousands of shards.
const readsAtOnce = 32

// ReadEach reads many small things at once, and hands them over in order.
func ReadEach[In, Out any](wanted []In, read func(In) (Out, error), take func(Out) error) error {
	one := func(_ context.Context, in In) (Out, error) { return read(in) }
	newWorker := func() (func(context.Context, In) (Out, error), error) { return one, nil }
	return pipeline.Map(context.Background(), min(readsAtOnce, len(wanted)), pipeline.Each(wanted), newWorker, take)
}

// Check reads the shard's files, and says what is wrong with the first that is not as it was written.
func (r *Receipt) Check(folder files.Place, fingerprint string) error {
	if r.Manifest != fingerprint {
		return errors.New("it was made under another manifest")
	}
	for _, file := range r.Files {
		info, err := folder.Join(file.Name).Stat()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s is missing", file.Name)
		case err != nil:
			return err
		case info.IsDir():
			err = checkListed(folder, file)
		case info.Size() != file.Bytes:
			return fmt.Errorf("%s has %d bytes, not %d", file.Name, info.Size(), file.Bytes)
		default:
			err = checkHash(folder, file.Name, file.SHA256)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkHash(folder files.Place, name, hash string) error {
	found, err := folder.Join(name).Hash()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing", name)
	case err == nil && found != hash:
		return fmt.Errorf("%s is damaged: its SHA-256 is not that of its receipt", name)
	}
	return err
}
