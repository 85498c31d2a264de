//go:build ignore

// This program writes the AVX2 forms of the kernels in resize.go.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const weightBits = 14

func main() {
	ConstraintExpr("!purego")
	blendRows()
	blendTaps()
	Generate()
}

// half returns the rounding term in every 32-bit lane.
func half() reg.VecVirtual {
	scalar, all := GP32(), YMM()
	MOVL(U32(1<<(weightBits-1)), scalar)
	VMOVD(scalar, all.AsX())
	VPBROADCASTD(all.AsX(), all)
	return all
}

func blendRows() {
	TEXT("blendRowsAVX2", NOSPLIT, "func(dst, src []uint8, stride int, weights []int16)")
	Pragma("noescape")
	dst, last := Load(Param("dst").Base(), GP64()), Load(Param("dst").Len(), GP64())
	src, stride := Load(Param("src").Base(), GP64()), Load(Param("stride"), GP64())
	weights, taps := Load(Param("weights").Base(), GP64()), Load(Param("weights").Len(), GP64())
	rounding, zero, x := half(), YMM(), GP64()
	VPXOR(zero, zero, zero)
	XORQ(x, x)
	SUBQ(Imm(32), last)

	Label("block")
	var sums [4]reg.VecVirtual
	for i := range sums {
		sums[i] = YMM()
		VMOVDQA(rounding, sums[i])
	}
	row, weight, left := GP64(), GP64(), GP64()
	LEAQ(Mem{Base: src, Index: x, Scale: 1}, row)
	MOVQ(weights, weight)
	MOVQ(taps, left)
	// add interleaves two rows, so that one multiply-add applies a pair of weights.
	add := func(second Op, pair reg.VecVirtual) {
		first, low, high := YMM(), YMM(), YMM()
		VMOVDQU(Mem{Base: row}, first)
		VPUNPCKLBW(second, first, low)
		VPUNPCKHBW(second, first, high)
		for i, bytes := range []reg.VecVirtual{low, high} {
			for j, widen := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
				words := YMM()
				widen(zero, bytes, words)
				VPMADDWD(pair, words, words)
				VPADDD(words, sums[2*i+j], sums[2*i+j])
			}
		}
	}
	pair := YMM()
	Label("pair")
	CMPQ(left, Imm(1))
	JL(LabelRef("store"))
	JE(LabelRef("single"))
	VPBROADCASTD(Mem{Base: weight}, pair)
	add(Mem{Base: row, Index: stride, Scale: 1}, pair)
	LEAQ(Mem{Base: row, Index: stride, Scale: 2}, row)
	ADDQ(Imm(4), weight)
	SUBQ(Imm(2), left)
	JMP(LabelRef("pair"))
	Label("single")
	VPBROADCASTW(Mem{Base: weight}, pair)
	add(zero, pair)

	Label("store")
	for _, sum := range sums {
		VPSRAD(Imm(weightBits), sum, sum)
	}
	VPACKSSDW(sums[1], sums[0], sums[0])
	VPACKSSDW(sums[3], sums[2], sums[2])
	VPACKUSWB(sums[2], sums[0], sums[0])
	VMOVDQU(sums[0], Mem{Base: dst, Index: x, Scale: 1})
	Comment("The last block overlaps the one before it.")
	CMPQ(x, last)
	JE(LabelRef("done"))
	ADDQ(Imm(32), x)
	CMPQ(x, last)
	CMOVQGT(last, x)
	JMP(LabelRef("block"))
	Label("done")
	VZEROUPPER()
	RET()
}

func blendTaps() {
	TEXT("blendTapsAVX2", NOSPLIT, "func(dst, src []uint8, starts []int32, weights []int16, taps int)")
	Pragma("noescape")
	dst, src := Load(Param("dst").Base(), GP64()), Load(Param("src").Base(), GP64())
	starts, left := Load(Param("starts").Base(), GP64()), Load(Param("starts").Len(), GP64())
	weights, taps := Load(Param("weights").Base(), GP64()), Load(Param("taps"), GP64())
	rounding, third := half(), GP64()
	LEAQ(Mem{Base: taps, Index: taps, Scale: 2}, third)

	Label("four")
	TESTQ(left, left)
	JE(LabelRef("done"))
	var sums [4]reg.VecVirtual
	var from [4]reg.GPVirtual
	for i := range sums {
		sums[i], from[i] = YMM(), GP64()
		VPXOR(sums[i], sums[i], sums[i])
		MOVLQSX(Mem{Base: starts, Disp: 4 * i}, from[i])
		ADDQ(src, from[i])
	}
	tap := GP64()
	XORQ(tap, tap)
	Label("sixteen")
	for i, own := range []Mem{
		{Base: weights}, {Base: weights, Index: taps, Scale: 2}, {Base: weights, Index: taps, Scale: 4}, {Base: weights, Index: third, Scale: 2},
	} {
		words := YMM()
		VPMOVZXBW(Mem{Base: from[i], Index: tap, Scale: 1}, words)
		VPMADDWD(own, words, words)
		VPADDD(words, sums[i], sums[i])
	}
	ADDQ(Imm(32), weights)
	ADDQ(Imm(16), tap)
	CMPQ(tap, taps)
	JL(LabelRef("sixteen"))

	VPHADDD(sums[1], sums[0], sums[0])
	VPHADDD(sums[3], sums[2], sums[2])
	VPHADDD(sums[2], sums[0], sums[0])
	total, upper := sums[0].AsX(), XMM()
	VEXTRACTI128(Imm(1), sums[0], upper)
	VPADDD(upper, total, total)
	VPADDD(rounding.AsX(), total, total)
	VPSRAD(Imm(weightBits), total, total)
	VPACKSSDW(total, total, total)
	VPACKUSWB(total, total, total)
	VMOVD(total, Mem{Base: dst})
	LEAQ(Mem{Base: weights, Index: third, Scale: 2}, weights)
	ADDQ(Imm(4), dst)
	ADDQ(Imm(16), starts)
	SUBQ(Imm(4), left)
	JMP(LabelRef("four"))
	Label("done")
	VZEROUPPER()
	RET()
}
