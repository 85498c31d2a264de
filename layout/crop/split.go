package crop

import (
	"slices"

	"foxing/layout"
	"foxing/page"
)

const (
	// A line may jut out of its region by these shares of its height, to the side and above or below.
	// Outlines of lines are drawn loosely, and so little is no more than a hyphen or a descender.
	jutAside, jutAbove = 0.5, 1.0 / 3
	// fewestLines make a column. Fewer are a caption or a signature beside a paragraph, and stay with it.
	fewestLines = 5
	// mostLines bounds the search for columns, which compares every line with every other. A broadsheet has 2,000.
	mostLines = 10_000
)

// placed is a line with its box.
type placed struct {
	layout.Line
	extent
}

// pieces returns what shows a region and all its lines. As a rule that is one piece. A region that
// holds several columns is taken apart, and lines that lie outside it get pieces of their own.
func (f frame) pieces(region layout.Region) []piece {
	lines := make([]placed, len(region.Lines))
	for i, line := range region.Lines {
		lines[i] = placed{line, f.extentOf(line.Polygon)}
	}
	columns := columnsOf(lines)
	if runSideBySide(columns) {
		var pieces []piece
		for i, column := range columns {
			pieces = append(pieces, f.blocks(column, slices.Concat(slices.Concat(columns[:i]...), slices.Concat(columns[i+1:]...)))...)
		}
		return pieces
	}
	whole := f.extentOf(region.Polygon)
	outlines := [][]page.Point{region.Polygon}
	var before, after []placed
	inside := make([]placed, 0, len(lines))
	for _, line := range lines {
		if line.Text == "" || len(line.Polygon) == 0 {
			inside = append(inside, line)
			continue
		}
		height, row := line.y1-line.y0, f.reach(region.Polygon, line.middle())
		switch outside := line.middle() <= whole.y0 || line.middle() >= whole.y1 || line.x0 >= row.x1 || line.x1 <= row.x0; {
		case outside && len(inside) == 0:
			before = append(before, line)
		case outside:
			after = append(after, line)
		default:
			inside = append(inside, line)
			if max(row.x0-line.x0, line.x1-row.x1) > jutAside*height || max(whole.y0-line.y0, line.y1-whole.y1) > jutAbove*height {
				outlines = append(outlines, line.Polygon)
			}
		}
	}
	if len(inside) == 0 && len(lines) > 0 { // the outline is wrong, and whatever it holds is not transcribed
		return f.blocks(before, nil)
	}
	region.Lines = linesOf(inside)
	if len(inside) < len(lines) {
		region.Text = layout.JoinLines(region.Lines)
	}
	main := f.piece(region, outlines)
	main.hasColumns = len(columns) > 1
	return slices.Concat(f.blocks(before, inside), []piece{main}, f.blocks(after, inside))
}

func (f frame) piece(region layout.Region, outlines [][]page.Point) piece {
	all := slices.Concat(outlines...)
	return piece{region: region, outlines: outlines, box: page.Bounds(all), frame: f, extent: f.extentOf(all)}
}

func linesOf(lines []placed) []layout.Line {
	plain := make([]layout.Line, len(lines))
	for i, line := range lines {
		plain[i] = line.Line
	}
	return plain
}

// columnsOf cuts the lines wherever their order climbs back up the page, beside those that came before.
func columnsOf(lines []placed) (columns [][]placed) {
	if len(lines) > mostLines || slices.ContainsFunc(lines, func(line placed) bool { return len(line.Polygon) == 0 }) {
		return nil
	}
	start := 0
	for i, line := range lines {
		passed, beside := 0, true
		for j := i - 1; j >= start && lines[j].middle() > line.y0; j-- {
			passed, beside = passed+1, beside && lines[j].beside(line.extent)
		}
		// Passing one line is no climb: it is the next cell of a row, or the rest of a broken line.
		if passed > 1 && beside && lines[i-1].y0 > line.middle() {
			columns, start = append(columns, lines[start:i]), i
		}
	}
	return append(columns, lines[start:])
}

// runSideBySide reports whether any column has several lines beside the one before it.
func runSideBySide(columns [][]placed) bool {
	for i := 1; i < len(columns); i++ {
		foot := columns[i-1][len(columns[i-1])-1].y1
		if len(columns[i]) >= fewestLines && columns[i][fewestLines-1].middle() < foot {
			return true
		}
	}
	return false
}

// blocks returns a piece for each run of lines that stand together, and whose box takes in none of the others.
func (f frame) blocks(lines, others []placed) (pieces []piece) {
	for len(lines) > 0 {
		box, count := lines[0].extent, 1
		for _, line := range lines[1:] {
			grown, gap := box.union(line.extent), max(line.y0-box.y1, box.y0-line.y1, line.x0-box.x1, box.x0-line.x1)
			const widestGap = 2 // in heights of the line; past that may lie some other region
			if gap > widestGap*(line.y1-line.y0) || slices.ContainsFunc(others, func(o placed) bool { return grown.holdsCentreOf(o.extent) }) {
				break
			}
			box, count = grown, count+1
		}
		region := layout.Region{Polygon: f.outlineOf(box), Lines: linesOf(lines[:count])}
		pieces, lines = append(pieces, f.piece(region, [][]page.Point{region.Polygon})), lines[count:]
	}
	return pieces
}
