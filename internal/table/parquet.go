package table

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/unicode/norm"

	"github.com/parquet-go/parquet-go"

	"foxing/internal/files"
	"foxing/internal/parquetfile"
)

func openParquet(t *Table, header Header) error {
	err := withParquet(t.Path, func(file *parquet.File) error {
		for _, name := range parquetfile.Columns(file) {
			t.Columns = append(t.Columns, tidy(name))
		}
		features, _ := file.Lookup("huggingface")
		t.Classes = classNames(features)
		return header.check(t.Columns)
	})
	t.scan = func(yield func(Row) bool) error {
		return withParquet(t.Path, func(file *parquet.File) error { return scanParquet(file, yield) })
	}
	return err
}

func withParquet(path string, read func(*parquet.File) error) (err error) {
	file, err := files.Fetch(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	opened, err := parquetfile.Open(file, info.Size())
	if err != nil {
		return err
	}
	return read(opened)
}

// classNames picks the ClassLabel features out of Hugging Face's metadata.
func classNames(metadata string) map[string][]string {
	var stored struct {
		Info struct {
			Features map[string]any `json:"features"`
		} `json:"info"`
	}
	if json.Unmarshal([]byte(metadata), &stored) != nil {
		return nil // not written by Hugging Face
	}
	classes := map[string][]string{}
	for column, feature := range stored.Info.Features {
		fields, _ := feature.(map[string]any)
		names, _ := fields["names"].([]any)
		for _, name := range names {
			classes[tidy(column)] = append(classes[tidy(column)], norm.NFC.String(fmt.Sprint(name)))
		}
	}
	return classes
}

func scanParquet(file *parquet.File, yield func(Row) bool) (err error) {
	columns := parquetfile.Columns(file)
	reader := parquet.NewReader(file)
	defer func() { err = errors.Join(err, reader.Close()) }()
	read := func(fields *map[string]any) (err error) {
		defer parquetfile.ReportDamage(&err)
		return reader.Read(fields)
	}
	for number := 1; ; number++ {
		fields := map[string]any{}
		if err := read(&fields); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
		row := Row{Place: fmt.Sprintf("row %d", number), Cells: make([]string, len(columns))}
		for i, name := range columns {
			row.Cells[i] = parquetCell(fields[name])
		}
		if !yield(row) {
			return nil
		}
	}
}

func parquetCell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []byte:
		return string(value)
	case []any, map[string]any:
		if encoded, err := json.Marshal(value); err == nil {
			return string(encoded)
		}
	}
	return fmt.Sprint(value)
}
