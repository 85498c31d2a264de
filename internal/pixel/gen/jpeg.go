package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transposed turns the 8×8 words in each half of the registers about their diagonal.
func transposed(rows [8]reg.VecVirtual) [8]reg.VecVirtual {
	for range 3 {
		before := rows
		for k := range 4 {
			rows[2*k] = apply(build.VPUNPCKLWD, before[k+4], before[k])
			rows[2*k+1] = apply(build.VPUNPCKHWD, before[k+4], before[k])
		}
	}
	return rows
}

// quantise takes two blocks at a time, from eight rows of the given width.
func quantise() {
	// Offsets within a Quantiser.
	const matrixSize, reciprocals, steps = 256, 1024, 1280
	function("quantiseAVX2", "func(strip []uint8, width int, tables *int16)")
	strip, width, tables := base("strip"), number("width"), number("tables")
	scratch, middle, eighth, sixteenth := build.AllocLocal(8*32), words(128), words(1<<12), words(1<<11)
	eachRow := func(i reg.GPVirtual, do func(k int, pixels operand.Mem)) {
		row := build.GP64()
		build.LEAQ(at(strip, i, 1), row)
		for k := range 8 {
			do(k, operand.Mem{Base: row})
			build.ADDQ(width, row)
		}
	}
	loop(width, block, func(i reg.GPVirtual) {
		var rows [8]reg.VecVirtual
		eachRow(i, func(k int, pixels operand.Mem) {
			rows[k] = shiftedUp(4, apply(build.VPSUBW, middle, apply(build.VPMOVZXBW, pixels)))
		})
		pass := build.GP64()
		build.XORQ(pass, pass)
		build.Label("pass")
		for k := range rows {
			sum := zero()
			for n, row := range rows {
				weight := apply(build.VPBROADCASTD, at(tables, pass, 1).Offset(4*(8*k+n)))
				build.VPADDW(apply(build.VPMULHRSW, weight, row), sum, sum)
			}
			build.VMOVDQU(sum, scratch.Offset(32*k))
		}
		var mixed [8]reg.VecVirtual
		for k := range mixed {
			mixed[k] = apply(build.VMOVDQU, scratch.Offset(32*k))
		}
		for k, row := range transposed(mixed) {
			build.VMOVDQA(row, rows[k])
		}
		build.ADDQ(operand.U32(matrixSize), pass)
		build.CMPQ(pass, operand.U32(2*matrixSize))
		build.JNE(operand.LabelRef("next"))
		for k, row := range rows {
			build.VPMULHW(operand.Mem{Base: tables, Disp: reciprocals + 32*k}, row, row)
			build.VPMULHRSW(eighth, row, row)
			build.VPMULLW(operand.Mem{Base: tables, Disp: steps + 32*k}, row, row)
		}
		build.Label("next")
		build.CMPQ(pass, operand.U32(4*matrixSize))
		build.JLT(operand.LabelRef("pass"))
		eachRow(i, func(k int, pixels operand.Mem) {
			storeBytes(apply(build.VPADDW, middle, apply(build.VPMULHRSW, sixteenth, rows[k])), pixels)
		})
	})
	finish()
}
