// Command gen writes the AVX2 kernels of package pixel, some with a branch for AVX-512. Run it with go generate.
//
// Every kernel expects its caller to have checked all lengths, and to pass at least one whole step.
package main

import (
	"reflect"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	greyToRGB()
	mirror()
	blend()
	shade()
	blur()
	warp()
	markBelow()
	stretch("stretchAVX2", build.VPAND)
	stretch("splineAVX2", build.VPMULHRSW)
	cover()
	bytewise("addAVX2", build.VPADDB)
	bytewise("subtractAVX2", build.VPSUBB)
	adler()
	repeats()
	pack()
	packWide()
	planCells()
	remap()
	improve()
	hash()
	weave()
	mix()
	ramp()
	offset()
	press()
	moments()
	shuffleThree("splitAVX2", split)
	shuffleThree("joinAVX2", join)
	quantise()
	transpose()
	stamp()
	blendRows()
	soften()
	pen()
	build.Generate()
}

func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func load(c gotypes.Component) reg.GPVirtual {
	r := build.GP64()
	build.Load(c, r)
	return r
}

func number(name string) reg.GPVirtual { return load(build.Param(name)) }
func base(name string) reg.GPVirtual   { return load(build.Param(name).Base()) }
func length(name string) reg.GPVirtual { return load(build.Param(name).Len()) }

// at addresses element i of a slice whose elements have the given size.
func at(slice, i reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: slice, Index: i, Scale: size}
}

// loop emits: i := 0; do { body(i); i += step } while i < n.
func loop(n reg.Register, step uint32, body func(i reg.GPVirtual)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label("loop"))
	body(i)
	build.ADDQ(operand.U32(step), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef(label("loop")))
}

// apply emits an instruction whose result goes to a new register. Avo's instructions have
// many signatures, hence the reflection.
func apply(instruction any, operands ...operand.Op) reg.VecVirtual {
	return applyTo(vector(), instruction, operands)
}

func applyTo(result reg.VecVirtual, instruction any, operands []operand.Op) reg.VecVirtual {
	var arguments []reflect.Value
	for _, op := range append(operands, result) {
		if whole, ok := op.(reg.VecVirtual); ok && !wide && whole.Size() == 64 {
			op = whole.AsY()
		}
		arguments = append(arguments, reflect.ValueOf(op))
	}
	reflect.ValueOf(instruction).Call(arguments)
	return result
}

// spread fills a register with copies of the low bits of value; broadcast decides how many.
func spread(broadcast func(...operand.Op), value reg.Register) reg.VecVirtual {
	x := build.XMM()
	build.VMOVQ(value, x)
	return apply(broadcast, x)
}

// constant fills a register with copies of 32 bits.
func constant(value uint32) reg.VecVirtual {
	r := build.GP64()
	build.MOVL(operand.U32(value), r.As32())
	return spread(build.VPBROADCASTD, r)
}

func words(value uint16) reg.VecVirtual { return constant(uint32(value) * 0x10001) }

func zero() reg.VecVirtual {
	y := vector()
	build.VXORPS(y, y, y)
	return y
}

func copied(from operand.Op) reg.VecVirtual {
	return apply(either(build.VMOVDQU, build.VMOVDQU64), from)
}

func store(y reg.VecVirtual, to operand.Mem) { build.VMOVUPS(y, to) }

var tables = map[string]operand.Mem{}

// table loads a register with the bytes that entry gives.
func table(name string, entry func(i int) int) reg.VecVirtual {
	return apply(build.VMOVDQU, stored(name, entry))
}

// stored is table without the register.
func stored(name string, entry func(i int) int) operand.Mem {
	if data, written := tables[name]; written {
		return data
	}
	data := build.GLOBL(name, build.RODATA|build.NOPTR)
	tables[name] = data
	for word := range 8 {
		var value uint64
		for i := range 8 {
			value |= uint64(uint8(entry(8*word+i))) << (8 * i)
		}
		build.DATA(8*word, operand.U64(value))
	}
	return data
}

// narrow packs the two halves of y into one 128-bit register of elements half as wide.
func narrow(packer func(...operand.Op), y reg.VecVirtual) reg.VecVirtual {
	x := build.XMM()
	build.VEXTRACTI128(operand.U8(1), y, x)
	packer(x, y.AsX(), x)
	return x
}
