package shard

import (
	"errors"
	"fmt"
	"io/fs"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/store"
	"foxing/internal/files"
)

// Checker compares a folder's files with their receipts. It is safe for concurrent use.
type Checker struct {
	Manifest *store.Manifest

	place       files.Place
	fingerprint string
}

// NewChecker reads the manifest of a folder that Foxing wrote.
func NewChecker(path string) (*Checker, error) {
	m, err := store.ReadManifest(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := files.At(path).Stat(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s is not a Foxing dataset: it has no %s", path, receipt.ManifestFile)
	} else if err != nil {
		return nil, err
	}
	facts, err := factsOf(*m)
	return &Checker{m, files.At(path), fingerprint(facts)}, err
}

// Shards returns the numbers of the first shard and of the one after the last. Until a run has
// seen the end of the input, the last is that of the last receipt.
func (c *Checker) Shards() (first, end int64, err error) {
	first, end = c.Manifest.Shards()
	shards, err := receipt.Numbers(c.place)
	if c.Manifest.Count == 0 && len(shards) > 0 {
		end = shards[len(shards)-1] + 1
	}
	return first, end, err
}

// Check reads one shard. The error says what is wrong with it; the receipt is nil if that is at fault.
func (c *Checker) Check(shard int64) (*receipt.Receipt, error) {
	r, err := receipt.Read(c.place, shard)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it was never finished")
	} else if err != nil {
		return nil, err
	}
	return r, r.Check(c.place, c.fingerprint)
}

// ShardFiles returns the names of all the files that a reader would take for shards.
func (c *Checker) ShardFiles() ([]string, error) {
	entries, err := c.place.ReadDir()
	var names []string
	for _, entry := range entries {
		if looksLikeShard(c.Manifest.Format, entry) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
