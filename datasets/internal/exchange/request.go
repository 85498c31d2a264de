package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"foxing/datasets/internal/rowtype"
	"foxing/internal/parquetfile"
	"foxing/internal/pixel"
	"foxing/internal/table"
	"foxing/page"
)

// Request is one row. A column that is absent counts as null.
type Request struct {
	batch  arrow.RecordBatch
	row    int
	before int64 // the rows of earlier batches
}

func (r Request) column(name string) (arrow.Field, arrow.Array) {
	for i := range int(r.batch.NumCols()) {
		if r.batch.ColumnName(i) == name {
			return r.batch.Schema().Field(i), r.batch.Column(i)
		}
	}
	return arrow.Field{}, nil
}

// Value returns a cell as a [table.Record] holds it.
func (r Request) Value(name string) (any, error) {
	if _, column := r.column(name); column != nil {
		return table.ArrowValue(column, r.row)
	}
	return nil, nil
}

// Number returns a whole number, or for a null the one given.
func (r Request) Number(name string, otherwise int64) (int64, error) {
	value, err := r.Value(name)
	switch value := value.(type) {
	case nil:
		return otherwise, err
	case int32:
		return int64(value), nil
	case int64:
		return value, nil
	}
	return 0, fmt.Errorf("%s must be a whole number", name)
}

// Chance returns the columns seed and index. Without them, the seed is the one given and the index
// is the request's number in the stream.
func (r Request) Chance(usualSeed uint64) (seed uint64, index int64, err error) {
	signed, seedErr := r.Number("seed", int64(usualSeed))
	index, err = r.Number(rowtype.IndexColumn, r.before+int64(r.row))
	return uint64(signed), index, cmp.Or(seedErr, err)
}

// Boxes returns a list of structs that have the members x0, y0, x1 and y1.
func (r Request) Boxes(name string) (boxes []page.Box, _ error) {
	value, err := r.Value(name)
	if value == nil {
		return nil, err
	}
	wrong := fmt.Errorf("%s must be a list of structs with the whole numbers x0, y0, x1 and y1", name)
	field, _ := r.column(name)
	list, isList := field.Type.(arrow.ListLikeType)
	if !isList || list.Elem().ID() != arrow.STRUCT {
		return nil, wrong
	}
	for _, element := range value.([]any) {
		members, _ := element.([]any)
		var edges [4]int32
		for i, edge := range [...]string{"x0", "y0", "x1", "y1"} {
			at, found := list.Elem().(*arrow.StructType).FieldIdx(edge)
			if !found || at >= len(members) {
				return nil, wrong
			}
			switch number := members[at].(type) {
			case int32:
				edges[i] = number
			case int64:
				edges[i] = int32(min(max(number, -maxSide), maxSide))
			default:
				return nil, wrong
			}
		}
		boxes = append(boxes, page.Box{X0: edges[0], Y0: edges[1], X1: edges[2], Y1: edges[3]})
	}
	return boxes, nil
}

// maxSide is far more than any scan has, and keeps an image's size from overflowing.
const maxSide = 1 << 20

// Image is embedded in answers that have one. Requests give theirs in the same columns, or else as
// a dataset's stream does.
type Image struct {
	Pixels                  []byte
	Height, Width, Channels int32
}

// ImageOf shares an image's pixels.
func ImageOf(im page.Image) Image {
	return Image{im.Pix, int32(im.Height), int32(im.Width), int32(im.Channels)}
}

var errNoImage = errors.New("pixels must be bytes, with the columns height, width and channels, or a tensor of uint8")

// Image returns pixels that are valid until the request is answered, and must not be changed.
func (r Request) Image() (_ page.Image, err error) {
	defer parquetfile.ReportDamage(&err)
	var pixels []byte
	var tensor struct{ Shape [3]int64 }
	field, column := r.column(rowtype.PixelsColumn)
	switch column := column.(type) {
	case interface{ Value(int) []byte }:
		pixels = column.Value(r.row)
		for i, name := range [...]string{"height", "width", "channels"} {
			if tensor.Shape[i], err = r.Number(name, 0); err != nil {
				return page.Image{}, err
			}
		}
	case *array.FixedSizeList:
		levels, isBytes := column.ListValues().(*array.Uint8)
		shape, _ := field.Metadata.GetValue(ipc.ExtensionMetadataKeyName)
		start, end := column.ValueOffsets(r.row)
		if !isBytes || json.Unmarshal([]byte(shape), &tensor) != nil || start < 0 || start > end || end > int64(levels.Len()) {
			return page.Image{}, errNoImage
		}
		pixels = levels.Uint8Values()[start:end]
	default:
		return page.Image{}, errNoImage
	}
	switch height, width, channels := tensor.Shape[0], tensor.Shape[1], tensor.Shape[2]; {
	case column.IsNull(r.row):
		return page.Image{}, errors.New("the image is null")
	case channels != 1 && channels != 3 || min(height, width) < 1 || max(height, width) > maxSide:
		return page.Image{}, fmt.Errorf("the image's shape is %d×%d×%d; it must have rows, columns, and 1 or 3 channels", height, width, channels)
	case height*width*channels != int64(len(pixels)):
		return page.Image{}, fmt.Errorf("an image of %d×%d×%d cannot have %d bytes", height, width, channels, len(pixels))
	default:
		return page.Image{Pix: pixels, Width: int(width), Height: int(height), Channels: int(channels)}, nil
	}
}

// WithChannels returns an image in grey or in RGB, made in a buffer if it has to be converted.
func WithChannels(im page.Image, channels int, buffer *page.Image) page.Image {
	switch {
	case im.Channels == channels:
		return im
	case channels == 1:
		return pixel.Grey(im)
	}
	buffer.Reshape(im.Width, im.Height, channels)
	pixel.GreyToRGB(buffer.Pix, im.Pix)
	return *buffer
}
