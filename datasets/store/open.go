package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"foxing/datasets/internal/receipt"
	"foxing/internal/files"
	"foxing/internal/parquetfile"
	"foxing/internal/splitname"
)

// keptFooterGroups bounds the footers that stay parsed, at some 20 KB a row group. Reading from
// the other files parses their footers again.
const keptFooterGroups = 2000

// Dataset is Parquet files to read: a folder that Foxing wrote, or any other folder or file.
// It holds no file open, and is safe for concurrent use.
type Dataset struct {
	Manifest *Manifest // nil unless Foxing wrote the folder
	// Unfinished reports that shards are missing, because a run broke off or parts are still to come.
	Unfinished bool

	path    string
	groups  map[string][]Group
	columns []string
	kept    int
}

// Group is one row group, the unit of reading.
type Group struct {
	Path   string
	Number int // within the file
	Rows   int

	file *parquet.File // nil if the footer was not kept
}

// ErrNotParquet is [Open]'s answer to a folder of other shards, which [ReadStream] or [ReadLoose] reads.
var ErrNotParquet = errors.New("only Parquet can be read here")

// Open lists the row groups at path. In a foreign folder, the names of files or of their folders
// give the split, and where they name none it is train.
func Open(path string) (*Dataset, error) {
	info, err := files.At(path).Stat()
	if err != nil {
		return nil, err
	}
	d := &Dataset{path: path, groups: map[string][]Group{}}
	if !info.IsDir() {
		err = d.addAll(splitPath{path, cmp.Or(splitname.Of(filepath.Base(path)), Train)})
	} else if d.Manifest, err = ReadManifest(path); err == nil {
		err = d.addReceipts(path)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = d.addForeign(path)
	}
	if err != nil {
		return nil, err
	}
	if len(d.groups) == 0 {
		return nil, fmt.Errorf("%s holds no Parquet rows", path)
	}
	return d, nil
}

// Whole fails if the dataset is unfinished.
func (d *Dataset) Whole() error {
	if d.Unfinished {
		return fmt.Errorf("%s is unfinished: shards are missing until the command that makes it has run to its end, in all its parts", d.path)
	}
	return nil
}

// Splits returns the names of the splits that have rows, sorted.
func (d *Dataset) Splits() []string { return slices.Sorted(maps.Keys(d.groups)) }

// Groups returns the row groups of a split in order. The caller may keep and shuffle them.
func (d *Dataset) Groups(split string) []Group { return slices.Clone(d.groups[split]) }

// Rows returns the number of rows in a split.
func (d *Dataset) Rows(split string) (rows int64) {
	for _, group := range d.groups[split] {
		rows += int64(group.Rows)
	}
	return rows
}

// Has reports whether the dataset has a column.
func (d *Dataset) Has(column string) bool { return slices.Contains(d.columns, column) }

func (d *Dataset) addReceipts(folder string) error {
	if d.Manifest.Format != Parquet {
		return fmt.Errorf("%s is in the format %s, and %w", folder, d.Manifest.Format, ErrNotParquet)
	}
	shards, found, err := listFiles(files.At(folder))
	if err != nil {
		return err
	}
	first, end := d.Manifest.Shards()
	d.Unfinished = int64(shards) != end-first
	return d.addAll(found...)
}

// ListShards returns the manifest of a folder that Foxing wrote, in any format, and the paths of its
// finished shards by split.
func ListShards(folder string) (*Manifest, map[string][]string, error) {
	manifest, err := ReadManifest(folder)
	if err != nil {
		return nil, nil, err
	}
	_, found, err := listFiles(files.At(folder))
	paths := map[string][]string{}
	for _, file := range found {
		paths[file.split] = append(paths[file.split], file.path)
	}
	return manifest, paths, err
}

// listFiles returns the number of a folder's receipts, and the files that they name.
func listFiles(folder files.Place) (shards int, found []splitPath, _ error) {
	numbers, err := receipt.Numbers(folder)
	if err != nil {
		return 0, nil, err
	}
	err = receipt.ReadEach(numbers, func(shard int64) (*receipt.Receipt, error) { return receipt.Read(folder, shard) }, func(r *receipt.Receipt) error {
		for _, file := range r.Files {
			found = append(found, splitPath{folder.Join(file.Name).String(), file.Split})
		}
		return nil
	})
	return len(numbers), found, err
}

// splitPath is a file and the split of its rows.
type splitPath struct{ path, split string }

func (d *Dataset) addForeign(folder string) error {
	found, err := findParquet(folder, "")
	if err != nil {
		return err
	}
	return d.addAll(found...)
}

func findParquet(root, within string) (found []splitPath, _ error) {
	entries, err := files.At(root).Join(within).ReadDir()
	for _, entry := range entries {
		switch name := filepath.Join(within, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			inside, err := findParquet(root, name)
			if err != nil {
				return nil, err
			}
			found = append(found, inside...)
		case strings.EqualFold(filepath.Ext(name), ".parquet"):
			found = append(found, splitPath{files.Join(root, name), cmp.Or(splitname.Of(name), Train)})
		}
	}
	return found, err
}

func (d *Dataset) addAll(found ...splitPath) error {
	type footer struct {
		splitPath
		file *parquet.File
	}
	read := func(at splitPath) (footer, error) {
		file, err := openFooter(at.path)
		return footer{at, file}, err
	}
	return receipt.ReadEach(found, read, func(f footer) error {
		d.add(f.path, f.split, f.file)
		return nil
	})
}

func (d *Dataset) add(path, split string, file *parquet.File) {
	if d.columns == nil {
		d.columns = parquetfile.Columns(file)
	}
	groups := file.RowGroups()
	if d.kept += len(groups); d.kept > keptFooterGroups && len(d.groups) > 0 {
		file = nil
	}
	for i, group := range groups {
		if group.NumRows() > 0 {
			d.groups[split] = append(d.groups[split], Group{Path: path, Number: i, Rows: int(group.NumRows()), file: file})
		}
	}
}

// bucketRead fetches the images of a row group in one request.
const bucketRead = 16 << 20

func openFooter(path string) (*parquet.File, error) {
	place := files.At(path)
	info, err := place.Stat()
	if err != nil {
		return nil, err
	}
	var options []parquet.FileOption
	if !place.OnDisk() {
		options = append(options, parquet.ReadBufferSize(bucketRead))
	}
	// A dataset may have more shards than a process may have files open.
	file, err := parquetfile.Open(place, info.Size(), options...)
	if err != nil {
		return nil, cmp.Or(files.Outage(err), fmt.Errorf("%s is %w", path, err))
	}
	return file, nil
}
