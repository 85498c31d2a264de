package shard

import (
	"fmt"
	"image/color"
	"reflect"
	"regexp"
	"slices"
	"unsafe"

	"foxing/datasets/internal/rowtype"
	"foxing/datasets/store"
	"foxing/internal/png"
	"foxing/page"
)

var (
	indexField = &rowtype.Field{Name: rowtype.IndexColumn, Kind: rowtype.Int64}
	splitField = &rowtype.Field{Name: rowtype.SplitColumn, Kind: rowtype.String}
	imageField = &rowtype.Field{Name: rowtype.ImageColumn, Kind: rowtype.Struct, Children: []*rowtype.Field{
		{Name: "bytes", Kind: rowtype.Bytes},
		{Name: "path", Kind: rowtype.String, Pointer: true},
	}}
)

// Batch is a few rows on their way to a file. Its buffers are reused after Reset.
type Batch struct {
	index, split *vector
	image        *vector // its bytes are bare pixels for Arrow, and otherwise a PNG
	json         *vector // the labels once more, where rows are files
	labels       []*vector
	columns      []*vector // as Parquet has them: index, image, labels
}

// NewBatch returns an empty batch.
func (s *Schema) NewBatch() *Batch {
	b := &Batch{index: newVector(indexField), split: newVector(splitField), image: newVector(imageField)}
	b.json = newVector(&rowtype.Field{Kind: rowtype.Bytes})
	for _, label := range s.labels {
		b.labels = append(b.labels, newVector(label))
	}
	b.columns = append([]*vector{b.index, b.image}, b.labels...)
	return b
}

// Len returns the number of rows.
func (b *Batch) Len() int { return b.index.length }

// ImageBytes returns the memory that the rows' images take.
func (b *Batch) ImageBytes() int { return len(b.imageBytes().data) }

// Reset empties the batch.
func (b *Batch) Reset() {
	b.split.reset()
	b.json.reset()
	for _, column := range b.columns {
		column.reset()
	}
}

// Splits calls each for every run of rows that are in one split.
func (b *Batch) Splits(each func(split string, first, end int) error) error {
	for first, end := 0, 1; first < b.Len(); end++ {
		if end < b.Len() && string(b.split.value(end)) == string(b.split.value(first)) {
			continue
		}
		if err := each(string(b.split.value(first)), first, end); err != nil {
			return err
		}
		first = end
	}
	return nil
}

func (b *Batch) imageBytes() *vector { return b.image.parts[0] }

// Encoder adds rows to batches. It keeps buffers, so each goroutine needs its own.
type Encoder[Row any] struct {
	*Schema
	png    png.Encoder
	grey   page.Image
	splits []string // those whose names have been checked
}

// NewEncoder returns an encoder for a schema that was made from the same Row.
func NewEncoder[Row any](schema *Schema) *Encoder[Row] {
	if schema.rowType != reflect.TypeFor[Row]() {
		panic(fmt.Sprintf("shard: the schema is that of %s, not of %s", schema.rowType, reflect.TypeFor[Row]()))
	}
	return &Encoder[Row]{Schema: schema, png: png.Encoder{Small: schema.manifest.SmallPNG}}
}

// splitName is what Hugging Face allows, and is safe in a file's name.
var splitName = regexp.MustCompile(`^\w+$`)

// Add copies one row into the batch. The image may be grey or RGB, whatever the dataset's channels.
func (e *Encoder[Row]) Add(b *Batch, index int64, split string, im page.Image, row *Row) error {
	m := e.manifest
	if m.Width != 0 && (im.Width != m.Width || im.Height != m.Height) {
		return fmt.Errorf("row %d is %d×%d pixels in a dataset of %d×%d", index, im.Width, im.Height, m.Width, m.Height)
	}
	if !slices.Contains(e.splits, split) {
		if !splitName.MatchString(split) {
			return fmt.Errorf("%q cannot name a split: use letters, digits and underscores", split)
		}
		e.splits = append(e.splits, split)
	}
	b.index.addInt64(index)
	b.split.data = append(b.split.data, split...)
	b.split.endValue()
	encoded := b.imageBytes()
	encoded.data = e.appendImage(encoded.data, im)
	encoded.endValue()
	var noPath *string
	b.image.parts[1].gather(unsafe.Pointer(&noPath), 1, 0)
	own := len(b.labels) - e.carried
	for _, label := range b.labels[:own] {
		label.gather(unsafe.Add(unsafe.Pointer(row), label.Offset), 1, 0)
	}
	for i, label := range b.labels[own:] {
		label.add((*(*[]any)(unsafe.Add(unsafe.Pointer(row), e.values)))[i])
	}
	if isLoose(m.Format) {
		b.encodeJSON()
	}
	return nil
}

func (e *Encoder[Row]) appendImage(dst []byte, im page.Image) []byte {
	if im.Channels > e.manifest.Channels {
		toGrey(&e.grey, im)
		im = e.grey
	}
	// Grey stays grey: a stream's writer converts it, and readers of PNGs go by the features' mode.
	if e.manifest.Format == store.Arrow {
		if cap(dst)-len(dst) < len(im.Pix) { // append would grow by quarters, and copy five times as much
			dst = append(make([]byte, 0, len(dst)+max(len(dst), len(im.Pix))), dst...)
		}
		return append(dst, im.Pix...)
	}
	return e.png.Encode(dst, im)
}

// toGrey keeps the luma, as Pillow's mode L does.
func toGrey(dst *page.Image, src page.Image) {
	dst.Reshape(src.Width, src.Height, 1)
	for i := range dst.Pix {
		dst.Pix[i], _, _ = color.RGBToYCbCr(src.Pix[3*i], src.Pix[3*i+1], src.Pix[3*i+2])
	}
}
