//go:build !amd64 || purego

package pixel

func stampEvery(dst []uint8, stride int, marks []Mark, step int) {
	stampEveryGo(dst, stride, marks, step)
}
