package table

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// plainNumber matches what JSON calls a number, so 007 and +44 stay text.
var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// numberType is text for a number that would lose digits.
func numberType(number string) arrow.DataType {
	if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		return wholeType
	}
	if _, err := strconv.ParseFloat(number, 64); err == nil && strings.ContainsAny(number, ".eE") {
		return decimalType
	}
	return textType
}

// fromText reads a single value that is known to be of a type.
func fromText(text string, t arrow.DataType) any {
	switch t.ID() {
	case arrow.BOOL:
		return text == "true"
	case arrow.INT64:
		number, _ := strconv.ParseInt(text, 10, 64)
		return number
	case arrow.FLOAT64:
		number, _ := strconv.ParseFloat(text, 64)
		return number
	}
	return text
}

func faultOf(row Row) error {
	if row.Fault == "" {
		return nil
	}
	return errors.New(row.Fault)
}

// grouped matches 1.204, which may be a whole number where the comma is decimal.
var grouped = regexp.MustCompile(`^\s*-?[1-9]\d{0,2}\.\d{3}\s*$`)

// asNumber spells a cell as JSON would, if it is a number.
func (t *Table) asNumber(cell string) string {
	if t.DecimalComma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return strings.TrimSpace(cell)
}

// openCells reads CSV, TSV and workbooks. A column is of numbers if all its filled cells are, unless
// it is one that the header asks for.
func (f *typedFile) openCells(header Header) error {
	t, err := Open(f.path, header)
	if err != nil {
		return err
	}
	for i, name := range t.Columns {
		f.fields = append(f.fields, fieldOf(name, arrow.Null))
		if !header.Matches(slices.Delete(slices.Clone(t.Columns), i, i+1)) {
			f.fields[i].Type = textType
		}
	}
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		for i, cell := range row.Cells {
			switch field, number := &f.fields[i], t.asNumber(cell); {
			case number == "" || field.Type == textType:
			case !plainNumber.MatchString(number), t.DecimalComma && grouped.MatchString(cell):
				field.Type = textType
			default:
				field.Type = mergeTypes(field.Type, numberType(number))
			}
		}
	}
	f.convert = func(cell any, to arrow.DataType) any {
		if to == textType {
			return cell
		}
		if number := t.asNumber(cell.(string)); number != "" {
			return fromText(number, to)
		}
		return nil
	}
	f.scan = func(yield func(Record) bool) error {
		return t.scan(func(row Row) bool {
			record := Record{Place: row.Place, Fault: faultOf(row), Values: make([]any, len(row.Cells))}
			for i, cell := range row.Cells {
				record.Values[i] = cell
			}
			return yield(record)
		})
	}
	return nil
}

func (f *typedFile) openJSON(header Header) error {
	var fault error
	err := scanObjects(f.path, func(row Row, members object) bool {
		if row.Fault != "" {
			fault = cmp.Or(fault, fmt.Errorf("%s: %s; expected a record on each line, or an array of records", row.Place, row.Fault))
		}
		f.fields = mergeFields(f.fields, jsonFields(members, 0))
		return len(f.fields) <= maxColumns
	})
	switch {
	case err != nil:
		return err
	case len(f.fields) > maxColumns:
		return fmt.Errorf("its records have more than %d different keys", maxColumns)
	case fault != nil && !header.Matches(ColumnsIn(f.fields)):
		return fault
	}
	keys := slices.Clone(f.fields)
	f.convert = func(cell any, to arrow.DataType) any { return fromJSON(cell.(jsontext.Value), to) }
	f.scan = func(yield func(Record) bool) error {
		return scanObjects(f.path, func(row Row, members object) bool {
			record := Record{Place: row.Place, Fault: faultOf(row), Values: make([]any, len(keys))}
			for i, key := range keys {
				record.Values[i] = members[key.Name]
			}
			return yield(record)
		})
	}
	return nil
}

func jsonFields(members object, depth int) (fields []arrow.Field) {
	names := slices.Sorted(maps.Keys(members))
	for _, name := range names[:min(len(names), maxColumns+1)] {
		fields = append(fields, fieldOf(name, jsonType(members[name], depth+1)))
	}
	return fields
}

// maxDepth is that of lists and objects within each other. What lies deeper stays JSON.
const maxDepth = 16

// jsonType and fromJSON take values that a decoder has checked.
func jsonType(value jsontext.Value, depth int) arrow.DataType {
	switch kind := value.Kind(); {
	case kind == 'n':
		return arrow.Null
	case kind == 't' || kind == 'f':
		return arrow.FixedWidthTypes.Boolean
	case kind == '0':
		return numberType(string(value))
	case kind == '[' && depth <= maxDepth:
		var elements []jsontext.Value
		all := arrow.Null
		_ = json.Unmarshal(value, &elements)
		for _, element := range elements {
			all = mergeTypes(all, jsonType(element, depth+1))
		}
		return arrow.ListOf(all)
	case kind == '{' && depth <= maxDepth:
		var members object
		if _ = json.Unmarshal(value, &members); len(members) <= maxColumns {
			return arrow.StructOf(jsonFields(members, depth)...)
		}
	}
	return textType
}

func fromJSON(value jsontext.Value, t arrow.DataType) any {
	if len(value) == 0 || value.Kind() == 'n' {
		return nil
	}
	switch t := t.(type) {
	case *arrow.ListType:
		var elements []jsontext.Value
		_ = json.Unmarshal(value, &elements)
		values := make([]any, len(elements))
		for i, element := range elements {
			values[i] = fromJSON(element, t.Elem())
		}
		return values
	case *arrow.StructType:
		var members object
		_ = json.Unmarshal(value, &members)
		values := make([]any, t.NumFields())
		for i := range values {
			values[i] = fromJSON(members[t.Field(i).Name], t.Field(i).Type)
		}
		return values
	}
	return fromText(JSONCell(value), t)
}
