package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wide says that the code being written has the 512-bit registers of AVX-512.
var wide bool

func vector() reg.VecVirtual {
	if wide {
		return build.ZMM()
	}
	return build.YMM()
}

// either picks between AVX2's name for an instruction and AVX-512's.
func either(narrow, broad any) any {
	if wide {
		return broad
	}
	return narrow
}

// label keeps the labels of a kernel's two widths apart.
func label(name string) string {
	if wide {
		return name + "Wide"
	}
	return name
}

// twice writes a kernel for AVX-512 and then for AVX2. The first runs where the package's variable
// wide is set and n is at least so many. The code must not return.
func twice(n reg.Register, least uint32, code func()) {
	build.CMPB(operand.NewDataAddr(operand.Symbol{Name: "·wide"}, 0), operand.U8(0))
	build.JE(operand.LabelRef("narrow"))
	build.CMPQ(n, operand.U32(least))
	build.JLT(operand.LabelRef("narrow"))
	wide = true
	code()
	finish()
	wide = false
	build.Label("narrow")
	code()
	finish()
}

// eachBlock writes a kernel over n pixels, a multiple of a block. Prepare loads its constants and
// returns the code for one register of words. AVX-512 takes two blocks at once, and an odd one last.
func eachBlock(n reg.Register, prepare func() func(i reg.GPVirtual)) {
	twice(n, 2*block, func() {
		body := prepare()
		if !wide {
			loop(n, block, body)
			return
		}
		pairs := build.GP64()
		build.MOVQ(n, pairs)
		build.ANDQ(operand.I8(-2*block), pairs)
		loop(pairs, 2*block, body)
		build.CMPQ(pairs, n)
		build.JE(operand.LabelRef("even"))
		wide = false
		body(pairs)
		wide = true
		build.Label("even")
	})
}

// eachRegister writes a loop over n bytes, at least one register of them. Its last step overlaps
// the one before, so the code must not read what it writes.
func eachRegister(n reg.Register, body func(x reg.GPVirtual)) {
	step := uint32(vector().Size())
	last := build.GP64()
	build.LEAQ(operand.Mem{Base: n, Disp: -int(step)}, last)
	loop(n, step, func(x reg.GPVirtual) {
		build.CMPQ(x, last)
		build.CMOVQGT(last, x)
		body(x)
	})
}
