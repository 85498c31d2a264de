// Package embeddings keeps the embeddings of a dataset's images as Parquet, finds the nearest to a
// query by exact cosine, and maps them. It knows nothing of networks.
package embeddings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"

	"foxing/internal/files"
	"foxing/internal/whereabouts"
	"foxing/page"
)

// formatVersion numbers the layout of an index folder.
const formatVersion = 1

const (
	// FileRows is the rows of each file but the last. An interrupted run loses at most one file's work.
	FileRows = 1 << 14
	// groupRows is the rows whose places are read together to describe one hit.
	groupRows = 1 << 10
	// Notebooks take every visible file for data, so this one is hidden.
	descriptionName = ".foxing/index.json"
)

// Description says what an index was made from.
type Description struct {
	FormatVersion int    `json:"format_version"`
	Checkpoint    string `json:"checkpoint"` // see [Index.CheckpointPlaces]
	Model         string `json:"model"`      // a hash of the encoder
	Dataset       string `json:"dataset"`    // see [Index.DatasetPlaces]
	Contents      string `json:"contents"`   // a hash of the dataset's manifest and row groups
	Rows          int64  `json:"rows"`
	Width         int    `json:"width"`      // of an embedding
	ImageSide     int    `json:"image_side"` // crops that start less than this apart overlap
}

// Place says where an embedded image came from. Only crops of scans have a source.
type Place struct {
	Index   int64    `parquet:"index"`
	Source  string   `parquet:"source"`
	Page    int32    `parquet:"page"`
	Offset  int32    `parquet:"offset"`
	Regions []Region `parquet:"regions,list"`
}

// Region is a [page.Box] under its columns' names.
type Region struct {
	X0 int32 `parquet:"x0"`
	Y0 int32 `parquet:"y0"`
	X1 int32 `parquet:"x1"`
	Y1 int32 `parquet:"y1"`
}

// Entry is one row of an index.
type Entry struct {
	Place
	Embedding []float32 `parquet:"embedding,list"`
}

// Index is a folder of embeddings, in the order of their dataset's rows.
type Index struct {
	Description
	folder string
}

// Create starts an index, or goes on with the one in the folder if it is of the same model and dataset.
func Create(folder string, description Description) (*Index, error) {
	description.FormatVersion = formatVersion
	x, err := describe(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if entries, _ := os.ReadDir(folder); len(entries) > 0 {
			return nil, fmt.Errorf("%s holds other files; choose an empty folder for the index", folder)
		}
	case err != nil:
		return nil, err
	case x.Model != description.Model:
		return nil, fmt.Errorf("%s holds an index made by another model (%s); embeddings of two models cannot be compared", folder, x.Checkpoint)
	case x.Contents != description.Contents:
		return nil, fmt.Errorf("%s holds the index of another dataset (%s)", folder, x.Dataset)
	}
	path := filepath.Join(folder, descriptionName)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	x = &Index{description, folder}
	x.Checkpoint, x.Dataset = whereabouts.Record(folder, x.Checkpoint, x.Model), whereabouts.Record(folder, x.Dataset, x.Contents)
	return x, files.ReplaceJSON(path, x.Description)
}

// Open returns a finished index.
func Open(folder string) (*Index, error) {
	x, err := describe(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not an index; `trainer embed` makes one", folder)
	} else if err != nil {
		return nil, err
	}
	if done := x.Done(); done < x.Rows {
		return nil, fmt.Errorf("%s is missing; run the same `trainer embed` again to finish the index", x.file(done/FileRows))
	}
	return x, nil
}

func describe(folder string) (*Index, error) {
	x := &Index{folder: folder}
	path := filepath.Join(folder, descriptionName)
	if err := files.ReadJSON(path, &x.Description); err != nil {
		return nil, err
	}
	if x.FormatVersion != formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this trainer reads %d: update Foxing", path, x.FormatVersion, formatVersion)
	}
	if x.Rows < 1 || x.Width < 1 {
		return nil, fmt.Errorf("%s is damaged: it gives %d rows of %d values", path, x.Rows, x.Width)
	}
	return x, nil
}

func (x *Index) file(number int64) string {
	return filepath.Join(x.folder, fmt.Sprintf("embeddings-%05d.parquet", number))
}

func (x *Index) files() int64 { return (x.Rows + FileRows - 1) / FileRows }

// Done returns the number of rows before the first file that is missing.
func (x *Index) Done() int64 {
	for number := range x.files() {
		if _, err := os.Stat(x.file(number)); err != nil {
			return number * FileRows
		}
	}
	return x.Rows
}

// Write stores the entries of one file, which start at the given row.
func (x *Index) Write(first int64, entries []Entry) error {
	return files.Replace(x.file(first/FileRows), func(w io.Writer) error {
		// Left uncompressed, the vectors can be searched where they lie.
		return parquet.Write(w, entries, parquet.MaxRowsPerRowGroup(groupRows), parquet.PageBufferSize(1<<22))
	})
}

func boxes(regions []Region) []page.Box {
	var merged []page.Box
	for _, region := range regions {
		merged = page.Merge(merged, page.Box(region))
	}
	return merged
}
