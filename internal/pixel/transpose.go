package pixel

// transposeStep is how many columns the assembly takes at once.
const transposeStep = 32

// ColumnsToRows fills an image of [StampWidth] rows from the same pixels stored column after column.
func ColumnsToRows(rows, columns []uint8) {
	width := len(rows) / StampWidth
	columns = columns[:width*StampWidth]
	n := bulk(width, transposeStep)
	if n > 0 {
		transposeAVX2(rows[:n], columns, width)
	}
	for x := n; x < width; x++ {
		for y, level := range columns[x*StampWidth:][:StampWidth] {
			rows[y*width+x] = level
		}
	}
}
