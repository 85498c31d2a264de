package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// packWide is pack for AVX-512. It looks up 64 codes at once and joins them in fours, so that only
// those are appended one by one. The tables hold each code's low byte, and then its other four bits
// below its length. The pending bits are at the bottom of their word.
func packWide() {
	function("packAVX512", "func(out *uint8, symbols []uint8, tables *[2][256]uint8, pending, count uint64) (written int, newPending, newCount uint64)")
	wide = true
	defer func() { wide = false }()
	const lengthsAt = 128
	scratch := build.AllocLocal(2 * lengthsAt)
	out, symbols, source := number("out"), base("symbols"), number("tables")
	pending, count := number("pending"), number("count")
	var quarters [8]reg.VecVirtual
	for i := range quarters {
		quarters[i] = copied(operand.Mem{Base: source, Disp: 64 * i})
	}
	codeBits, ones, lowWord, lowHalf, nothing := words(0x0fff), words(1), constant(0xffff), apply(build.VPSRLQ, operand.U8(32), words(0xffff)), zero()
	loop(length("symbols"), 64, func(i reg.GPVirtual) {
		indices, upper := copied(at(symbols, i, 1)), build.K()
		build.VPMOVB2M(indices, upper)
		lookUp := func(table []reg.VecVirtual) reg.VecVirtual {
			low, high := copied(indices), copied(indices)
			build.VPERMI2B(table[1], table[0], low)
			build.VPERMI2B(table[3], table[2], high)
			return apply(build.VPBLENDMB, high, low, upper)
		}
		low, high := lookUp(quarters[:4]), lookUp(quarters[4:])
		for half, interleave := range []any{build.VPUNPCKLBW, build.VPUNPCKHBW} {
			entries := apply(interleave, high, low)
			codes, lengths := apply(build.VPANDD, codeBits, entries), apply(build.VPSRLW, operand.U8(12), entries)
			codes = apply(build.VPORD, apply(build.VPANDD, lowWord, codes),
				apply(build.VPSLLVD, apply(build.VPANDD, lowWord, lengths), apply(build.VPSRLD, operand.U8(16), codes)))
			first := apply(build.VPANDD, lowHalf, apply(build.VPMADDWD, ones, lengths))
			codes = apply(build.VPORD, apply(build.VPANDD, lowHalf, codes), apply(build.VPSLLVQ, first, apply(build.VPSRLQ, operand.U8(32), codes)))
			store(codes, scratch.Offset(64*half))
			store(apply(build.VPSADBW, nothing, lengths), scratch.Offset(lengthsAt+64*half))
		}
		for group := range 16 {
			// Interleaving keeps to lanes of 16 symbols, of which each half has eight.
			place := group/2%2*64 + group/4*16 + group%2*8
			bits, whole := build.GP64(), build.GP64()
			build.SHLXQ(count, scratch.Offset(place), bits)
			build.ORQ(bits, pending)
			build.ADDQ(scratch.Offset(lengthsAt+place), count)
			build.MOVQ(pending, operand.Mem{Base: out})
			build.MOVL(count.As32(), whole.As32())
			build.ANDL(operand.U8(56), whole.As32())
			build.ANDL(operand.U8(7), count.As32())
			build.SHRXQ(whole, pending, pending)
			build.SHRL(operand.U8(3), whole.As32())
			build.ADDQ(whole, out)
		}
	})
	build.SUBQ(number("out"), out)
	for i, result := range []reg.GPVirtual{out, pending, count} {
		build.Store(result, build.ReturnIndex(i))
	}
	finish()
}
