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

func blendTaps() {
	function("blendTapsAVX2", "func(dst, src []uint8, starts []int32, weights []int16, taps int)")
	dst, src := base("dst"), base("src")
	starts, left := base("starts"), length("starts")
	weights, taps := base("weights"), number("taps")
	rounding, third := constant(1<<(weightBits-1)), build.GP64()
	build.LEAQ(operand.Mem{Base: taps, Index: taps, Scale: 2}, third)

	build.Label("four")
	build.TESTQ(left, left)
	build.JE(operand.LabelRef("done"))
	var sums [4]reg.VecVirtual
	var from [4]reg.GPVirtual
	for i := range sums {
		sums[i], from[i] = build.YMM(), build.GP64()
		build.VPXOR(sums[i], sums[i], sums[i])
		build.MOVLQSX(operand.Mem{Base: starts, Disp: 4 * i}, from[i])
		build.ADDQ(src, from[i])
	}
	tap := build.GP64()
	build.XORQ(tap, tap)
	build.Label("sixteen")
	for i, own := range []operand.Mem{
		{Base: weights}, {Base: weights, Index: taps, Scale: 2}, {Base: weights, Index: taps, Scale: 4}, {Base: weights, Index: third, Scale: 2},
	} {
		words := build.YMM()
		build.VPMOVZXBW(operand.Mem{Base: from[i], Index: tap, Scale: 1}, words)
		build.VPMADDWD(own, words, words)
		build.VPADDD(words, sums[i], sums[i])
	}
	build.ADDQ(operand.Imm(32), weights)
	build.ADDQ(operand.Imm(16), tap)
	build.CMPQ(tap, taps)
	build.JL(operand.LabelRef("sixteen"))

	build.VPHADDD(sums[1], sums[0], sums[0])
	build.VPHADDD(sums[3], sums[2], sums[2])
	build.VPHADDD(sums[2], sums[0], sums[0])
	total, upper := sums[0].AsX(), build.XMM()
	build.VEXTRACTI128(operand.Imm(1), sums[0], upper)
	build.VPADDD(upper, total, total)
	build.VPADDD(rounding.AsX(), total, total)
	build.VPSRAD(operand.Imm(weightBits), total, total)
	build.VPACKSSDW(total, total, total)
	build.VPACKUSWB(total, total, total)
	build.VMOVD(total, operand.Mem{Base: dst})
	build.LEAQ(operand.Mem{Base: weights, Index: third, Scale: 2}, weights)
	build.ADDQ(operand.Imm(4), dst)
	build.ADDQ(operand.Imm(16), starts)
	build.SUBQ(operand.Imm(4), left)
	build.JMP(operand.LabelRef("four"))
	build.Label("done")
	finish()
}
