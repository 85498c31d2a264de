package report

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// peakMemory returns the most bytes that the process has had in memory. A GPU's own are not among them.
func peakMemory() float64 {
	// On Linux, getrusage would count the peak of the program that started this one too.
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	if _, err := fmt.Sscan(line, &kilobytes); err == nil {
		return kilobytes * 1024
	}
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a wrong argument
	return float64(usage.Maxrss)                       // which macOS gives in bytes
}
