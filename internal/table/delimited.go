package table

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"foxing/internal/plural"
)

// titleLines is how far down a header is looked for.
const titleLines = 30

// dialect is how a delimited file was written. encoding/csv does not serve: it cannot treat quotes
// as text, as GLUE needs, nor go on at the next line after a quote that is never closed.
type dialect struct {
	delimiter string
	quoted    bool
	skip      int // lines before the first row
}

func openDelimited(t *Table, header Header) error {
	var format dialect
	err := t.text(func(text io.Reader) (err error) {
		lines := newLineReader(text)
		format, t.Columns, err = findHeader(lines, header)
		return cmp.Or(lines.err, err)
	})
	t.DecimalComma = format.delimiter == ";"
	judgeQuotes := sync.OnceValue(func() error {
		if format.delimiter != "\t" {
			return nil
		}
		return t.text(func(text io.Reader) error {
			lines := newLineReader(text)
			format.quoted = quotesAreSyntax(lines, len(t.Columns))
			return lines.err
		})
	})
	t.scan = func(yield func(Row) bool) error {
		if err := judgeQuotes(); err != nil {
			return err
		}
		return t.text(func(text io.Reader) error { return format.scan(newLineReader(text), t.Columns, yield) })
	}
	return err
}

// findHeader tries each of the first lines with each delimiter, and consumes nothing.
func findHeader(lines *lineReader, header Header) (dialect, Columns, error) {
	var implied dialect
	var widest Columns
	for offset := range titleLines {
		if _, ok := lines.peek(offset); !ok {
			break
		}
		for _, delimiter := range []string{"\t", ",", ";", "|"} {
			format := dialect{delimiter: delimiter, quoted: true}
			found := format.record(lines, offset)
			if found.fault != "" {
				found.cells = strings.Split(lines.ahead[offset], delimiter)
			}
			columns := ColumnsOf(found.cells)
			if header.Matches(columns) {
				format.skip = offset + found.lines
				return format, columns, repeated(columns)
			}
			if implied.delimiter == "" && len(columns) > 0 && len(columns) == len(header.Implied) {
				implied = format // with no header to go by, lines above are malformed rows, not titles
			}
			if len(widest) < 2 && len(columns) > len(widest) {
				widest = columns
			}
		}
	}
	if implied.delimiter != "" {
		return implied, header.Implied, nil
	}
	return implied, nil, header.check(widest)
}

// ColumnsOf tidies the names in a header, and drops blank ones at its end.
func ColumnsOf(cells []string) Columns {
	columns := make(Columns, filledCells(cells))
	for i := range columns {
		columns[i] = tidy(cells[i])
	}
	return columns
}

