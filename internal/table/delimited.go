package table

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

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
	err := ReadText(t.Path, func(text io.Reader) (err error) {
		lines := newLineReader(text)
		if format, t.Columns, err = findHeader(lines, header); err == nil && format.delimiter == "\t" {
			format.quoted = quotesAreSyntax(lines)
		}
		return cmp.Or(lines.err, err)
	})
	t.DecimalComma = format.delimiter == ";"
	t.scan = func(yield func(Row) bool) error {
		return ReadText(t.Path, func(text io.Reader) error {
			return format.scan(newLineReader(text), t.Columns, yield)
		})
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
			columns := columnsOf(found.cells)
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
	switch {
	case implied.delimiter != "":
		return implied, header.Implied, nil
	case widest == nil:
		return implied, nil, header.empty()
	}
	return implied, nil, header.check(widest)
}

func columnsOf(cells []string) Columns {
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
func quotesAreSyntax(lines *lineReader) bool {
	format := dialect{delimiter: "\t", quoted: true}
	first, _ := lines.peek(0)
	quotesAll := strings.HasPrefix(first, `"`)
	var asSyntax, asText int
	for line, more := lines.peek(0); more; line, more = lines.peek(0) {
		found := format.record(lines, 0)
		if found.fault != "" || found.bareQuote || found.needlessQuotes && !quotesAll {
			asText, found.lines = asText+1, 1
		} else if strings.Contains(line, `"`) {
			asSyntax++
		}
		lines.skip(found.lines)
	}
	const strayRows = 10 // one row in so many may have been typed into a spreadsheet's file later
	return asSyntax >= strayRows*asText
}

func (d dialect) scan(lines *lineReader, columns Columns, yield func(Row) bool) error {
	if _, ok := lines.peek(d.skip); !ok {
		return lines.err
	}
	lines.skip(d.skip)
	for _, more := lines.peek(0); more; _, more = lines.peek(0) {
		found := d.record(lines, 0)
		row := Row{Place: lines.place(), Fault: found.fault}
		lines.skip(found.lines)
		filled := found.cells[:filledCells(found.cells)]
		switch {
		case row.Fault != "":
		case len(filled) == 0, slices.EqualFunc(filled, columns, func(cell, name string) bool { return strings.EqualFold(tidy(cell), name) }):
			continue // blank, or the header again where files were joined
		case len(found.cells) < len(columns) || len(filled) > len(columns):
			row.Fault = fmt.Sprintf("%s, the table has %d", plural.Count(len(found.cells), "columns"), len(columns))
		default:
			row.Cells = found.cells[:len(columns)]
		}
		if !yield(row) {
			return nil
		}
	}
	return lines.err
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
			if text, found = nextLine(); !found {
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
