package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func word(name string) reg.VecVirtual { return spread(build.VPBROADCASTW, number(name)) }

func widened(slice, i reg.Register) reg.VecVirtual { return apply(build.VPMOVZXBW, at(slice, i, 1)) }

func shiftedUp(bits uint8, y reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPSLLW, operand.U8(bits), y)
}

// storeBytes clamps words to bytes.
func storeBytes(y reg.VecVirtual, to operand.Mem) {
	if wide {
		build.VPMOVUSWB(apply(build.VPMAXSW, zero(), y), to)
	} else {
		build.VMOVDQU(narrow(build.VPACKUSWB, y), to)
	}
}

func hash() {
	function("hashAVX2", "func(dst []uint8, start, key int)")
	dst, key, eight := base("dst"), spread(build.VPBROADCASTD, number("key")), constant(8)
	counter := apply(build.VPADDD, laneNumbers(), spread(build.VPBROADCASTD, number("start")))
	factors := []reg.VecVirtual{constant(0x9e3779b1), constant(0x85ebca6b), constant(0xc2b2ae35)}
	loop(length("dst"), 32, func(i reg.GPVirtual) {
		x := counter
		for _, factor := range factors {
			x = apply(build.VPMULLD, factor, x)
			x = apply(build.VPXOR, key, apply(build.VPXOR, x, apply(build.VPSRLD, operand.U8(15), x)))
		}
		build.VMOVDQU(x, at(dst, i, 1))
		build.VPADDD(eight, counter, counter)
	})
	finish()
}

func weave() {
	function("weaveAVX2", "func(dst []uint8, sums, before []int16, rows *[4][]int16, weights *[4]int16)")
	dst, sums, before, pointers, source := base("dst"), base("sums"), base("before"), number("rows"), number("weights")
	var rows [4]reg.GPVirtual
	for tap := range rows {
		rows[tap] = build.GP64()
		build.MOVQ(operand.Mem{Base: pointers, Disp: 24 * tap}, rows[tap])
	}
	eachBlock(length("dst"), func() func(reg.GPVirtual) {
		var weights [4]reg.VecVirtual
		for tap := range weights {
			weights[tap] = apply(build.VPBROADCASTW, operand.Mem{Base: source, Disp: 2 * tap})
		}
		return func(i reg.GPVirtual) {
			term := func(tap int) reg.VecVirtual { return apply(build.VPMULHRSW, at(rows[tap], i, 2), weights[tap]) }
			sum := apply(build.VPADDW, apply(build.VPADDW, term(0), term(1)), apply(build.VPADDW, term(2), term(3)))
			sum = apply(build.VPADDSW, at(before, i, 2), sum)
			store(sum, at(sums, i, 2))
			storeBytes(apply(build.VPSRAW, operand.U8(4), sum), at(dst, i, 1))
		}
	})
}

func mix() {
	function("mixAVX2", "func(dst, mask []uint8, level, share int)")
	dst, mask := base("dst"), base("mask")
	eachBlock(length("dst"), func() func(reg.GPVirtual) {
		level, share := word("level"), word("share")
		return func(i reg.GPVirtual) {
			before, cover := widened(dst, i), widened(mask, i)
			cover = apply(build.VPADDW, shiftedUp(7, cover), apply(build.VPSRLW, operand.U8(1), cover))
			change := apply(build.VPMULHRSW, apply(build.VPMULHRSW, share, cover), apply(build.VPSUBW, before, level))
			storeBytes(apply(build.VPADDW, before, change), at(dst, i, 1))
		}
	})
}

func ramp() {
	function("rampAVX2", "func(dst, src []uint8, from, to, gain int)")
	dst, src := base("dst"), base("src")
	eachBlock(length("dst"), func() func(reg.GPVirtual) {
		from, to, gain := word("from"), word("to"), word("gain")
		return func(i reg.GPVirtual) {
			rise := apply(build.VPMULHRSW, gain, shiftedUp(7, apply(build.VPSUBW, from, widened(src, i))))
			storeBytes(apply(build.VPADDSW, to, rise), at(dst, i, 1))
		}
	})
}

