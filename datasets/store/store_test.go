package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/shard"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/page"
)

// The parquet tags are for parquet-go, which serves as an independent reader.
type labels struct {
	OCRText  string   `parquet:"ocr_text"`
	Label    *int64   `parquet:"label"`
	Answer   *string  `parquet:"answer"`
	Score    float32  `parquet:"score"`
	Flag     bool     `parquet:"flag"`
	TokenIDs []int32  `parquet:"token_ids,list"`
	Groups   []nested `parquet:"groups,list"`
}

type nested struct {
	Name    string    `parquet:"name"`
	Maybe   *bool     `parquet:"maybe"`
	Numbers []float64 `parquet:"numbers,list"`
}

// list draws nil for an empty list, as the readers give it.
func list[T any](t *rapid.T, element *rapid.Generator[T]) []T {
	return append([]T(nil), rapid.SliceOfN(element, 0, 3).Draw(t, "list")...)
}

var anyLabels = rapid.Custom(func(t *rapid.T) labels {
	return labels{
		OCRText: rapid.String().Draw(t, "text"), Label: rapid.Ptr(rapid.Int64Range(0, 2), true).Draw(t, "label"),
		Answer: rapid.Ptr(rapid.String(), true).Draw(t, "answer"), Score: rapid.Float32().Draw(t, "score"),
		Flag: rapid.Bool().Draw(t, "flag"), TokenIDs: list(t, rapid.Int32()),
		Groups: list(t, rapid.Custom(func(t *rapid.T) nested {
			return nested{rapid.String().Draw(t, "name"), rapid.Ptr(rapid.Bool(), true).Draw(t, "maybe"), list(t, rapid.Float64())}
		})),
	}
})

func manifest(format store.Format, rows int) *store.Manifest {
	return &store.Manifest{
		FormatVersion: store.FormatVersion, Kind: "tests", Format: format,
		Width: 16, Height: 8, Channels: 3, ShardSize: 1 << 20, Count: int64(rows),
	}
}

func picture(index int) page.Image {
	im := page.NewImage(16, 8, 1)
	im.Fill(uint8(index))
	return im
}

// encode hands the rows to write in batches of the given size.
func encode(t testenv.T, schema *shard.Schema, rows []labels, size int, write func(*shard.Batch) error) {
	encoder, batch := shard.NewEncoder[labels](schema), schema.NewBatch()
	for i := range rows {
		testenv.Check(t, encoder.Add(batch, int64(i), store.Train, picture(i), &rows[i]))
		if batch.Len() == size || i == len(rows)-1 {
			testenv.Check(t, write(batch))
			batch.Reset()
		}
	}
}

func writeFolder(t testenv.T, path string, rows []labels, batchSize int) []byte {
	schema, err := shard.NewSchema[labels](manifest(store.Parquet, len(rows)))
	testenv.Check(t, err)
	folder, err := shard.Create(path, schema, true)
	testenv.Check(t, err)
	open := folder.NewShard(0)
	defer open.Release()
	encode(t, schema, rows, batchSize, open.Write)
	testenv.Check(t, open.Commit(&receipt.Receipt{}))
	data, err := os.ReadFile(filepath.Join(path, "train-00000.parquet"))
	testenv.Check(t, err)
	return data
}

func writeStream(t testenv.T, rows []labels, batchSize int) []byte {
	schema, err := shard.NewSchema[labels](manifest(store.Arrow, len(rows)))
	testenv.Check(t, err)
	var data bytes.Buffer
	writer, err := shard.NewStreamWriter(&data, schema)
	testenv.Check(t, err)
	encode(t, schema, rows, batchSize, writer.Write)
	testenv.Check(t, writer.Close())
	return data.Bytes()
}

func TestParquetGivesBackItsRows(t *testing.T) {
	path := t.TempDir()
	testenv.Property(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(anyLabels, 1, 20).Draw(t, "rows")
		data := writeFolder(t, path, rows, rapid.IntRange(1, 9).Draw(t, "batch"))

		dataset, err := store.Open(path)
		testenv.Check(t, err)
		ours, err := store.Read[struct {
			Index int
			Image store.Image
			labels
		}](dataset.Groups(store.Train)[0])
		testenv.Check(t, err)
		theirs, err := parquet.Read[labels](bytes.NewReader(data), int64(len(data)))
		testenv.Check(t, err)
		for i, want := range rows {
			var im page.Image
			testenv.Check(t, ours[i].Image.Decode(&im))
			if ours[i].Index != i || !reflect.DeepEqual(ours[i].labels, want) || !reflect.DeepEqual(im, picture(i)) {
				t.Fatalf("row %d is %+v, not %+v", i, ours[i], want)
			}
			if !reflect.DeepEqual(withNilLists(theirs[i]), want) {
				t.Fatalf("parquet-go reads row %d as %+v, not %+v", i, theirs[i], want)
			}
		}
	})
}

func withNilLists(row labels) labels {
	row.TokenIDs, row.Groups = append([]int32(nil), row.TokenIDs...), append([]nested(nil), row.Groups...)
	for i, group := range row.Groups {
		row.Groups[i].Numbers = append([]float64(nil), group.Numbers...)
	}
	return row
}

func TestRowGroupsIgnoreBatches(t *testing.T) {
	path, rows := t.TempDir(), rapid.SliceOfN(anyLabels, 250, 250).Example(1)
	if !bytes.Equal(writeFolder(t, path, rows, 1), writeFolder(t, path, rows, 170)) {
		t.Error("the size of the batches changed the file")
	}
	dataset, err := store.Open(path)
	testenv.Check(t, err)
	var sizes []int
	var got []labels
	for _, group := range dataset.Groups(store.Train) {
		part, err := store.Read[labels](group)
		testenv.Check(t, err)
		sizes, got = append(sizes, group.Rows), append(got, part...)
	}
	if fmt.Sprint(sizes) != "[100 100 50]" || !reflect.DeepEqual(got, rows) {
		t.Errorf("groups of %v rows, or other rows than were written", sizes)
	}
}

