package device_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/internal/device"
)

func residentBytes(t *testing.T) int {
	t.Helper()
	debug.FreeOSMemory()
	debug.FreeOSMemory() // the second collection empties the pools
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Fatal(err)
	}
	var mapped, resident int
	if _, err := fmt.Sscan(string(statm), &mapped, &resident); err != nil {
		t.Fatal(err)
	}
	return resident * os.Getpagesize()
}

func TestTheCPUGivesItsMemoryBack(t *testing.T) {
	const values, rounds = 2 << 20, 30
	before := residentBytes(t)
	for range rounds {
		d, err := device.Open(device.Options{Kind: "cpu"})
		if err != nil {
			t.Fatal(err)
		}
		input, err := d.Copy(device.NewHost(make([]float32, values), values))
		if err != nil {
			t.Fatal(err)
		}
		sum := d.Program("sum", func(in []*graph.Node) []*graph.Node {
			return []*graph.Node{graph.ReduceAllSum(graph.Concatenate([]*graph.Node{in[0], in[0]}, 0))}
		})
		if _, err := sum.Run(input); err != nil {
			t.Fatal(err)
		}
		d.Close()
	}
	if grown := residentBytes(t) - before; grown > rounds*values*4 {
		t.Errorf("%d runs left %d MB behind", rounds, grown>>20)
	}
}
