package shard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/parquetfile"
)

// ownedBy returns the files that a shard's receipt names, whether it is pending or not.
func (f *Folder) ownedBy(shard int64) (names []string, _ error) {
	for _, where := range []string{receipt.Pending, receipt.Finished} {
		r, err := receipt.ReadIn(f.path, where, shard)
		if err != nil { // one that is damaged proves nothing
			continue
		}
		for _, file := range r.Files {
			if !f.rewritten(file) {
				names = append(names, file.Name)
			}
		}
	}
	return names, files.Fault()
}

// rewritten reports that another program has saved a Parquet file in the place of ours, as when a
// shard is filtered in a notebook. That is the user's work, and no damage to repair.
func (f *Folder) rewritten(file receipt.File) bool {
	path := files.Join(f.path, file.Name)
	info, err := files.Stat(path)
	if err != nil || info.Size() == file.Bytes || filepath.Ext(path) != store.Parquet.Extension() {
		return false
	}
	opened, err := parquetfile.Open(files.At(path), info.Size())
	return err == nil && opened.Metadata().CreatedBy != createdBy
}

// owned returns the numbers of all the shards that have a receipt, and the names of their files.
func (f *Folder) owned() (shards []int64, names map[string]bool, _ error) {
	for _, where := range []string{receipt.Pending, receipt.Finished} {
		found, err := receipt.NumbersIn(f.path, where)
		if err != nil {
			return nil, nil, err
		}
		shards = append(shards, found...)
	}
	names = map[string]bool{}
	err := receipt.ReadEach(shards, f.ownedBy, func(found []string) error {
		for _, name := range found {
			names[name] = true
		}
		return nil
	})
	return shards, names, err
}

// sweepPending removes the pending receipts that a kill left beside their finished twins.
func (f *Folder) sweepPending() error {
	shards, err := receipt.NumbersIn(f.path, receipt.Pending)
	for _, shard := range shards {
		pending, _ := receipt.ReadIn(f.path, receipt.Pending, shard) // its part may just have removed it
		finished, _ := receipt.Read(f.path, shard)
		if pending != nil && finished != nil && slices.Equal(pending.Files, finished.Files) {
			err = cmp.Or(err, removeIfThere(files.Join(f.path, receipt.Name(receipt.Pending, shard))))
		}
	}
	return err
}

// shardName also matches Hugging Face's train-00000-of-00004.parquet, which the card's patterns take in.
var shardName = regexp.MustCompile(`^(train|validation|test)\w*-\d{5,}`)

// looksLikeShard reports whether readers would take an entry of a folder for a shard in this format.
func looksLikeShard(f store.Format, entry fs.DirEntry) bool {
	return shardName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) == f.Extension() && entry.IsDir() == (f == store.Files)
}

// checkClearable fails if starting afresh would delete an input, or leave among the new shards a
// file that readers would take for one.
func (f *Folder) checkClearable(entries []fs.DirEntry, owned map[string]bool, sources []string) error {
	doomed := map[string]bool{}
	for _, entry := range entries {
		path := files.Join(f.path, entry.Name())
		switch {
		case owned[entry.Name()]:
			doomed[files.Identity(path)] = true
		case !entry.IsDir() && looksLikeShard(f.schema.manifest.Format, entry):
			return fmt.Errorf("%s is named like a shard, but Foxing has no receipt for it: move it, or choose another folder", path)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	doomed[files.Identity(f.path)] = true
	delete(doomed, "")
	for _, source := range sources {
		parent := files.Identity(files.Dir(followLinks(source))) // a shard may be a folder
		if doomed[files.Identity(source)] || doomed[parent] && parent != files.Identity(f.path) {
			return fmt.Errorf("%s is an input, so the dataset cannot go into %s: choose another folder", source, f.path)
		}
	}
	return nil
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// clear deletes what Foxing wrote. The receipts go after their files, so a kill loses no proof.
func (f *Folder) clear(entries []fs.DirEntry, shards []int64, owned map[string]bool) error {
	for _, entry := range entries {
		remove := removeIfThere
		if entry.IsDir() {
			remove = removeListed
		}
		if owned[entry.Name()] {
			if err := remove(files.Join(f.path, entry.Name())); err != nil {
				return err
			}
		}
	}
	var names []string
	for _, shard := range shards {
		names = append(names, receipt.Name(receipt.Pending, shard), receipt.Name(receipt.Finished, shard))
	}
	if card, err := files.ReadFile(files.Join(f.path, cardFile)); err == nil && isUnedited(string(card)) {
		names = append(names, cardFile)
	}
	for _, name := range append(names, RejectsFile, probeFile, receipt.ManifestFile) {
		if err := removeIfThere(files.Join(f.path, name)); err != nil {
			return err
		}
	}
	return nil
}

func removeIfThere(path string) error {
	if err := files.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// checkWay fails if publishing a file of a shard would replace somebody else's.
func (s *Shard) checkWay(file receipt.File) error {
	path := files.Join(s.folder.path, file.Name)
	if _, err := files.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if owned, err := s.folder.ownedBy(s.number); err != nil || slices.Contains(owned, file.Name) {
		return err
	}
	if s.folder.schema.manifest.Format != store.Files {
		return checkAbsentOrSame(path, file.SHA256)
	}
	if err := checkAbsentOrSame(files.Join(path, receipt.Listing), file.SHA256); err != nil {
		return err
	}
	return receipt.EachListed(s.splits[file.Split].file.Name(), func(name, hash string) error {
		return checkAbsentOrSame(files.Join(path, name), hash)
	})
}

func checkAbsentOrSame(path, hash string) error {
	switch found, err := files.Hash(path); {
	case errors.Is(err, fs.ErrNotExist) || found == hash:
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s is in the way of a shard, and Foxing has no receipt for it: move it, and run the same command again", path)
}
