//go:build !purego

package pixel

import "golang.org/x/sys/cpu"

// accelerated says whether the assembly may run. Tests turn it off to compare.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// wide lets some of it use AVX-512. The first CPUs with that slow down under it, and lack VBMI.
var wide = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VBMI
