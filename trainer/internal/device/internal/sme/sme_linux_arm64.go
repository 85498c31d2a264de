package sme

import "syscall"

func init() {
	const getVectorLength, lengthMask, assumedBytes = 64, 0xffff, 64 // PR_SME_GET_VL
	length, _, failure := syscall.RawSyscall(syscall.SYS_PRCTL, getVectorLength, 0, 0)
	if failure == 0 && length&lengthMask != assumedBytes {
		_ = syscall.Setenv("GOMLX_GO_SIMD_SME", "0") // fails only for a malformed name
	}
}
