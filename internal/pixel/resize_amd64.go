//go:build !purego

package pixel

import "golang.org/x/sys/cpu"

//go:generate go run resize_gen.go -out resize_amd64.s -stubs resize_stubs_amd64.go -pkg pixel

func blendRows(dst, src []uint8, stride int, weights []int16) {
	if !cpu.X86.HasAVX2 || len(dst) < rowLanes {
		blendRowsGo(dst, src, stride, weights)
		return
	}
	_ = src[(len(weights)-1)*stride+len(dst)-1]
	blendRowsAVX2(dst, src, stride, weights)
}

func blendTaps(dst, src []uint8, starts []int32, weights []int16, taps int) {
	if !cpu.X86.HasAVX2 {
		blendTapsGo(dst, src, starts, weights, taps)
		return
	}
	blendTapsAVX2(dst, src, starts, weights, taps)
}
