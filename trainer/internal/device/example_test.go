package device_test

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/testenv"
	"foxing/trainer/internal/device"
)

func ExampleDevice_Program() {
	d := testenv.Must(device.Open(device.Options{Kind: "cpu"}))
	defer d.Close()
	square := d.Program("square", func(in []*graph.Node) []*graph.Node { return []*graph.Node{graph.Square(in[0])} })
	inputs := testenv.Must(d.Shard(device.NewHost([]float32{1, 2, 3}, 3)))
	outputs := testenv.Must(square.Run(inputs...))
	defer device.Free(append(inputs, outputs...)...)
	fmt.Println(device.Gather[float32](outputs[0]))
	// Output: [1 4 9] <nil>
}
