//go:build !purego

package pixel

import "golang.org/x/sys/cpu"

// accelerated says whether the assembly may run. Tests turn it off to compare.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI2
