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
func (f *Folder) ownedBy(shard int64) (owned []receipt.File, _ error) {
	for _, where := range []string{receipt.Pending, receipt.Finished} {
		r, err := receipt.ReadSound(f.place, where, shard)
		if err != nil {
			return nil, err
		} else if r == nil {
			continue
		}
		for _, file := range r.Files {
			if theirs, err := f.rewritten(file); err != nil {
				return nil, err
			} else if !theirs {
				owned = append(owned, file)
			}
		}
	}
	return owned, nil
}

// rewritten reports that another program has saved a Parquet file in the place of ours, as when a
// shard is filtered in a notebook. That is the user's work, and no damage to repair.
func (f *Folder) rewritten(file receipt.File) (bool, error) {
	place := f.place.Join(file.Name)
	info, err := place.Stat()
	if err != nil || info.Size() == file.Bytes || filepath.Ext(file.Name) != store.Parquet.Extension() {
		return false, files.Outage(err)
	}
	opened, err := parquetfile.Open(place, info.Size())
	return err == nil && opened.Metadata().CreatedBy != createdBy, files.Outage(err)
}

// owned returns the numbers of all the shards that have a receipt, and the names of their files.
func (f *Folder) owned() (shards []int64, names map[string]bool, _ error) {
	for _, where := range []string{receipt.Pending, receipt.Finished} {
		found, err := receipt.NumbersIn(f.place, where)
		if err != nil {
			return nil, nil, err
		}
		shards = append(shards, found...)
	}
	names = map[string]bool{}
	err := receipt.ReadEach(shards, f.ownedBy, func(found []receipt.File) error {
		for _, file := range found {
			names[file.Name] = true
		}
		return nil
	})
	return shards, names, err
}

// sweepPending removes the pending receipts that a kill left beside their finished twins.
func (f *Folder) sweepPending() error {
	shards, err := receipt.NumbersIn(f.place, receipt.Pending)
	for _, shard := range shards {
		pending, pendingErr := receipt.ReadSound(f.place, receipt.Pending, shard) // its part may just have removed it
		finished, finishedErr := receipt.ReadSound(f.place, receipt.Finished, shard)
		if err := cmp.Or(pendingErr, finishedErr); err != nil {
			return err
		}
		if pending != nil && finished != nil && slices.Equal(pending.Files, finished.Files) {
			err = cmp.Or(err, removeIfThere(f.place.Join(receipt.Name(receipt.Pending, shard))))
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
		path := f.place.Join(entry.Name()).String()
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
	folder := files.Identity(f.place.String())
	doomed[folder] = true
	delete(doomed, "")
	for _, source := range sources {
		parent := files.Identity(files.Dir(followLinks(source))) // a shard may be a folder
		if doomed[files.Identity(source)] || doomed[parent] && parent != folder {
			return fmt.Errorf("%s is an input, so the dataset cannot go into %s: choose another folder", source, f.place)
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
			if err := remove(f.place.Join(entry.Name())); err != nil {
				return err
			}
		}
	}
	var names []string
	for _, shard := range shards {
		names = append(names, receipt.Name(receipt.Pending, shard), receipt.Name(receipt.Finished, shard))
	}
	if card, err := f.place.Join(cardFile).ReadFile(); files.Outage(err) != nil {
		return err
	} else if err == nil && isUnedited(string(card)) {
		names = append(names, cardFile)
	}
	for _, name := range append(names, RejectsFile, probeFile, receipt.ManifestFile) {
		if err := removeIfThere(f.place.Join(name)); err != nil {
			return err
		}
	}
	return nil
}

func removeIfThere(path files.Place) error {
	if err := path.Remove(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// checkWay fails if publishing a file of a shard would replace somebody else's.
func (s *Shard) checkWay(file receipt.File, owned []receipt.File) error {
	if slices.ContainsFunc(owned, func(earlier receipt.File) bool { return earlier.Name == file.Name }) {
		return nil
	}
	path := s.folder.place.Join(file.Name)
	if _, err := path.Stat(); errors.Is(err, fs.ErrNotExist) || files.Outage(err) != nil {
		return files.Outage(err)
	}
	if s.folder.schema.manifest.Format != store.Files {
		return checkAbsentOrSame(path, file.SHA256)
	}
	if err := checkAbsentOrSame(path.Join(receipt.Listing), file.SHA256); err != nil {
		return err
	}
	return receipt.EachListed(files.At(s.splits[file.Split].file.Name()), func(name, hash string) error {
		return checkAbsentOrSame(path.Join(name), hash)
	})
}

func checkAbsentOrSame(path files.Place, hash string) error {
	switch found, err := path.Hash(); {
	case errors.Is(err, fs.ErrNotExist) || found == hash:
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s is in the way of a shard, and Foxing has no receipt for it: move it, and run the same command again", path)
}
