package page

import (
	"os"
	"syscall"
	"unsafe"
)

// allocate asks for huge pages behind a large image. Touching 12 MB for the first time then takes
// six faults in place of three thousand, and walking down a column misses the TLB less.
func allocate(size int) []uint8 {
	const least = 4 << 20
	pixels := make([]uint8, size)
	if size >= least && uintptr(unsafe.Pointer(&pixels[0]))%uintptr(os.Getpagesize()) == 0 {
		_ = syscall.Madvise(pixels, syscall.MADV_HUGEPAGE) // only advice
	}
	return pixels
}
