package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose turns 16 columns into rows as long as dst, with one square in each half of the registers.
// It makes eight rows at a time, as sixteen would leave no register to work in.
func transpose() {
	const side = 16
	function("transposeAVX2", "func(dst, src []uint8, stride, srcStride int)")
	dst, src, stride := base("dst"), base("src"), number("stride")
	srcStride, below := number("srcStride"), build.GP64()
	build.IMUL3Q(operand.U8(side), srcStride, below)
	loop(length("dst"), 2*side, func(x reg.GPVirtual) {
		from, row := build.GP64(), build.GP64()
		next := func() reg.VecVirtual {
			y := apply(build.VBROADCASTI128, operand.Mem{Base: from})
			build.VINSERTI128(operand.U8(1), at(from, below, 1), y, y)
			build.ADDQ(srcStride, from)
			return y
		}
		build.LEAQ(at(dst, x, 1), row)
		for _, half := range []any{build.VPUNPCKLBW, build.VPUNPCKHBW} {
			var parts []reg.VecVirtual
			build.MOVQ(src, from)
			for range side / 2 {
				even := next()
				parts = append(parts, apply(half, next(), even))
			}
			for _, y := range interleave(parts, [][2]any{
				{build.VPUNPCKLWD, build.VPUNPCKHWD}, {build.VPUNPCKLDQ, build.VPUNPCKHDQ}, {build.VPUNPCKLQDQ, build.VPUNPCKHQDQ},
			}) {
				build.VMOVDQU(y, operand.Mem{Base: row})
				build.ADDQ(stride, row)
			}
		}
		build.LEAQ(at(src, below, 2), src)
	})
	finish()
}

// interleave joins neighbouring registers with each pair of instructions in turn, until each holds one row.
func interleave(parts []reg.VecVirtual, steps [][2]any) []reg.VecVirtual {
	if len(steps) == 0 {
		return parts
	}
	var low, high []reg.VecVirtual
	for i := 0; i < len(parts); i += 2 {
		low, high = append(low, apply(steps[0][0], parts[i+1], parts[i])), append(high, apply(steps[0][1], parts[i+1], parts[i]))
	}
	return append(interleave(low, steps[1:]), interleave(high, steps[1:])...)
}
