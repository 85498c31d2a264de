package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// maxWorkbook bounds a workbook, packed and unpacked, since it is held in memory.
const maxWorkbook = 512 << 20

// openWorkbook finds the one visible sheet that has the caller's columns.
func openWorkbook(t *Table, header Header) error {
	var data []byte
	err := readBytes(t.Path, func(file io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(file, maxWorkbook))
		return err
	})
	switch {
	case err != nil:
		return err
	case len(data) == maxWorkbook:
		return fmt.Errorf("the workbook is larger than %d MB; save it as .csv", maxWorkbook>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("the workbook has a password or is in the old .xls format; save it as a plain .xlsx")
	case !bytes.HasPrefix(data, []byte("PK")): // many web sites give their CSV this name
		return openDelimited(t, header)
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook, // equal, so that there are no temporary files to close
	})
	if err != nil {
		return fmt.Errorf("not a whole .xlsx workbook of at most %d MB unpacked: %w", maxWorkbook>>20, err)
	}
	var chosen string
	var refusal error
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		sheet := sheet{book, name}
		columns, skip, err := sheet.findHeader(header)
		switch {
		case errors.Is(err, ErrColumns):
			refusal = cmp.Or(refusal, err)
		case err != nil:
			return fmt.Errorf("sheet %q: %w", name, err)
		case chosen != "":
			return fmt.Errorf("the sheets %q and %q both hold such a table; save each as a file of its own, or hide one", chosen, name)
		default:
			chosen, t.Columns = name, columns
			t.scan = func(yield func(Row) bool) error { return sheet.scan(columns, skip, yield) }
		}
	}
	if chosen == "" {
		return cmp.Or(refusal, header.empty())
	}
	return nil
}

type sheet struct {
	book *excelize.File
	name string
}

// findHeader also returns the number of the header's row.
func (s sheet) findHeader(header Header) (widest Columns, number int, _ error) {
	for cells, err := range s.rows {
		number++
		columns := ColumnsOf(cells)
		switch {
		case err != nil:
			return nil, 0, err
		case header.Matches(columns):
			return columns, number, repeated(columns)
		case len(widest) < 2 && len(columns) > len(widest):
			widest = columns
		}
		if number == titleLines {
			break
		}
	}
	return nil, 0, header.check(widest)
}

func (s sheet) scan(columns Columns, skip int, yield func(Row) bool) error {
	number := 0
	for cells, err := range s.rows {
		if err != nil {
			return err
		}
		number++
		cells = append(cells, make([]string, max(len(columns)-len(cells), 0))...) // a sheet stores no empty cells
		if row, isData := columns.row(cells); number > skip && isData {
			row.Place = fmt.Sprintf("row %d", number)
			if !yield(row) {
				break
			}
		}
	}
	return nil
}

// rows gives each cell as the sheet shows it, so that a date is no count of days. A plain number
// comes as it is stored, since its format may round it.
func (s sheet) rows(yield func([]string, error) bool) {
	shown, shownErr := s.book.Rows(s.name)
	stored, storedErr := s.book.Rows(s.name)
	err := cmp.Or(shownErr, storedErr)
	for err == nil && shown.Next() && stored.Next() {
		cells, shownErr := shown.Columns()
		values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		for i := range min(len(cells), len(values)) {
			value, notNumber := strconv.ParseFloat(values[i], 64)
			if notNumber == nil && cells[i] != values[i] && formattedNumber.MatchString(cells[i]) {
				cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
			}
		}
		err = cmp.Or(shownErr, storedErr)
		if err == nil && !yield(cells, nil) {
			return
		}
	}
	if err == nil {
		err = shown.Error()
	}
	if err != nil {
		yield(nil, err)
	}
}

// formattedNumber matches 1,204.50, (3) and 12%, but not the 007 that names a scan.
var formattedNumber = regexp.MustCompile(`^\s*[-(]?\p{Sc}?\s*(0|[1-9][\d,]*)?(\.\d+)?(E[-+]\d+)?\s*[%\p{Sc}]?\)?\s*$`)
