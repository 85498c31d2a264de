package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const weightBits = 14

func blendRows() {
	function("blendRowsAVX2", "func(dst []uint8, width, dstStride int, src []uint8, stride int, rows []struct{first, from, to int}, weights []int16)")
	dst, n, stride := base("dst"), number("width"), number("stride")
	entry, rows := base("rows"), length("rows")
	const firstAt, fromAt, toAt, entryBytes = 0, 8, 16, 24
	twice(n, 64, func() {
		rounding, zero := constant(1<<(weightBits-1)), zero()
		build.Label(label("row"))
		src, weights, taps := build.GP64(), build.GP64(), build.GP64()
		build.MOVQ(operand.Mem{Base: entry, Disp: firstAt}, src)
		build.IMULQ(stride, src)
		build.ADDQ(base("src"), src)
		build.MOVQ(operand.Mem{Base: entry, Disp: fromAt}, weights)
		build.MOVQ(operand.Mem{Base: entry, Disp: toAt}, taps)
		build.SUBQ(weights, taps)
		build.LEAQ(at(base("weights"), weights, 2), weights)
		eachRegister(n, func(x reg.GPVirtual) {
			var sums [4]reg.VecVirtual
			for i := range sums {
				sums[i] = copied(rounding)
			}
			row, weight, left := build.GP64(), build.GP64(), build.GP64()
			build.LEAQ(at(src, x, 1), row)
			build.MOVQ(weights, weight)
			build.MOVQ(taps, left)
			// add interleaves two rows, so that one multiply-add applies a pair of weights.
			add := func(second operand.Op, pair reg.VecVirtual) {
				first := copied(operand.Mem{Base: row})
				for i, bytes := range []reg.VecVirtual{apply(build.VPUNPCKLBW, second, first), apply(build.VPUNPCKHBW, second, first)} {
					for j, widen := range []any{build.VPUNPCKLBW, build.VPUNPCKHBW} {
						build.VPADDD(apply(build.VPMADDWD, pair, apply(widen, zero, bytes)), sums[2*i+j], sums[2*i+j])
					}
				}
			}
			build.Label(label("pair"))
			build.CMPQ(left, operand.Imm(1))
			build.JL(operand.LabelRef(label("store")))
			build.JE(operand.LabelRef(label("single")))
			add(at(row, stride, 1), apply(build.VPBROADCASTD, operand.Mem{Base: weight}))
			build.LEAQ(at(row, stride, 2), row)
			build.ADDQ(operand.Imm(4), weight)
			build.SUBQ(operand.Imm(2), left)
			build.JMP(operand.LabelRef(label("pair")))
			build.Label(label("single"))
			add(zero, apply(build.VPBROADCASTW, operand.Mem{Base: weight}))

			build.Label(label("store"))
			build.PREFETCHT0(at(row, stride, 8)) // the processor does not foresee the next rows of a wide image
			for _, sum := range sums {
				build.VPSRAD(operand.Imm(weightBits), sum, sum)
			}
			store(apply(build.VPACKUSWB, apply(build.VPACKSSDW, sums[3], sums[2]), apply(build.VPACKSSDW, sums[1], sums[0])), at(dst, x, 1))
		})
		build.ADDQ(number("dstStride"), dst)
		build.ADDQ(operand.Imm(entryBytes), entry)
		build.DECQ(rows)
		build.JNZ(operand.LabelRef(label("row")))
	})
}

// soften is blendRows for an odd number of weights that are bytes and sum to 256, which halves the work.
// Levels are moved down by 128, since the instruction takes one of its factors as signed.
func soften() {
	function("softenAVX2", "func(dst, src []uint8, width, rows, dstStep, srcStep, stride int, weights []uint8)")
	dst, n, rows := base("dst"), number("width"), number("rows")
	src, stride := base("src"), number("stride")
	weights, taps := base("weights"), length("weights")
	twice(n, 64, func() {
		sign, half, zero := words(0x8080), words(128), zero()
		signed := func(from operand.Mem) reg.VecVirtual { return apply(build.VPADDB, from, sign) }
		firstWeight := apply(build.VPSRLW, operand.U8(8), apply(build.VPBROADCASTB, operand.Mem{Base: weights}))
		build.Label(label("row"))
		eachRegister(n, func(x reg.GPVirtual) {
			row, tap := build.GP64(), build.GP64()
			build.LEAQ(at(src, x, 1), row)
			first, halves := signed(operand.Mem{Base: row}), []any{build.VPUNPCKLBW, build.VPUNPCKHBW}
			var sums [2]reg.VecVirtual
			for i, interleave := range halves {
				sums[i] = apply(build.VPMADDUBSW, apply(interleave, zero, first), firstWeight)
			}
			build.MOVQ(operand.U32(1), tap)
			build.Label(label("pair"))
			pair, upper, lower := apply(build.VPBROADCASTW, at(weights, tap, 1)), signed(at(row, stride, 1)), signed(at(row, stride, 2))
			for i, interleave := range halves {
				build.VPADDW(apply(build.VPMADDUBSW, apply(interleave, lower, upper), pair), sums[i], sums[i])
			}
			build.LEAQ(at(row, stride, 2), row)
			build.ADDQ(operand.Imm(2), tap)
			build.CMPQ(tap, taps)
			build.JLT(operand.LabelRef(label("pair")))
			levels := apply(build.VPACKSSWB, apply(build.VPMULHRSW, half, sums[1]), apply(build.VPMULHRSW, half, sums[0]))
			store(apply(build.VPADDB, sign, levels), at(dst, x, 1))
		})
		build.ADDQ(number("dstStep"), dst)
		build.ADDQ(number("srcStep"), src)
		build.DECQ(rows)
		build.JNZ(operand.LabelRef(label("row")))
	})
}
