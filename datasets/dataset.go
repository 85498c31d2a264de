// Package datasets runs every command that makes a dataset. Numbered input units go in, workers
// turn each into rows, and the rows come out in order as shards in a folder or as an Arrow stream.
// The bytes never depend on the number of workers, on parts, or on how often a run was resumed.
//
// The sub-packages are the datasets themselves, and [store], which reads them.
package datasets

import (
	"context"
	"io"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"

	"foxing/datasets/store"
	"foxing/pipeline"
)

// Version is that of all Foxing's programs. Manifests record it.
const Version = "0.2.0"

// Dataset describes how to make rows from input units: page numbers, scanned files, table rows.
//
// Row is a struct of the columns besides index, split and the image. It is declared once and serves
// every format. A column is named by the tag `column:"name"`, or else by the field's name in snake
// case; the tag "-" leaves a field out, and the fields of an embedded struct count as the outer
// struct's own. Fields may be bool, int32, int64, int, float32, float64, string or []byte, pointers
// to these (nil is null), structs, and slices (lists). Where rows are files, a string with the tag
// `file:"xml"` becomes a file with that extension.
type Dataset[Unit, Row any] struct {
	Kind        string // such as "synthetic pages"; the title of the card
	Description string // Markdown for the card
	Noun        string // what units are called in progress lines, such as "pages"

	// Width and Height are those of every image. Leave them 0 if sizes vary, which Arrow does not allow.
	Width, Height int
	Omit          []string            // columns of Row that this run does not have
	ClassNames    map[string][]string // the names of an integer column's classes, by column
	// Carried are further columns, known only at run time. Their values are Row's one field of type
	// []any: nil, or a value of the column's type, with a string for bytes and an []any for a list or
	// a struct. A name that the dataset uses itself gets source_ before it.
	Carried []arrow.Field

	// These go into the manifest. Together with Output they must cover all that changes the rows,
	// since a folder is resumed only if they are the same. Settings may hold whatever encodes as JSON.
	Settings      map[string]any
	Inputs, Fonts []store.Input
	Tools         map[string]string
	// ShardInputs, if set, returns a digest of the inputs of the units from first up to end, for
	// inputs that are too large for every part to hash them all. A shard is made again if it changes.
	// Several goroutines may call it at once.
	ShardInputs func(ctx context.Context, first, end int64) (string, error)
	// Sources are the files and folders that the run reads. They are never deleted, and a folder's
	// list of rejects does not tell where they were kept.
	Sources []string

	// Units are numbered from Start on. They are read on one goroutine, ahead of the workers, so a
	// unit must not share memory with the next. An error ends the run; to set a unit aside
	// instead, yield it with its fault and let the Maker reject it.
	Units iter.Seq2[Unit, error]
	Start int64
	Count int64 // the number of units, or 0 if it is unknown

	ShardSize int64 // units per shard unless Output says otherwise; the default is 10,000
	// Batch is how many units a worker takes at a time. The default, 1, suits units that take
	// several milliseconds or more; faster ones want [RowsPerBatch].
	Batch int

	// NewMaker is called once by each worker. A Maker that is an io.Closer is closed after the run.
	NewMaker func() (Maker[Unit, Row], error)
}

// Maker turns units into rows. One goroutine uses it, so it may keep buffers and caches, but what it
// makes must depend on the unit and its number alone. The first units may be made twice, to check
// that a folder was begun by a program that draws them alike. An error ends the run.
type Maker[Unit, Row any] interface {
	Make(ctx context.Context, number int64, unit Unit, out *Rows[Row]) error
}

// MakerFunc is a function that serves as a [Maker].
type MakerFunc[Unit, Row any] func(ctx context.Context, number int64, unit Unit, out *Rows[Row]) error

// Make calls f.
func (f MakerFunc[Unit, Row]) Make(ctx context.Context, number int64, unit Unit, out *Rows[Row]) error {
	return f(ctx, number, unit, out)
}

// Output says where a dataset goes and how it is cut up. Exactly one of Folder and Stream is set.
type Output struct {
	Folder    string
	Stream    io.Writer    // receives an Arrow IPC stream
	Format    store.Format // of the shards in Folder; the default is Parquet
	SmallPNG  bool         // compress images harder, which takes longer
	Overwrite bool         // delete the dataset that Foxing wrote in Folder, instead of resuming or refusing

	Channels  int    // 1 or 3 (the default); images are converted as needed
	Seed      uint64 // recorded in the manifest; the Maker is what uses it
	Workers   int    // the default is every CPU that the process may use
	ShardSize int64
	Part      pipeline.Part

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the units that were set aside; nil for none
}

// Summary tells what a run made, together with the finished shards that it kept.
type Summary struct {
	Units      int64
	Rows       map[string]int64 // by split
	Rejects    int64
	Tallies    map[string]int64 // see [Rows.Tally]
	KeptShards int
	// ReaderLeft reports that the stream's reader closed the pipe, which is a normal end.
	ReaderLeft bool
}
