//go:build !amd64 || purego

package pixel

var accelerated, wide bool

// These let the package compile without its assembly. They are never called.

func greyToRGBAVX2(_, _ []uint8)                                               {}
func mirrorAVX2(_, _ []uint8)                                                  {}
func blendAVX2(_, _ []uint8, _ int)                                            {}
func shadeAVX2(_, _ []uint8, _ int)                                            {}
func blurAVX2(_, _, _, _ []uint8, _ int)                                       {}
func warpAVX2(_, _ []uint8, _, _, _, _, _ int)                                 {}
func markBelowAVX2(_ []uint8, _, _ []float32, _ float32)                       {}
func stretchAVX2(_ []int16, _ []uint8, _ *uint8)                               {}
func coverAVX2(_ []uint8, _, _, _, _ []int16, _ *[4]int16)                     {}
func addAVX2(_, _, _ []uint8)                                                  {}
func subtractAVX2(_, _, _ []uint8)                                             {}
func adlerAVX2(_ []uint8) (sum, weighted uint32)                               { return 0, 0 }
func repeatsAVX2(_, _ []uint8)                                                 {}
func splineAVX2(_ []int16, _ []uint8, _ *uint8)                                {}
func planCellsAVX2(_ []int32, _, _, _ int, _, _, _, _ []int32, _ []uint8)      {}
func remapAVX2(_, _ []uint8, _ int, _ []int32)                                 {}
func improveAVX2(_, _ *float32, _ int, _ *float32, _, _ int, _ float32)        {}
func softenAVX2(_, _ []uint8, _, _, _, _, _ int, _ []uint8)                    {}
func penAVX2(_ []uint8, _, _, _ int, _ *float32)                               {}
func hashAVX2(_ []uint8, _, _ int)                                             {}
func weaveAVX2(_ []uint8, _, _ []int16, _ *[4][]int16, _ *[4]int16)            {}
func mixAVX2(_, _ []uint8, _, _ int)                                           {}
func rampAVX2(_, _ []uint8, _, _, _ int)                                       {}
func offsetAVX2(_, _, _ []uint8)                                               {}
func pressAVX2(_, _, _ []uint8, _, _, _, _ int)                                {}
func momentsAVX2(_, _ []uint8, _, _, _ int, _ *[8]int32)                       {}
func splitAVX2(_, _, _, _ []uint8)                                             {}
func joinAVX2(_, _, _, _ []uint8)                                              {}
func transposeAVX2(_, _ []uint8, _, _ int)                                     {}
func stampEveryAVX2(_ []uint8, _ int, _ []Mark, _ int)                         {}
func blendRowsAVX2(_ []uint8, _, _ int, _ []uint8, _ int, _ []taps, _ []int16) {}
func quantiseAVX2(_ []uint8, _ int, _ *int16)                                  {}

func packAVX2(_ *uint8, _ []uint8, _ *uint64, _, _ uint64) (written int, pending, count uint64) {
	return 0, 0, 0
}

func packAVX512(_ *uint8, _ []uint8, _ *[2][256]uint8, _, _ uint64) (written int, pending, count uint64) {
	return 0, 0, 0
}