func offset() {
	function("offsetAVX2", "func(dst, plus, minus []uint8)")
	dst, plus, minus := base("dst"), base("plus"), base("minus")
	eachBlock(length("dst"), func() func(reg.GPVirtual) {
		return func(i reg.GPVirtual) {
			storeBytes(apply(build.VPSUBW, widened(minus, i), apply(build.VPADDW, widened(plus, i), widened(dst, i))), at(dst, i, 1))
		}
	})
}

func press() {
	function("pressAVX2", "func(dst, relief, pressure []uint8, paper, depth, cut, gain int)")
	dst, relief, pressure := base("dst"), base("relief"), base("pressure")
	eachBlock(length("dst"), func() func(reg.GPVirtual) {
		paper, depth, cut, gain := word("paper"), word("depth"), word("cut"), word("gain")
		return func(i reg.GPVirtual) {
			dark := shiftedUp(7, apply(build.VPSUBUSW, widened(relief, i), paper))
			taken := apply(build.VPSUBUSW, cut, apply(build.VPMULHRSW, dark, shiftedUp(4, widened(pressure, i))))
			ink := apply(build.VPMINSW, depth, apply(build.VPMULHRSW, gain, shiftedUp(3, taken)))
			storeBytes(apply(build.VPSUBW, ink, apply(build.VPMAXSW, paper, widened(dst, i))), at(dst, i, 1))
		}
	})
}

func moments() {
	function("momentsAVX2", "func(a, b []uint8, stride, width, height int, sums *[8]int32)")
	a, b, stride, ones := base("a"), base("b"), number("stride"), words(1)
	// Words come line by line, which on a large page no cache foresees.
	below := number("stride")
	build.SHLQ(operand.U8(5), below)
	inside := apply(build.VPCMPGTW, table("wordLanes", func(i int) int { return i / 2 * (1 - i%2) }), word("width"))
	sums := []reg.VecVirtual{zero(), zero(), zero(), zero(), zero()}
	loop(number("height"), 1, func(reg.GPVirtual) {
		row := func(from reg.GPVirtual) reg.VecVirtual {
			levels := apply(build.VPAND, inside, apply(build.VPMOVZXBW, operand.Mem{Base: from}))
			build.PREFETCHT1(at(from, below, 1))
			build.ADDQ(stride, from)
			return levels
		}
		x, y := row(a), row(b)
		for k, pair := range [][2]reg.VecVirtual{{x, ones}, {y, ones}, {x, x}, {y, y}, {x, y}} {
			build.VPADDD(apply(build.VPMADDWD, pair[0], pair[1]), sums[k], sums[k])
		}
	})
	fold := func(x, y reg.VecVirtual) reg.VecVirtual { return apply(build.VPHADDD, y, x) }
	out, last := number("sums"), fold(sums[4], sums[4])
	build.VMOVDQU(narrow(build.VPADDD, fold(fold(sums[0], sums[1]), fold(sums[2], sums[3]))), operand.Mem{Base: out})
	build.VMOVDQU(narrow(build.VPADDD, fold(last, last)), operand.Mem{Base: out, Disp: 16})
	finish()
}

// split and join give the place, among 48 bytes read, of each of the 48 written.
func split(i int) int { return i%block*3 + i/block }
func join(i int) int  { return i%3*block + i/3 }

func shuffleThree(name string, source func(int) int) {
	function(name, "func(rgb, red, green, blue []uint8)")
	rgb, planes := base("rgb"), []reg.GPVirtual{base("red"), base("green"), base("blue")}
	var picks [3][3]reg.VecVirtual
	for k := range 9 {
		picks[k/3][k%3] = table(fmt.Sprint(name, k), func(i int) int {
			if from := source(k/3*block + i%block); from/block == k%3 {
				return from % block
			}
			return 0x80 // gives zero
		})
	}
	loop(length("red"), block, func(i reg.GPVirtual) {
		var from, to [3]operand.Mem
		for k, plane := range planes {
			from[k], to[k] = operand.Mem{Base: rgb, Disp: k * block}, at(plane, i, 1)
		}
		if name == "joinAVX2" {
			from, to = to, from
		}
		for k := range to {
			sum := zero()
			for part := range from {
				build.VPOR(apply(build.VPSHUFB, picks[k][part], apply(build.VBROADCASTI128, from[part])), sum, sum)
			}
			build.VMOVDQU(sum.AsX(), to[k])
		}
		build.ADDQ(operand.U8(3*block), rgb)
	})
	finish()
}
