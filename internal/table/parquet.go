package table

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/unicode/norm"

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
	file, err := fetch(path)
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
		err := read(&fields)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
		row := Row{Place: fmt.Sprintf("row %d", number), Cells: make([]string, len(columns))}
		for i, name := range columns {
			cell, nested := parquetCell(fields[name])
			row.Cells[i] = cell
			if nested {
				row.nested = append(row.nested, i)
			}
		}
		if !yield(row) {
			return nil
		}
	}
}

func parquetCell(value any) (cell string, nested bool) {
	switch value := value.(type) {
	case nil:
		return "", false
	case []byte:
		return string(value), false
	case []any, map[string]any:
		encoded, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // a NaN in it leaves the cell empty
		return string(encoded), true
	}
	return fmt.Sprint(value), false
}
