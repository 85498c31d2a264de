package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const block = 16

func greyToRGB() {
	function("greyToRGBAVX2", "func(dst, src []uint8)")
	dst, src := base("dst"), base("src")
	first := table("tripleFirst", func(i int) int { return i / 3 })
	last := table("tripleLast", func(i int) int { return (32 + i) / 3 })
	loop(length("src"), block, func(i reg.GPVirtual) {
		grey := build.YMM()
		build.VBROADCASTI128(at(src, i, 1), grey)
		build.VMOVDQU(apply(build.VPSHUFB, first, grey), operand.Mem{Base: dst})
		build.VMOVDQU(apply(build.VPSHUFB, last, grey).AsX(), operand.Mem{Base: dst, Disp: 32})
		build.ADDQ(operand.U8(3*block), dst)
	})
	finish()
}

func mirror() {
	function("mirrorAVX2", "func(dst, src []uint8)")
	dst, end, n := base("dst"), base("src"), length("dst")
	build.ADDQ(n, end)
	reverse := table("reverse", func(i int) int { return 15 - i%16 })
	loop(n, block, func(i reg.GPVirtual) {
		x := build.XMM()
		build.SUBQ(operand.U8(block), end)
		build.VMOVDQU(operand.Mem{Base: end}, x)
		build.VPSHUFB(reverse.AsX(), x, x)
		build.VMOVDQU(x, at(dst, i, 1))
	})
	finish()
}

// rounded returns the bytes of (sum + half) >> bits.
func rounded(sum, half reg.VecVirtual, bits uint8) reg.VecVirtual {
	return narrow(build.VPACKUSWB, apply(build.VPSRLW, operand.U8(bits), apply(build.VPADDW, half, sum)))
}

func blend() {
	function("blendAVX2", "func(dst, src []uint8, weight int)")
	dst, src, half := base("dst"), base("src"), words(128)
	weight := spread(build.VPBROADCASTW, number("weight"))
	rest := apply(build.VPSUBW, weight, words(256))
	loop(length("dst"), block, func(i reg.GPVirtual) {
		front := apply(build.VPMULLW, weight, apply(build.VPMOVZXBW, at(dst, i, 1)))
		back := apply(build.VPMULLW, rest, apply(build.VPMOVZXBW, at(src, i, 1)))
		build.VMOVDQU(rounded(apply(build.VPADDW, front, back), half, 8), at(dst, i, 1))
	})
	finish()
}

func shade() {
	function("shadeAVX2", "func(dst, mask []uint8, weight int)")
	dst, mask, half := base("dst"), base("mask"), words(128)
	weight := spread(build.VPBROADCASTW, number("weight"))
	loop(length("dst"), block, func(i reg.GPVirtual) {
		before, covered := build.XMM(), build.XMM()
		build.VMOVDQU(at(dst, i, 1), before)
		build.VMOVDQU(at(mask, i, 1), covered)
		after := rounded(apply(build.VPMULLW, weight, apply(build.VPMOVZXBW, before)), half, 8)
		build.VPBLENDVB(covered, after, before, after)
		build.VMOVDQU(after, at(dst, i, 1))
	})
	finish()
}

// blur takes any length from one block up: its last block overlaps the one before.
func blur() {
	function("blurAVX2", "func(dst, above, middle, below []uint8, channels int)")
	dst, channels, n, last := base("dst"), number("channels"), length("dst"), length("dst")
	rows := []reg.GPVirtual{base("above"), base("middle"), base("below")}
	build.SUBQ(operand.U8(block), last)
	half := words(8)
	oneTwoOne := func(term func(k int) reg.VecVirtual) reg.VecVirtual {
		middle := term(1)
		return apply(build.VPADDW, apply(build.VPADDW, term(0), term(2)), apply(build.VPADDW, middle, middle))
	}
	loop(n, block, func(i reg.GPVirtual) {
		columns := []reg.GPVirtual{i, build.GP64(), build.GP64()}
		build.CMPQ(i, last)
		build.CMOVQGT(last, i)
		build.LEAQ(at(i, channels, 1), columns[1])
		build.LEAQ(at(i, channels, 2), columns[2])
		sum := oneTwoOne(func(x int) reg.VecVirtual {
			return oneTwoOne(func(y int) reg.VecVirtual { return apply(build.VPMOVZXBW, at(rows[y], columns[x], 1)) })
		})
		build.VMOVDQU(rounded(sum, half, 4), at(dst, i, 1))
	})
	finish()
}

// fours stores the same four bytes eight times.
func fours(name string, bytes ...int) operand.Mem {
	return stored(name, func(i int) int { return bytes[i%4] })
}

