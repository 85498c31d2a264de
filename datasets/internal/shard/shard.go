package shard

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/store"
)

// Shard is the files of one range of input units, one file for each split that has rows.
type Shard struct {
	folder *Folder
	number int64
	splits map[string]*splitFile
}

type splitFile struct {
	*draft
	name   string
	rows   int64
	writer interface {
		writeRows(b *Batch, first, end int) error
		finish() error
	}
}

// NewShard starts a shard, which must be released. Nothing of it is visible before Commit.
func (f *Folder) NewShard(number int64) *Shard {
	return &Shard{folder: f, number: number, splits: map[string]*splitFile{}}
}

// Write adds each row of the batch to the file of its split.
func (s *Shard) Write(b *Batch) error {
	return b.Splits(func(split string, first, end int) error {
		if s.splits[split] == nil {
			if err := s.open(split); err != nil {
				return err
			}
		}
		file := s.splits[split]
		file.rows += int64(end - first)
		return file.writer.writeRows(b, first, end)
	})
}

func (s *Shard) open(split string) error {
	schema := s.folder.schema
	name := fmt.Sprintf("%s-%05d%s", split, s.number, schema.manifest.Format.Extension())
	path := name
	if schema.manifest.Format == store.Files {
		path = filepath.Join(name, receipt.Listing)
	}
	d, err := newDraft(s.folder.place, path)
	if err != nil {
		return err
	}
	file := &splitFile{draft: d, name: name}
	s.splits[split] = file
	switch schema.manifest.Format {
	case store.Arrow:
		file.writer, err = NewStreamWriter(d, schema)
	case store.WebDataset:
		file.writer = newTarWriter(d)
	case store.Files:
		file.writer, err = newFilesWriter(d)
	default:
		file.writer, err = newParquetWriter(d, schema)
	}
	return err
}

// Commit gives the files their names, and then writes the receipt, after adding them to it.
func (s *Shard) Commit(r *receipt.Receipt) error {
	r.Shard, r.Manifest, r.Files = s.number, s.folder.fingerprint, nil
	for _, split := range slices.Sorted(maps.Keys(s.splits)) {
		file := s.splits[split]
		if err := file.writer.finish(); err != nil {
			return err
		}
		if err := file.sync(); err != nil {
			return err
		}
		size := file.size
		if loose, ok := file.writer.(*filesWriter); ok {
			size = loose.bytes
		}
		r.Files = append(r.Files, receipt.File{
			Name: file.name, Split: split, Rows: file.rows,
			Bytes: size, SHA256: fmt.Sprintf("%x", file.hash.Sum(nil)),
		})
	}
	return s.publish(r)
}

func (s *Shard) publish(r *receipt.Receipt) error {
	f := s.folder
	if err := f.stillOurs(); err != nil {
		return err
	}
	owned, err := f.ownedBy(s.number)
	if err != nil {
		return err
	}
	for _, file := range r.Files {
		if err := s.checkWay(file, owned); err != nil {
			return err
		}
	}
	if err := s.removeStale(r, owned); err != nil {
		return err
	}
	if err := writeJSON(f.place, receipt.Name(receipt.Pending, s.number), r); err != nil {
		return err
	}
	for _, file := range s.splits {
		if err := file.publish(); err != nil {
			return err
		}
	}
	if err := writeJSON(f.place, receipt.Name(receipt.Finished, s.number), r); err != nil {
		return err
	}
	return removeIfThere(f.place.Join(receipt.Name(receipt.Pending, s.number)))
}

// removeStale deletes what an earlier run made of other inputs, which may have had more splits or rows.
func (s *Shard) removeStale(r *receipt.Receipt, owned []receipt.File) error {
	remove := removeIfThere
	if s.folder.schema.manifest.Format == store.Files {
		remove = removeListed
	}
	for _, file := range owned {
		if slices.Contains(r.Files, file) {
			continue
		}
		if err := remove(s.folder.place.Join(file.Name)); err != nil {
			return err
		}
	}
	return nil
}

// Release closes the shard's files, and removes them unless they were committed.
func (s *Shard) Release() {
	for _, file := range s.splits {
		file.release()
	}
}
