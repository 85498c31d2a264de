package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const meshBits, meshStep = 9, 8

// A plan is for eight cells. It has their places in the source and then, for each axis, the start
// and slope of their pixels from there.
const offsetsAt, plansAt, planBytes = 0, 32, 96

// remap warps one row by its plans. A cell is read with shuffles from three rows of one block.
func remap() {
	function("remapAVX2", "func(dst, src []uint8, stride int, plans []int32)")
	dst, n, plan := base("dst"), length("dst"), operand.Mem{Base: base("plans")}
	twice(n, meshStep*meshStep, func() {
		sample := sampleCells(plan)
		loop(n, meshStep*meshStep, func(x reg.GPVirtual) {
			for k := 0; k < meshStep; k += 4 {
				levels, to := sample(k), at(dst, x, 1).Offset(meshStep*k)
				if wide {
					build.VPMOVWB(levels, to)
				} else {
					store(apply(build.VPERMQ, operand.U8(0b11_01_10_00), apply(build.VPACKUSWB, sample(k+2), levels)), to)
				}
			}
			build.ADDQ(operand.U8(planBytes), plan.Base)
		})
	})
}

// planCells makes the plans for one row, and moves the nodes on to the next. Misfits gets a bit for
// each cell that remap cannot make.
func planCells() {
	function("planCellsAVX2", "func(plans []int32, stride, lastLeft, lastTop int, u, v, stepU, stepV []int32, misfits []uint8)")
	scratch, cells := operand.Mem{Base: base("plans")}, length("misfits")
	build.SHLQ(operand.U8(3), cells)
	nodes, steps := []reg.GPVirtual{base("u"), base("v")}, []reg.GPVirtual{base("stepU"), base("stepV")}
	last := []reg.VecVirtual{spread(build.VPBROADCASTD, number("lastLeft")), spread(build.VPBROADCASTD, number("lastTop"))}
	strides, misfits, pixelBits := spread(build.VPBROADCASTD, number("stride")), base("misfits"), operand.U8(meshBits)
	loop(cells, meshStep, func(i reg.GPVirtual) {
		var corner, excess [2]reg.VecVirtual
		for axis := range nodes {
			from := copied(at(nodes[axis], i, 4))
			slope := apply(build.VPSRAD, operand.U8(3), apply(build.VPSUBD, from, copied(at(nodes[axis], i, 4).Offset(4))))
			store(apply(build.VPADDD, at(steps[axis], i, 4), from), at(nodes[axis], i, 4))
			least := from
			if excess[axis] = slope; axis == 1 {
				to := apply(build.VPADDD, from, apply(build.VPSUBD, slope, apply(build.VPSLLD, operand.U8(3), slope)))
				least, excess[axis] = apply(build.VPMINSD, from, to), apply(build.VPMAXSD, from, to)
			}
			whole := apply(build.VPSRAD, pixelBits, least)
			origin := apply(build.VPSLLD, pixelBits, whole)
			if axis == 1 {
				excess[axis] = apply(build.VPSUBD, origin, excess[axis])
			}
			plan := apply(build.VPBLENDW, operand.U8(0xaa), apply(build.VPSLLD, operand.U8(16), slope), apply(build.VPSUBD, origin, from))
			store(plan, scratch.Offset(plansAt+32*axis))
			corner[axis] = apply(build.VPMINSD, last[axis], apply(build.VPMAXSD, zero(), whole))
		}
		store(apply(build.VPADDD, corner[0], apply(build.VPMULLD, strides, corner[1])), scratch.Offset(offsetsAt))
		fits := apply(build.VPCMPEQD, zero(), apply(build.VPSRLD, operand.U8(meshBits+1), apply(build.VPOR, excess[0], excess[1])))
		flags := build.GP32()
		build.VMOVMSKPS(fits, flags)
		build.NOTL(flags)
		build.MOVB(flags.As8(), operand.Mem{Base: misfits})
		build.INCQ(misfits)
		build.ADDQ(operand.U8(planBytes), scratch.Base)
	})
	finish()
}

