//go:build !purego

package pixel

//go:generate go run resize_gen.go -out resize_amd64.s -stubs resize_stubs_amd64.go -pkg pixel

func blendRows(dst, src []uint8, stride int, weights []int16) {
	if !accelerated || len(dst) < rowLanes {
		blendRowsGo(dst, src, stride, weights)
		return
	}
	_ = src[(len(weights)-1)*stride+len(dst)-1]
	blendRowsAVX2(dst, src, stride, weights)
}

func blendTaps(dst, src []uint8, starts []int32, weights []int16, taps int) {
	if !accelerated {
		blendTapsGo(dst, src, starts, weights, taps)
		return
	}
	blendTapsAVX2(dst, src, starts, weights, taps)
}
