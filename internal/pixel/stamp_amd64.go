//go:build !purego

package pixel

//go:generate go run stamp_gen.go -out stamp_amd64.s

func stampEvery(dst []uint8, stride int, marks []Mark, step int) {
	if !accelerated {
		stampEveryGo(dst, stride, marks, step)
		return
	}
	stampEveryAVX2(dst, stride, marks, step)
}

//go:noescape
func stampEveryAVX2(dst []uint8, stride int, marks []Mark, step int)
