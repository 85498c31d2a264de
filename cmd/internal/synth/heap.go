package synth

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// limitHeapGrowth lets a small heap double between collections, as is usual, but a large one grow by
// less: it is then mostly fonts or large pages, which stay. It runs again after each collection.
// Go's own memory limit would not do, as a run that needs more would collect without end.
func limitHeapGrowth(struct{}) {
	const aim = 175 << 20 // with the program itself, under 300 MB
	const leastPercent, usualPercent = 20, 100
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int(sample[0].Value.Uint64()), 1)
	debug.SetGCPercent(min(max(100*(aim-live)/live, leastPercent), usualPercent))
	runtime.AddCleanup(new(*byte), limitHeapGrowth, struct{}{})
}
