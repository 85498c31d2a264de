package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// The layout of a Mark.
const coverAt, coverLenAt, offsetAt, markBytes, stampWidth = 0, 8, 24, 32, 16

func stamp() {
	function("stampEveryAVX2", "func(dst []uint8, stride int, marks []struct{Cover []uint8; Offset int}, step int)")
	dst, stride := base("dst"), number("stride")
	mark, left := base("marks"), length("marks")
	step, stepBytes := number("step"), build.GP64()
	build.IMUL3Q(operand.U8(markBytes), step, stepBytes)
	cover, rows, to, row := build.GP64(), build.GP64(), build.GP64(), build.XMM()

	build.Label("mark")
	build.MOVQ(operand.Mem{Base: mark, Disp: coverAt}, cover)
	build.MOVQ(operand.Mem{Base: mark, Disp: coverLenAt}, rows)
	build.SHRQ(operand.U8(4), rows)
	build.MOVQ(operand.Mem{Base: mark, Disp: offsetAt}, to)
	build.ADDQ(dst, to)

	build.Label("row")
	build.VMOVDQU(operand.Mem{Base: to}, row)
	build.VPSUBUSB(operand.Mem{Base: cover}, row, row)
	build.VMOVDQU(row, operand.Mem{Base: to})
	build.ADDQ(operand.U8(stampWidth), cover)
	build.ADDQ(stride, to)
	build.DECQ(rows)
	build.JNZ(operand.LabelRef("row"))

	build.ADDQ(stepBytes, mark)
	build.SUBQ(step, left)
	build.JG(operand.LabelRef("mark"))
	build.RET()
}
