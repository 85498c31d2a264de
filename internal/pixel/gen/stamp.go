package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a Mark.
const coverAt, coverLenAt, offsetAt, markBytes, stampWidth = 0, 8, 24, 32, 16

func stamp() {
	function("stampEveryAVX2", "func(dst []uint8, stride int, marks []struct{Cover []uint8; Offset int}, step int)")
	dst, stride := base("dst"), number("stride")
	mark, left := base("marks"), length("marks")
	step, lastBlock, scratch := number("step"), length("dst"), build.GP64()
	build.IMUL3Q(operand.U8(blockRows-1), stride, scratch)
	build.SUBQ(scratch, lastBlock)
	build.LEAQ(operand.Mem{Base: dst, Index: lastBlock, Scale: 1, Disp: -stampWidth}, lastBlock)
	twice(stride, stampWidth+1, func() {
		cover, rows, to, row := build.GP64(), build.GP64(), build.GP64(), build.XMM()
		build.Label(label("mark"))
		build.MOVQ(operand.Mem{Base: mark, Disp: coverAt}, cover)
		build.MOVQ(operand.Mem{Base: mark, Disp: coverLenAt}, rows)
		build.SHRQ(operand.U8(4), rows)
		build.MOVQ(operand.Mem{Base: mark, Disp: offsetAt}, to)
		build.ADDQ(dst, to)
		if wide {
			build.Label("block")
			build.CMPQ(to, lastBlock)
			build.JGT(operand.LabelRef(label("row")))
			stampBlock(to, stride, cover, rows)
			build.SUBQ(operand.U8(blockRows), rows)
			build.JG(operand.LabelRef("block"))
			build.JMP(operand.LabelRef(label("next")))
		}

		build.Label(label("row"))
		build.VMOVDQU(operand.Mem{Base: to}, row)
		build.VPSUBUSB(operand.Mem{Base: cover}, row, row)
		build.VMOVDQU(row, operand.Mem{Base: to})
		build.ADDQ(operand.U8(stampWidth), cover)
		build.ADDQ(stride, to)
		build.DECQ(rows)
		build.JNZ(operand.LabelRef(label("row")))

		build.Label(label("next"))
		build.IMUL3Q(operand.U8(markBytes), step, scratch)
		build.ADDQ(scratch, mark)
		build.SUBQ(step, left)
		build.JG(operand.LabelRef(label("mark")))
	})
}

// blockRows is more than most glyphs have.
const blockRows = 16

// stampBlock stamps blockRows rows, of which those past the cover's end are blank, and moves to and
// cover on. That is quicker than a loop whose end the processor cannot foresee.
func stampBlock(to, stride, cover, rows reg.GPVirtual) {
	const lanes, quadsInRow = 4, 2
	quads, bits, mask := build.GP64(), build.GP64(), build.K()
	build.MOVQ(operand.U32(blockRows), quads)
	build.CMPQ(rows, quads)
	build.CMOVQLT(rows, quads)
	build.ADDQ(quads, quads)
	build.MOVQ(operand.I32(-1), bits)
	build.BZHIQ(quads, bits, bits)
	build.KMOVQ(bits, mask)
	three := build.GP64()
	build.LEAQ(at(stride, stride, 2), three)
	for i := range blockRows / lanes {
		places := [lanes]operand.Mem{{Base: to}, at(to, stride, 1), at(to, stride, 2), at(to, three, 1)}
		ink, pixels := build.ZMM(), build.ZMM()
		build.VMOVDQU64_Z(operand.Mem{Base: cover, Disp: i * lanes * stampWidth}, mask, ink)
		build.KSHIFTRQ(operand.U8(lanes*quadsInRow), mask, mask)
		build.VMOVDQU(places[0], pixels.AsX())
		for lane := 1; lane < lanes; lane++ {
			build.VINSERTI32X4(operand.U8(lane), places[lane], pixels, pixels)
		}
		build.VPSUBUSB(ink, pixels, pixels)
		build.VMOVDQU(pixels.AsX(), places[0])
		for lane := 1; lane < lanes; lane++ {
			build.VEXTRACTI32X4(operand.U8(lane), pixels, places[lane])
		}
		build.LEAQ(at(to, stride, lanes), to)
	}
	build.ADDQ(operand.U32(blockRows*stampWidth), cover)
}
