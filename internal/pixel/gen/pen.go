package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pen draws a stroke eight pixels at a time. The numbers are the fields of a Pen, in order.
func pen() {
	function("penAVX2", "func(dst []uint8, stride, width, height int, numbers *float32)")
	row, stride, width, left, numbers := base("dst"), number("stride"), number("width"), number("height"), number("numbers")
	var fields [9]reg.VecVirtual
	for i := range fields {
		fields[i] = apply(build.VBROADCASTSS, operand.Mem{Base: numbers, Disp: 4 * i})
	}
	left0, down, way, unit, reach, slope, full := fields[0], fields[1], fields[2:4], fields[4:6], fields[6], fields[7], fields[8]
	one, lanes := fours("floatOne", 0, 0, 0x80, 0x3f), stored("lanes", laneNumber)

	build.Label("row")
	loop(width, 8, func(x reg.GPVirtual) {
		columns := apply(build.VPADDD, lanes, spread(build.VPBROADCASTD, x))
		across := apply(build.VADDPS, left0, apply(build.VCVTDQ2PS, columns))
		along := apply(build.VADDPS, apply(build.VMULPS, unit[0], across), apply(build.VMULPS, unit[1], down))
		along = apply(build.VMINPS, one, apply(build.VMAXPS, zero(), along))
		square := func(place, way reg.VecVirtual) reg.VecVirtual {
			off := apply(build.VSUBPS, apply(build.VMULPS, way, along), place)
			return apply(build.VMULPS, off, off)
		}
		distance := apply(build.VSQRTPS, apply(build.VADDPS, square(across, way[0]), square(down, way[1])))
		cover := apply(build.VCVTTPS2DQ, apply(build.VMINPS, full, apply(build.VMULPS, slope, apply(build.VSUBPS, distance, reach))))
		cover = apply(build.VPAND, cover, apply(build.VPCMPGTD, columns, spread(build.VPBROADCASTD, width)))
		levels, before := narrow(build.VPACKSSDW, cover), build.XMM()
		build.VPACKUSWB(levels, levels, levels)
		build.VMOVQ(at(row, x, 1), before)
		build.VPMAXUB(before, levels, levels)
		build.VMOVQ(levels, at(row, x, 1))
	})
	build.VADDPS(one, down, down)
	build.ADDQ(stride, row)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("row"))
	finish()
}
