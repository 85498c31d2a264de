package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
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
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	d := &Dataset{groups: map[string][]Group{}}
	if !info.IsDir() {
		err = d.add(path, guessSplit(filepath.Base(path)))
	} else if d.Manifest, err = readManifest(path); err == nil {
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
		return fmt.Errorf("%s was made with --format %s, and %w", folder, d.Manifest.Format, ErrNotParquet)
	}
	shards, err := receiptNumbers(folder)
	if err != nil {
		return err
	}
	first, end := d.Manifest.Shards()
	d.Unfinished = int64(len(shards)) != end-first
	for _, shard := range shards {
		receipt, err := readReceipt(folder, shard)
		if err != nil {
			return err
		}
		for _, file := range receipt.Files {
			if err := d.add(filepath.Join(folder, file.Name), file.Split); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Dataset) addForeign(folder string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".parquet"):
			return d.add(filepath.Join(folder, name), guessSplit(name))
		}
		return nil
	})
}

// splitWord follows Hugging Face's rule: a keyword between separators, as in data/dev-00000.parquet.
var splitWord = regexp.MustCompile(`(?:^|[-._/ 0-9])(train|training|validation|valid|val|dev|test|testing|eval|evaluation)(_(?:mis)?matched)?[-._/ 0-9]`)

func guessSplit(name string) string {
	match := splitWord.FindStringSubmatch(strings.ToLower(name))
	switch {
	case match == nil || strings.HasPrefix(match[1], Train):
		return Train
	case strings.HasPrefix(match[1], "val") || match[1] == "dev":
		return Validation + match[2]
	}
	return Test + match[2]
}

func (d *Dataset) add(path, split string) error {
	file, err := openFooter(path)
	if err != nil {
		return err
	}
	if d.columns == nil {
		for _, column := range file.Root().Columns() {
			d.columns = append(d.columns, column.Name())
		}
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
	return nil
}

func openFooter(path string) (*parquet.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(reopened(path), info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole Parquet file: %w", path, err)
	}
	return file, nil
}

// reopened opens its file for each read, since a dataset may have more shards than a process may
// have files open.
type reopened string

func (path reopened) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}