// sampleCells returns the code for the cells from the kth on, one to each 128 bits of a register of words.
func sampleCells(scratch operand.Mem) func(k int) reg.VecVirtual {
	stride, rows := number("stride"), []reg.GPVirtual{base("src"), build.GP64()}
	build.LEAQ(at(rows[0], stride, 1), rows[1])
	held := func(data operand.Mem) operand.Op { // AVX2 has too few registers
		if wide {
			return copied(data)
		}
		return data
	}
	lanes := held(stored("cellLanes", func(i int) int { return i % 16 / 2 * (1 - i%2) }))
	starts := held(stored("cellStart", func(i int) int { return i/16*4 + i%2 }))
	slopes := held(stored("cellSlope", func(i int) int { return i/16*4 + 2 + i%2 }))
	neighbours, bothBytes := held(fours("neighbours", 0, 1, 0, 1)), held(fours("bothBytes", 1, 1, 1, 1))
	byteOne, bytePair := held(fours("byteOne", 64, 0, 64, 0)), held(fours("bytePair", 255, 0, 255, 0))
	fraction, sixtyFourth := held(fours("fraction", 255, 127, 255, 127)), held(fours("sixtyFourth", 0, 2, 0, 2))
	return func(k int) reg.VecVirtual {
		place := func(axis int) reg.VecVirtual {
			plans := apply(either(build.VPBROADCASTQ, build.VBROADCASTI32X4), scratch.Offset(plansAt+32*axis+4*k))
			return apply(build.VPADDW, apply(build.VPSHUFB, starts, plans), apply(build.VPMULLW, lanes, apply(build.VPSHUFB, slopes, plans)))
		}
		u, v := place(0), place(1)
		var pairs [3]reg.VecVirtual
		for lane := range int(vector().Size() / 16) {
			offset := build.GP64()
			build.MOVL(scratch.Offset(offsetsAt+4*(k+lane)), offset.As32())
			for r := range pairs {
				if r == 2 {
					build.ADDQ(stride, offset)
				}
				if from := at(rows[min(r, 1)], offset, 1); lane == 0 {
					pairs[r] = apply(either(build.VBROADCASTI128, build.VBROADCASTI32X4), from)
				} else {
					pairs[r] = apply(either(build.VINSERTI128, build.VINSERTI32X4), operand.U8(uint8(lane)), from, pairs[r])
				}
			}
		}
		picks := apply(build.VPADDW, neighbours, apply(build.VPMULLW, bothBytes, apply(build.VPSRLW, operand.U8(meshBits), u)))
		// 255f + 64 is the pair of bytes (64-f, f).
		weights := apply(build.VPADDW, byteOne, apply(build.VPMULLW, bytePair, apply(build.VPSRLW, operand.U8(10), shiftedUp(16-meshBits, u))))
		for r := range pairs {
			pairs[r] = apply(build.VPMADDUBSW, weights, apply(build.VPSHUFB, picks, pairs[r]))
		}
		v = shiftedUp(15-meshBits, v) // the top bit says which two rows
		var upper, lower reg.VecVirtual
		if wide {
			second := build.K()
			build.VPMOVW2M(v, second)
			upper, lower = apply(build.VPBLENDMW, pairs[1], pairs[0], second), apply(build.VPBLENDMW, pairs[2], pairs[1], second)
		} else {
			second := apply(build.VPSRAW, operand.U8(15), v)
			upper, lower = apply(build.VPBLENDVB, second, pairs[1], pairs[0]), apply(build.VPBLENDVB, second, pairs[2], pairs[1])
		}
		down := apply(either(build.VPAND, build.VPANDD), fraction, v)
		return apply(build.VPMULHRSW, sixtyFourth, apply(build.VPADDW, upper, apply(build.VPMULHRSW, down, apply(build.VPSUBW, upper, lower))))
	}
}

// improve has x and y of one point side by side, and those of two nodes.
func improve() {
	function("improveAVX2", "func(guesses, from *float32, count int, shifts *float32, columns, rows int, share float32)")
	guesses, from, above, columns := number("guesses"), number("from"), number("shifts"), number("columns")
	small := func(instruction any, operands ...operand.Op) reg.VecVirtual {
		return applyTo(build.XMM(), instruction, operands)
	}
	below, share := build.GP64(), build.XMM()
	build.LEAQ(at(above, columns, 8), below)
	build.Load(build.Param("share"), share)
	share = small(build.VBROADCASTSS, share)
	one := fours("one", 1, 0, 0, 0)
	lastNode := small(build.VPSUBD, one, small(build.VPINSRD, operand.U8(1), number("rows").As32(), small(build.VMOVQ, columns)))
	lastCell, farthest, nothing := small(build.VPSUBD, one, lastNode), small(build.VCVTDQ2PS, lastNode), zero().AsX()
	lerp := func(a, b, t reg.VecVirtual) reg.VecVirtual {
		return small(build.VADDPS, a, small(build.VMULPS, t, small(build.VSUBPS, a, b)))
	}
	loop(number("count"), 1, func(i reg.GPVirtual) {
		guess := small(build.VMOVQ, at(guesses, i, 8))
		position := small(build.VMULPS, fours("eighth", 0, 0, 0, 0x3e), small(build.VSUBPS, fours("floatHalf", 0, 0, 0, 0x3f), guess))
		position = small(build.VMINPS, farthest, small(build.VMAXPS, nothing, position))
		cell := small(build.VPMINSD, lastCell, small(build.VCVTTPS2DQ, position))
		shares := small(build.VSUBPS, small(build.VCVTDQ2PS, cell), position)
		column, node := build.GP64(), build.GP64()
		build.VMOVQ(cell, node)
		build.MOVL(node.As32(), column.As32())
		build.SHRQ(operand.U8(32), node)
		build.IMULQ(columns, node)
		build.ADDQ(column, node)
		sides := lerp(small(build.VMOVUPS, at(above, node, 8)), small(build.VMOVUPS, at(below, node, 8)), small(build.VMOVSHDUP, small(build.VMOVDDUP, shares)))
		shift := lerp(sides, small(build.VMOVHLPS, sides, sides), small(build.VMOVSLDUP, shares))
		build.VMOVQ(lerp(guess, small(build.VSUBPS, shift, small(build.VMOVQ, at(from, i, 8))), share), at(guesses, i, 8))
	})
	finish()
}
