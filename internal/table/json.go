package table

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxColumns keeps a file whose keys are data from making rows without bound.
const maxColumns = 1000

type object = map[string]jsontext.Value

// openJSON reads the whole file for its columns, since any record may leave out a key.
func openJSON(t *Table, header Header) error {
	var fault string
	positions := map[string]int{} // of each key's column
	err := scanObjects(t.Path, func(row Row, fields object) bool {
		if row.Fault != "" && fault == "" {
			fault = row.Place + ": " + row.Fault
		}
		t.addKeys(fields, positions)
		return len(positions) <= maxColumns
	})
	switch {
	case err != nil:
		return err
	case len(positions) > maxColumns:
		return fmt.Errorf("its records have more than %d different keys", maxColumns)
	case fault != "" && !header.Matches(t.Columns):
		return fmt.Errorf("%s; expected a record on each line, or an array of records", fault)
	}
	t.scan = func(yield func(Row) bool) error {
		return scanObjects(t.Path, func(row Row, fields object) bool {
			if row.Fault == "" {
				row.Cells = make([]string, len(t.Columns))
			}
			for name, value := range fields {
				if column, ok := positions[name]; ok {
					row.Cells[column] = JSONCell(value)
					if value.Kind() == '[' || value.Kind() == '{' {
						row.nested = append(row.nested, column)
					}
				}
			}
			return yield(row)
		})
	}
	return header.check(t.Columns)
}

// addKeys gives columns to a record's new keys. Keys that differ only in letter case share one,
// unless they are in the same record.
func (t *Table) addKeys(fields object, positions map[string]int) {
	var added []string
	taken := map[int]bool{}
	for key := range fields {
		if column, known := positions[key]; known {
			taken[column] = true
		} else {
			added = append(added, key)
		}
	}
	slices.Sort(added)
	for _, key := range added[:min(len(added), maxColumns+1)] {
		column := t.Columns.Find(key)
		if column < 0 || taken[column] {
			column, t.Columns = len(t.Columns), append(t.Columns, tidy(key))
		}
		positions[key], taken[column] = column, true
	}
}

// JSONCell returns a JSON value as [Row.Cells] holds it.
func JSONCell(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // the decoder has checked it
		return string(text)
	}
	return string(value)
}

// scanObjects yields the records of JSON Lines or of one array.
func scanObjects(path string, yield func(Row, object) bool) error {
	emit := func(place string, value []byte) bool {
		var fields object
		if err := json.Unmarshal(value, &fields); err != nil {
			return yield(Row{Place: place, Fault: "not a JSON object: " + err.Error()}, nil)
		}
		return yield(Row{Place: place}, fields)
	}
	return ReadText(path, func(text io.Reader) error {
		buffered := bufio.NewReader(text)
		start, _ := buffered.Peek(buffered.Size()) // an error comes again with the next read
		if bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
			return scanArray(jsontext.NewDecoder(buffered), emit)
		}
		lines := newLineReader(buffered)
		for line, more := lines.peek(0); more; line, more = lines.peek(0) {
			if strings.TrimSpace(line) != "" && !emit(lines.place(), []byte(line)) {
				return nil
			}
			lines.skip(1)
		}
		return lines.err
	})
}

func scanArray(decoder *jsontext.Decoder, emit func(place string, value []byte) bool) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for number := 1; decoder.PeekKind() != ']'; number++ {
		value, err := decoder.ReadValue()
		if err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
		if !emit(fmt.Sprintf("row %d", number), value) {
			break
		}
	}
	return nil
}