// bilinear returns the code that samples src at eight positions in 16.16 fixed point, into dst.
func bilinear() func(u, v reg.VecVirtual, dst operand.Mem) {
	upper, lower, strideBytes := base("src"), build.GP64(), number("stride")
	// Two bytes early, so that the lower pair lands in the high half of each lane.
	build.LEAQ(at(upper, strideBytes, 1).Offset(-2), lower)
	stride := spread(build.VPBROADCASTD, strideBytes)
	lowWord := stored("lowWord", func(i int) int { return i&^3 | i&1 })
	sixtyFour, half := constant(64), fours("half", 0, 8, 0, 0)
	bytePair, byteOne := fours("bytePair", 255, 0, 255, 0), fours("byteOne", 64, 0, 64, 0)
	gather := func(from reg.Register, offsets reg.VecVirtual) reg.VecVirtual {
		result := zero()
		build.VPGATHERDD(apply(build.VPCMPEQD, offsets, offsets), at(from, offsets, 1), result)
		return result
	}
	return func(u, v reg.VecVirtual, dst operand.Mem) {
		x, y, corners := apply(build.VPSRLD, operand.U8(16), u), apply(build.VPSRLD, operand.U8(16), v), build.YMM()
		offsets := apply(build.VPADDD, x, apply(build.VPMULLD, stride, y))
		build.VPBLENDW(operand.U8(0xaa), gather(lower, offsets), gather(upper, offsets), corners)

		// 255f + 64 is the pair of bytes (64-f, f).
		right := apply(build.VPSRLW, operand.U8(10), apply(build.VPSHUFB, lowWord, u))
		pairs := apply(build.VPMADDUBSW, apply(build.VPADDW, byteOne, apply(build.VPMULLW, bytePair, right)), corners)
		down := apply(build.VPSRLD, operand.U8(26), apply(build.VPSLLD, operand.U8(16), v))
		weights := apply(build.VPOR, apply(build.VPSLLD, operand.U8(16), down), apply(build.VPSUBD, down, sixtyFour))
		sum := apply(build.VPADDD, half, apply(build.VPMADDWD, weights, pairs))

		levels := narrow(build.VPACKUSDW, apply(build.VPSRLD, operand.U8(12), sum))
		build.VPACKUSWB(levels, levels, levels)
		build.VMOVQ(levels, dst)
	}
}

func laneNumber(i int) int { return []int{i / 4, 0, 0, 0}[i%4] }

func laneNumbers() reg.VecVirtual { return table("lanes", laneNumber) }

func warp() {
	function("warpAVX2", "func(dst, src []uint8, stride, u, v, du, dv int)")
	dst, lanes := base("dst"), laneNumbers()
	var position, step [2]reg.VecVirtual
	for k, axis := range []string{"u", "v"} {
		delta := spread(build.VPBROADCASTD, number("d"+axis))
		position[k] = apply(build.VPADDD, spread(build.VPBROADCASTD, number(axis)), apply(build.VPMULLD, lanes, delta))
		step[k] = apply(build.VPSLLD, operand.U8(3), delta)
	}
	sample := bilinear()
	loop(length("dst"), 8, func(i reg.GPVirtual) {
		sample(position[0], position[1], at(dst, i, 1))
		for k := range position {
			build.VPADDD(step[k], position[k], position[k])
		}
	})
	finish()
}

func markBelow() {
	function("markBelowAVX2", "func(mask []uint8, thresholds, weights []float32, scale float32)")
	mask, thresholds, weights := base("mask"), base("thresholds"), base("weights")
	argument, err := build.Param("scale").Resolve()
	if err != nil {
		panic(fmt.Errorf("markBelow: %w", err))
	}
	scale := apply(build.VBROADCASTSS, argument.Addr)
	loop(length("mask"), block, func(i reg.GPVirtual) {
		const greater, inOrder = 0x1e, 0b11_01_10_00
		below := func(offset int) reg.VecVirtual {
			limit := apply(build.VMULPS, at(weights, i, 4).Offset(offset), scale)
			return apply(build.VCMPPS, operand.U8(greater), at(thresholds, i, 4).Offset(offset), limit)
		}
		both := apply(build.VPERMQ, operand.U8(inOrder), apply(build.VPACKSSDW, below(32), below(0)))
		marks := narrow(build.VPACKSSWB, both)
		build.VPOR(at(mask, i, 1), marks, marks)
		build.VMOVDQU(marks, at(mask, i, 1))
	})
	finish()
}

// stretch sums four taps for each pixel; weigh is the instruction that joins a cell and its weight.
func stretch(name string, weigh any) {
	// Offsets within a tapBlock.
	const weights, cellBase, size = 32, 160, 168
	function(name, "func(dst []int16, cells []uint8, taps *uint8)")
	dst, cells, taps := base("dst"), base("cells"), number("taps")
	loop(length("dst"), block, func(i reg.GPVirtual) {
		first, sum := build.GP64(), zero()
		build.MOVQ(operand.Mem{Base: taps, Disp: cellBase}, first)
		offsets := apply(build.VMOVDQU, operand.Mem{Base: taps})
		for tap := range 4 {
			window := build.YMM()
			build.VBROADCASTI128(at(cells, first, 1).Offset(tap), window)
			weight := operand.Mem{Base: taps, Disp: weights + 32*tap}
			build.VPADDW(apply(weigh, weight, apply(build.VPSHUFB, offsets, window)), sum, sum)
		}
		build.VMOVDQU(sum, at(dst, i, 2))
		build.ADDQ(operand.U32(size), taps)
	})
	finish()
}

func cover() {
	function("coverAVX2", "func(dst []uint8, row0, row1, row2, row3 []int16, weights *[4]int16)")
	dst, source, faintest := base("dst"), number("weights"), words(16)
	var rows [4]reg.GPVirtual
	var weights [4]reg.VecVirtual
	for tap := range rows {
		rows[tap] = base(fmt.Sprint("row", tap))
		weights[tap] = apply(build.VPBROADCASTW, operand.Mem{Base: source, Disp: 2 * tap})
	}
	loop(length("dst"), block, func(i reg.GPVirtual) {
		sum := apply(build.VPMULHRSW, at(rows[0], i, 2), weights[0])
		for tap := 1; tap < 4; tap++ {
			build.VPADDW(apply(build.VPMULHRSW, at(rows[tap], i, 2), weights[tap]), sum, sum)
		}
		build.VMOVDQU(narrow(build.VPACKSSWB, apply(build.VPCMPGTW, faintest, sum)), at(dst, i, 1))
	})
	finish()
}
