package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const chunk = 32

func bytewise(name string, instruction func(...operand.Op)) {
	function(name, "func(dst, a, b []uint8)")
	dst, a, b := base("dst"), base("a"), base("b")
	loop(length("dst"), block, func(i reg.GPVirtual) {
		x := build.XMM()
		build.VMOVDQU(at(a, i, 1), x)
		instruction(at(b, i, 1), x, x)
		build.VMOVDQU(x, at(dst, i, 1))
	})
	finish()
}

// adler sums the bytes, and sums them again weighted by their distance from the end.
func adler() {
	function("adlerAVX2", "func(data []uint8) (sum, weighted uint32)")
	data, ones, nothing := base("data"), words(1), zero()
	distances := table("distances", func(i int) int { return chunk - i })
	sum, earlier, weighted := zero(), zero(), zero()
	loop(length("data"), chunk, func(i reg.GPVirtual) {
		bytes := apply(build.VMOVDQU, at(data, i, 1))
		build.VPADDD(sum, earlier, earlier)
		build.VPADDD(apply(build.VPSADBW, nothing, bytes), sum, sum)
		build.VPADDD(apply(build.VPMADDWD, ones, apply(build.VPMADDUBSW, distances, bytes)), weighted, weighted)
	})
	build.VPADDD(apply(build.VPSLLD, operand.U8(5), earlier), weighted, weighted)
	for i, lanes := range []reg.VecVirtual{sum, weighted} {
		x, total := narrow(build.VPADDD, lanes), build.GP32()
		build.VPHADDD(x, x, x)
		build.VPHADDD(x, x, x)
		build.VMOVD(x, total)
		build.Store(total, build.ReturnIndex(i))
	}
	finish()
}

func repeats() {
	function("repeatsAVX2", "func(flags, data []uint8)")
	flags, data := base("flags"), base("data")
	loop(length("flags"), 1, func(i reg.GPVirtual) {
		here := operand.Mem{Base: data}
		differences := apply(build.VPXOR, here.Offset(1), apply(build.VMOVDQU, here))
		build.VPTEST(differences, differences)
		build.SETEQ(at(flags, i, 1))
		build.ADDQ(operand.U8(chunk), data)
	})
	finish()
}

// pack uses no vectors: its gain is from BMI2's shifts, which Go emits only with GOAMD64=v3.
func pack() {
	function("packAVX2", "func(out *uint8, symbols []uint8, codes *uint64, pending, count uint64) (written int, newPending, newCount uint64)")
	out, symbols, codes := number("out"), base("symbols"), number("codes")
	pending, count := number("pending"), number("count")
	loop(length("symbols"), chunk, func(i reg.GPVirtual) {
		for group := 0; group < chunk; group += 4 {
			// Four codes are joined apart from the pending bits, so that groups overlap in time.
			joined, bits := build.GP64(), build.GP64()
			for k := range 4 {
				code := build.GP64()
				build.MOVBLZX(at(symbols, i, 1).Offset(group+k), code.As32())
				if k == 0 {
					build.MOVQ(at(codes, code, 8), joined)
					build.MOVL(joined.As32(), bits.As32())
					continue
				}
				build.MOVQ(at(codes, code, 8), code)
				build.SHRXQ(code, joined, joined)
				build.ORQ(code, joined)
				build.ADDL(code.As32(), bits.As32())
			}
			build.SHRXQ(bits, pending, pending)
			build.ORQ(joined, pending)
			build.ADDL(count.As32(), bits.As32())
			word := build.GP64()
			build.MOVL(bits.As32(), word.As32())
			build.NEGL(word.As32())
			build.SHRXQ(word, pending, word)
			build.MOVQ(word, operand.Mem{Base: out})
			build.MOVL(bits.As32(), count.As32())
			build.ANDL(operand.U8(7), count.As32())
			build.SHRL(operand.U8(3), bits.As32())
			build.ADDQ(bits, out)
		}
	})
	build.SUBQ(number("out"), out)
	for i, result := range []reg.GPVirtual{out, pending, count} {
		build.Store(result, build.ReturnIndex(i))
	}
	build.RET()
}