// filledCells counts the cells up to the last that is not blank.
func filledCells(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

func repeated(columns Columns) error {
	seen := map[string]bool{}
	for _, name := range columns {
		if name != "" && seen[strings.ToLower(name)] {
			return fmt.Errorf("the header has two columns named %q", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

// quotesAreSyntax tells a spreadsheet's TSV from GLUE's, in which quotes are text. A spreadsheet
// never leaves a quote bare, and quotes a cell only for a reason, unless it quotes every text.
func quotesAreSyntax(lines *lineReader, columns int) bool {
	format := dialect{delimiter: "\t", quoted: true}
	first, _ := lines.peek(0)
	quotesAll := strings.HasPrefix(first, `"`)
	isRow := func(line string) bool { return columns > 1 && strings.Count(line, "\t") == columns-1 }
	var asSyntax, asText int
	// A quote that opens in one whole row and closes in another is a quotation that runs on, unless
	// the file shows a spreadsheet's hand elsewhere.
	var runsOn, proven bool
	for line, more := lines.peek(0); more; line, more = lines.peek(0) {
		found := format.record(lines, 0)
		wholeRows := isRow(line) && isRow(lines.ahead[found.lines-1])
		switch {
		case found.fault != "", found.bareQuote, found.needlessQuotes && !quotesAll, wholeRows && len(found.cells) < columns:
			asText++
			found.lines = 1
		case wholeRows && found.lines > 1:
			runsOn = true
		case strings.Contains(line, `"`):
			asSyntax++
			proven = proven || quotesAll || !wholeRows || strings.Contains(line, `""`)
		}
		lines.skip(found.lines)
	}
	const strayRows = 10 // one row in so many may have been typed into a spreadsheet's file later
	return asSyntax >= strayRows*asText && (proven || !runsOn)
}

func (d dialect) scan(lines *lineReader, columns Columns, yield func(Row) bool) error {
	if _, ok := lines.peek(d.skip); !ok {
		return lines.err
	}
	lines.skip(d.skip)
	for _, more := lines.peek(0); more; _, more = lines.peek(0) {
		found := d.record(lines, 0)
		if lines.err != nil { // a row that could not be read whole is not a bad row
			break
		}
		row, isData := Row{Fault: found.fault}, true
		if found.fault == "" {
			row, isData = columns.row(found.cells)
		}
		row.Place = lines.place()
		lines.skip(found.lines)
		if isData && !yield(row) {
			return nil
		}
	}
	return lines.err
}

// row checks the number of cells. A blank row is no data, nor is the header again where files were joined.
func (c Columns) row(cells []string) (_ Row, isData bool) {
	filled := cells[:filledCells(cells)]
	switch {
	case len(filled) == 0, slices.EqualFunc(filled, c, func(cell, name string) bool { return strings.EqualFold(tidy(cell), name) }):
		return Row{}, false
	case len(cells) < len(c) || len(filled) > len(c):
		return Row{Fault: fmt.Sprintf("%s, the table has %d", plural.Count(len(cells), "columns"), len(c))}, true
	}
	return Row{Cells: cells[:len(c)]}, true
}

// record is one row's cells, with what was noticed about its quotes.
type record struct {
	cells                     []string
	lines                     int
	fault                     string
	bareQuote, needlessQuotes bool
}

// record parses the row that starts offset lines ahead.
func (d dialect) record(lines *lineReader, offset int) record {
	rest, _ := lines.peek(offset)
	if !d.quoted || !strings.Contains(rest, `"`) {
		return record{cells: strings.Split(rest, d.delimiter), lines: 1}
	}
	found := record{lines: 1}
	nextLine := func() (string, bool) {
		found.lines++
		return lines.peek(offset + found.lines - 1)
	}
	for more := true; more; {
		var cell, stray string
		if opened, isQuoted := strings.CutPrefix(d.unpad(rest), `"`); isQuoted {
			var closed bool
			cell, rest, closed = unquote(opened, nextLine)
			stray, rest, more = strings.Cut(rest, d.delimiter)
			if !closed || strings.TrimSpace(stray) != "" {
				return record{lines: 1, fault: fmt.Sprintf("the quote that opens column %d is not closed at its end", len(found.cells)+1)}
			}
			found.needlessQuotes = found.needlessQuotes || !strings.ContainsAny(cell, "\",;\t\n")
		} else {
			cell, rest, more = strings.Cut(rest, d.delimiter)
			found.bareQuote = found.bareQuote || strings.Contains(cell, `"`)
		}
		found.cells = append(found.cells, cell)
	}
	return found
}

// unpad drops the spaces that people type after a comma.
func (d dialect) unpad(text string) string {
	if d.delimiter == "\t" {
		return text
	}
	return strings.TrimLeft(text, " ")
}

// unquote reads up to the closing quote, on later lines if need be.
func unquote(text string, nextLine func() (string, bool)) (cell, rest string, closed bool) {
	var out strings.Builder
	for out.Len() < maxRecord {
		before, after, found := strings.Cut(text, `"`)
		out.WriteString(before)
		switch {
		case !found:
			out.WriteByte('\n')
			text, found = nextLine()
			if !found {
				return "", "", false
			}
		case strings.HasPrefix(after, `"`):
			out.WriteByte('"')
			text = after[1:]
		default:
			return out.String(), after, true
		}
	}
	return "", "", false
}
