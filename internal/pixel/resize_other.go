//go:build !amd64 || purego

package pixel

func blendRows(dst, src []uint8, stride int, weights []int16) { blendRowsGo(dst, src, stride, weights) }

func blendTaps(dst, src []uint8, starts []int32, weights []int16, taps int) {
	blendTapsGo(dst, src, starts, weights, taps)
}
