package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const weightBits = 14

func blendRows() {
	function("blendRowsAVX2", "func(dst, src []uint8, stride int, weights []int16)")
	dst, last := base("dst"), length("dst")
	src, stride := base("src"), number("stride")
	weights, taps := base("weights"), length("weights")
	rounding, zero, x := constant(1<<(weightBits-1)), zero(), build.GP64()
	build.XORQ(x, x)
	build.SUBQ(operand.Imm(32), last)

	build.Label("block")
	var sums [4]reg.VecVirtual
	for i := range sums {
		sums[i] = build.YMM()
		build.VMOVDQA(rounding, sums[i])
	}
	row, weight, left := build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: src, Index: x, Scale: 1}, row)
	build.MOVQ(weights, weight)
	build.MOVQ(taps, left)
	// add interleaves two rows, so that one multiply-add applies a pair of weights.
	add := func(second operand.Op, pair reg.VecVirtual) {
		first, low, high := build.YMM(), build.YMM(), build.YMM()
		build.VMOVDQU(operand.Mem{Base: row}, first)
		build.VPUNPCKLBW(second, first, low)
		build.VPUNPCKHBW(second, first, high)
		for i, bytes := range []reg.VecVirtual{low, high} {
			for j, widen := range []func(...operand.Op){build.VPUNPCKLBW, build.VPUNPCKHBW} {
				words := build.YMM()
				widen(zero, bytes, words)
				build.VPMADDWD(pair, words, words)
				build.VPADDD(words, sums[2*i+j], sums[2*i+j])
			}
		}
	}
	pair := build.YMM()
	build.Label("pair")
	build.CMPQ(left, operand.Imm(1))
	build.JL(operand.LabelRef("store"))
	build.JE(operand.LabelRef("single"))
	build.VPBROADCASTD(operand.Mem{Base: weight}, pair)
	add(operand.Mem{Base: row, Index: stride, Scale: 1}, pair)
	build.LEAQ(operand.Mem{Base: row, Index: stride, Scale: 2}, row)
	build.ADDQ(operand.Imm(4), weight)
	build.SUBQ(operand.Imm(2), left)
	build.JMP(operand.LabelRef("pair"))
	build.Label("single")
	build.VPBROADCASTW(operand.Mem{Base: weight}, pair)
	add(zero, pair)

	build.Label("store")
	for _, sum := range sums {
		build.VPSRAD(operand.Imm(weightBits), sum, sum)
	}
	build.VPACKSSDW(sums[1], sums[0], sums[0])
	build.VPACKSSDW(sums[3], sums[2], sums[2])
	build.VPACKUSWB(sums[2], sums[0], sums[0])
	build.VMOVDQU(sums[0], operand.Mem{Base: dst, Index: x, Scale: 1})
	build.Comment("The last block overlaps the one before it.")
	build.CMPQ(x, last)
	build.JE(operand.LabelRef("done"))
	build.ADDQ(operand.Imm(32), x)
	build.CMPQ(x, last)
	build.CMOVQGT(last, x)
	build.JMP(operand.LabelRef("block"))
	build.Label("done")
	finish()
}
