//go:build ignore

// This program writes the assembly behind Stamp.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The layout of a Mark.
const coverAt, coverLenAt, offsetAt, markBytes, stampWidth = 0, 8, 24, 32, 16

func main() {
	ConstraintExpr("!purego")
	TEXT("stampEveryAVX2", NOSPLIT, "func(dst []uint8, stride int, marks []struct{Cover []uint8; Offset int}, step int)")
	dst, stride := Load(Param("dst").Base(), GP64()), Load(Param("stride"), GP64())
	mark, left := Load(Param("marks").Base(), GP64()), Load(Param("marks").Len(), GP64())
	step, stepBytes := Load(Param("step"), GP64()), GP64()
	IMUL3Q(U8(markBytes), step, stepBytes)
	cover, rows, to, row := GP64(), GP64(), GP64(), XMM()

	Label("mark")
	MOVQ(Mem{Base: mark, Disp: coverAt}, cover)
	MOVQ(Mem{Base: mark, Disp: coverLenAt}, rows)
	SHRQ(U8(4), rows)
	MOVQ(Mem{Base: mark, Disp: offsetAt}, to)
	ADDQ(dst, to)

	Label("row")
	VMOVDQU(Mem{Base: to}, row)
	VPSUBUSB(Mem{Base: cover}, row, row)
	VMOVDQU(row, Mem{Base: to})
	ADDQ(U8(stampWidth), cover)
	ADDQ(stride, to)
	DECQ(rows)
	JNZ(LabelRef("row"))

	ADDQ(stepBytes, mark)
	SUBQ(step, left)
	JG(LabelRef("mark"))
	RET()
	Generate()
}
