package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// limitHeapGrowth lets a small heap double between collections, as is usual. A large one is mostly
// fonts or pixels, which stay, so it grows by only so many megabytes, or by a fifth. Go's own memory
// limit would not do, as a run that needs more would collect without end.
func limitHeapGrowth(megabytes int) {
	const leastPercent, usualPercent = 20, 100
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	debug.SetGCPercent(min(max(100*(megabytes<<20)/max(int(sample[0].Value.Uint64()), 1), leastPercent), usualPercent))
	runtime.AddCleanup(new(*byte), limitHeapGrowth, megabytes) // after the next collection
}
