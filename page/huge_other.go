//go:build !linux

package page

func allocate(size int) []uint8 { return make([]uint8, size) }
