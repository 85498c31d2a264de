package synth

import (
	"cmp"
	"slices"
	"strings"

	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth/internal/markup"
	"foxing/synth/internal/stock"
)

// marketTable adds a table of goods and figures under a title.
func (t *Typesetter) marketTable(frame *column) {
	const emsToAFigure, emsOfGoods, mostFigures = 4, 8, 5
	t.displayLine(page.Heading, frame, t.displayed(t.standing(func(w *stock.Words) []string { return w.Tables }), chance.Uniform(t.random, 1, 1.3)))
	fitting := (t.measure(frame)/int(t.sized(smallerType)) - emsOfGoods) / emsToAFigure
	table := t.priceList(chance.Between(t.random, 4, 16), chance.Between(t.random, 1, min(max(fitting, 1), mostFigures)))
	t.region(page.Table, func() { t.setTable(frame, table) })
}

// priceList makes up rows of goods with so many columns of figures. More than one have heads.
func (t *Typesetter) priceList(rows, figures int) markup.Table {
	table := markup.Table{Aligns: "l" + strings.Repeat("r", figures), Headed: figures > 1}
	forms, heads := make([]string, figures), make([]string, 1, 1+figures)
	words := stock.Of(t.galley.rules.Language)
	for i := range forms {
		forms[i] = pick(t, []string{"1#", "1##", "1,###", "1#.##", "1.##", "1##"})
		if heads = append(heads, t.filled("{century}##", nil)); words != nil {
			heads[i+1] = t.filled(pick(t, words.Heads), nil)
		}
	}
	if table.Headed {
		table.Rows = append(table.Rows, heads)
	} else if words != nil {
		forms[0] = pick(t, words.Prices)
	}
	for range rows {
		row := []string{strings.TrimSuffix(t.standing(goods), ".")}
		for _, form := range forms {
			row = append(row, t.filled(form, nil))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// A grid of cells is a table made ready for one column of the page.
type cellGrid struct {
	cells   [][]Paragraph
	natural [][]int // the length of each cell in one line
	widths  []int
	gap     int
}

// layOut shares a measure among a table's columns. The first takes what is spare, and the widest give up what is lacking.
func (t *Typesetter) layOut(table markup.Table, measure int) cellGrid {
	size := t.sized(smallerType)
	grid := cellGrid{widths: make([]int, len(table.Aligns)), gap: times(size, 1)}
	for _, row := range table.Rows {
		cells, natural := make([]Paragraph, len(row)), make([]int, len(row))
		for i, text := range row {
			cells[i] = t.plain(text, smallerType)
			cells[i].Centre, cells[i].flushRight = table.Aligns[i] == 'c', table.Aligns[i] == 'r'
			natural[i] = t.widthOf(cells[i]) + 1
			grid.widths[i] = max(grid.widths[i], natural[i])
		}
		grid.cells, grid.natural = append(grid.cells, cells), append(grid.natural, natural)
	}
	spare := measure - grid.gap*(len(grid.widths)-1)
	for _, width := range grid.widths {
		spare -= width
	}
	for ; spare < 0 && slices.Max(grid.widths) > 1; spare++ {
		grid.widths[slices.Index(grid.widths, slices.Max(grid.widths))]--
	}
	grid.widths[0] += max(spare, 0)
	if spare < 0 || slices.Max(grid.widths) < times(size, 1.5) {
		grid.widths = nil
	}
	return grid
}

// setTable sets as many rows as fit, and returns their number.
func (t *Typesetter) setTable(frame *column, table markup.Table) (done int) {
	const leadersChance, ruledChance = 0.8, 0.6
	if len(table.Rows) == 0 {
		return 0
	}
	g, grid := &t.galley, t.layOut(table, t.measure(frame))
	if grid.widths == nil { // too many columns for the measure, so each row runs on
		for ; done < len(table.Rows) && t.room(frame) > times(g.size, 1); done++ {
			t.put(inRegion, t.plain(strings.Join(table.Rows[done], " "), smallerType), frame)
		}
		return done
	}
	leaders, ruled := t.happens(leadersChance), table.Headed && t.happens(ruledChance)
	if ruled {
		t.ruleAcross(frame, 1, false)
	}
	top := frame.top
	for ; done < len(table.Rows); done++ {
		head := done == 0 && table.Headed
		if !t.setRow(frame, grid, done, leaders && !head) {
			break
		}
		if head {
			t.ruleAcross(frame, 1, false)
		}
	}
	for i := 1; ruled && done > 0 && i < len(grid.widths); i++ {
		cell, weight := t.cellFrame(frame, grid, i), ruleWeight(g.size)
		x := cell.left - (grid.gap+weight)/2
		if g.rest.Direction == RightToLeft {
			x = g.page.Width - cell.right + (grid.gap-weight)/2
		}
		t.rule(x, top, weight, min(frame.top, cmp.Or(frame.foot, frame.top))-top)
	}
	frame.baseline = 0
	return done
}

// cellFrame returns the room of one of a table's columns, counted in reading order.
func (t *Typesetter) cellFrame(frame *column, grid cellGrid, i int) column {
	before := i * grid.gap
	for _, width := range grid.widths[:i] {
		before += width
	}
	after := t.measure(frame) - before - grid.widths[i]
	if t.galley.rest.Direction == RightToLeft {
		before, after = after, before
	}
	return column{left: frame.left + before, right: frame.right + after, top: frame.top, foot: frame.foot}
}

// setRow reports whether the row had room. Unless a cell wraps, the row is one line in the labels.
func (t *Typesetter) setRow(frame *column, grid cellGrid, row int, leaders bool) bool {
	const usualLeading, ascent, descent = 1.15, 0.8, 0.35 // in type sizes
	g, cells := &t.galley, grid.cells[row]
	size, lines := cells[0].Size, 1
	leading := max(cells[0].Leading, times(size, usualLeading))
	baseline := frame.top + times(size, ascent)
	if frame.baseline > 0 {
		baseline = frame.baseline + leading
	}
	for i, natural := range grid.natural[row] {
		if natural > grid.widths[i] {
			lines = max(lines, natural/grid.widths[i]+2)
		}
	}
	// A row deeper than any column is cut, or it would never be set.
	if frame.foot > 0 && baseline+times(size, descent)+(lines-1)*leading > frame.foot && (frame.started || lines == 1) || frame.top >= g.page.Height {
		return false
	}
	first, bottom, last := len(g.page.Lines), frame.top, baseline
	for i, cell := range cells {
		room := t.cellFrame(frame, grid, i)
		cell.Baseline, cell.Leading, cell.Direction = baseline, leading, g.rest.Direction
		last = max(last, t.put(inRegion, cell, &room).Baseline)
		bottom, frame.started = max(bottom, room.top), frame.started || room.started
		if i == 0 && leaders && lines == 1 && len(cells) > 1 && room.started && !cell.Centre && !cell.flushRight {
			room.top = frame.top
			t.leaders(cell, &room, grid.widths[0]-grid.natural[row][0])
			bottom = max(bottom, room.top)
		}
	}
	if lines == 1 {
		g.page.JoinLines(first)
	}
	frame.top, frame.baseline = bottom, last
	return true
}

// leaders fills the end of a cell with dots. They are a word, as transcribers write them.
func (t *Typesetter) leaders(cell Paragraph, frame *column, spare int) {
	const sample, fewest = 16, 3
	dots := Paragraph{Text: strings.Repeat(".", sample), Face: cell.Face, Size: cell.Size, Baseline: cell.Baseline, Direction: cell.Direction}
	dots.flushRight, dots.Letterspaced = true, []Span{{0, maxSide}}
	if count := (spare - times(cell.Size, 0.5)) * sample / max(t.widthOf(dots), sample); count >= fewest {
		dots.Text = strings.Repeat(".", count)
		t.put(inRegion, dots, frame)
	}
}