func TestStreamGivesBackItsRows(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(anyLabels, 0, 20).Draw(t, "rows")
		stream, err := store.ReadStream(bytes.NewReader(writeStream(t, rows, rapid.IntRange(1, 9).Draw(t, "batch"))))
		testenv.Check(t, err)
		for i, want := range rows {
			row, err := stream.Next()
			testenv.Check(t, err)
			var got labels
			testenv.Check(t, stream.Scan(&got))
			if row.Index != int64(i) || row.Split != store.Train || !reflect.DeepEqual(withNilLists(got), want) ||
				!bytes.Equal(row.Image.Pix, bytes.Repeat([]byte{uint8(i)}, 16*8*3)) {
				t.Fatalf("row %d is %+v, %+v; want %+v", i, row, got, want)
			}
		}
		if _, err := stream.Next(); !errors.Is(err, io.EOF) {
			t.Fatalf("the stream ended with %v", err)
		}
	})
}

func TestAStreamCutAnywhereIsTruncated(t *testing.T) {
	data := writeStream(t, make([]labels, 3), 2)
	for size := range data {
		stream, err := store.ReadStream(bytes.NewReader(data[:size]))
		for err == nil {
			_, err = stream.Next()
		}
		if !errors.Is(err, store.ErrTruncated) {
			t.Fatalf("cut at %d of %d: %v", size, len(data), err)
		}
	}
	if _, err := store.ReadStream(strings.NewReader("some text\n")); err == nil || !strings.Contains(err.Error(), "not an Arrow") {
		t.Errorf("text gave: %v", err)
	}
}

func TestStringsAreAlwaysUTF8(t *testing.T) {
	stream, err := store.ReadStream(bytes.NewReader(writeStream(t, []labels{{OCRText: "caf\xe9.tif"}}, 1)))
	testenv.Check(t, err)
	_, err = stream.Next()
	testenv.Check(t, err)
	var got labels
	if testenv.Check(t, stream.Scan(&got)); got.OCRText != "caf\uFFFD.tif" {
		t.Errorf("got %q", got.OCRText)
	}
}

func TestForeignFilesAreRead(t *testing.T) {
	type foreign struct {
		Image  []byte  `parquet:"image"`
		Label  int32   `parquet:"label,dict"`
		Tokens []int64 `parquet:"tokens"` // a list of the old kind
		Text   string  `parquet:"text,zstd"`
	}
	folder := t.TempDir()
	testenv.Check(t, os.Mkdir(filepath.Join(folder, "test"), 0o777))
	for _, name := range []string{"pages.parquet", "dev-0.parquet", "test/0000.parquet", ".hidden.parquet"} {
		testenv.Check(t, parquet.WriteFile(filepath.Join(folder, name), []foreign{{[]byte("GIF"), 0, []int64{4, 5}, "a"}, {Label: 2}}))
	}
	dataset, err := store.Open(folder)
	testenv.Check(t, err)
	if got := fmt.Sprint(dataset.Manifest, dataset.Splits(), dataset.Rows(store.Train), dataset.Has("text")); got != "<nil> [test train validation] 2 true" {
		t.Error(got)
	}
	group := dataset.Groups(store.Test)[0]
	rows, err := store.Read[struct {
		Image  store.Image
		Label  int64
		Tokens []int32
		Absent *string
	}](group)
	if got := fmt.Sprint(rows, err); got != "[{{[71 73 70] } 0 [4 5] <nil>} {{[] } 2 [] <nil>}] <nil>" {
		t.Error(got)
	}
	if _, err := store.Read[struct{ Text int64 }](group); err == nil || !strings.Contains(err.Error(), "0000.parquet, row group 0: column text") {
		t.Errorf("a column of another type gave: %v", err)
	}
}

func TestAnotherFormatVersionIsRefused(t *testing.T) {
	path := t.TempDir()
	writeFolder(t, path, make([]labels, 1), 1)
	testenv.Check(t, os.WriteFile(filepath.Join(path, ".foxing/manifest.json"), []byte(`{"format_version": 2}`), 0o666))
	if _, err := store.Open(path); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("got %v", err)
	}
}

// damaged seeds a fuzz target with copies of data that each have one byte changed.
func damaged(f *testing.F, data []byte) {
	for i := 0; i < len(data); i += 29 {
		changed := bytes.Clone(data)
		changed[i] ^= byte(1 + i%127)
		f.Add(changed)
	}
}

// The fuzz targets pass if damage gives rows or an error, and never a panic.
func FuzzReadStream(f *testing.F) {
	whole := writeStream(f, rapid.SliceOfN(anyLabels, 3, 3).Example(2), 3)
	damaged(f, whole)
	f.Fuzz(func(_ *testing.T, data []byte) {
		stream, err := store.ReadStream(bytes.NewReader(data))
		for err == nil {
			if _, err = stream.Next(); err == nil {
				err = stream.Scan(new(labels))
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	folder := f.TempDir()
	damaged(f, writeFolder(f, folder, rapid.SliceOfN(anyLabels, 3, 3).Example(2), 3))
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(folder, "damaged.parquet")
		testenv.Check(t, os.WriteFile(path, data, 0o666))
		if dataset, err := store.Open(path); err == nil {
			for _, group := range dataset.Groups(store.Train) {
				_, _ = store.Read[labels](group)
			}
		}
	})
}
