package device

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/distributed"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/exceptions"

	"foxing/internal/option"
)

const replicaAxis = "replicas"

// Program is a function of arrays. It is compiled on first use, once for each set of input shapes.
type Program struct {
	device   *Device
	name     string
	build    func(inputs []*graph.Node) []*graph.Node
	compiled map[string]*graph.Graph
}

// Program returns the program that build describes. Every replica runs it on its own inputs.
func (d *Device) Program(name string, build func(inputs []*graph.Node) []*graph.Node) *Program {
	return &Program{device: d, name: name, build: build, compiled: map[string]*graph.Graph{}}
}

// SumOverReplicas adds up the values that x has on all replicas.
func SumOverReplicas(x *graph.Node) *graph.Node {
	if x.Graph().NumDevices() == 1 {
		return x
	}
	return x.Graph().Distributed().Along(replicaAxis).AllReduceOne(x, compute.ReduceOpSum)
}

// Run returns new arrays, which the caller frees, and leaves the inputs as they are unless they are spent.
func (p *Program) Run(inputs ...Array) (outputs []Array, err error) {
	// GoMLX reports errors by panicking.
	err = exceptions.TryCatch[error](func() { outputs = p.run(inputs) })
	switch {
	case err == nil:
		return outputs, nil
	case strings.Contains(strings.ToLower(err.Error()), "out of memory"):
		return nil, option.Errorf("the device is out of memory; work on fewer samples at once ({Accumulate|--accumulate}, {Batch|--batch}): %w", err)
	}
	return nil, fmt.Errorf("computing the %s on %s: %w", p.name, p.device, err)
}

func (p *Program) run(inputs []Array) []Array {
	replicas := p.device.Replicas
	var buffers []compute.Buffer
	var donated []bool
	for replica := range replicas {
		for _, input := range inputs {
			buffers = append(buffers, input.buffers[replica])
			donated = append(donated, input.spent && p.device.plainGo) // XLA would need it said when compiling
		}
	}
	results := p.compile(inputs).RunWithBuffers(buffers, donated, 0)
	outputs := make([]Array, len(results)/replicas)
	for i, result := range results {
		output := &outputs[i%len(outputs)]
		output.shape = result.Shape()
		output.buffers = append(output.buffers, p.take(result, i/len(outputs)))
	}
	return outputs
}

// take moves a result's buffer out of GoMLX's tensor.
func (p *Program) take(result *tensors.Tensor, replica int) compute.Buffer {
	buffer, err := result.DonateBuffer(p.device.backend, compute.DeviceNum(replica))
	check(err)
	return buffer
}

func (p *Program) compile(inputs []Array) *graph.Graph {
	var key strings.Builder
	for _, input := range inputs {
		key.WriteString(input.name + input.shape.String())
	}
	if g, ok := p.compiled[key.String()]; ok {
		return g
	}
	g := graph.NewGraph(p.device.backend, p.name)
	if replicas := p.device.Replicas; replicas > 1 {
		mesh, err := distributed.NewDeviceMesh([]int{replicas}, []string{replicaAxis})
		check(err)
		check(g.SetSPMD(mesh))
		devices := make([]compute.DeviceNum, replicas)
		for i := range devices {
			devices[i] = compute.DeviceNum(i)
		}
		check(g.SetDeviceAssignment(devices))
	}
	parameters := make([]*graph.Node, len(inputs))
	for i, input := range inputs {
		parameters[i] = graph.Parameter(g, cmp.Or(input.name, fmt.Sprint("input", i)), input.shape)
	}
	check(g.Compile(p.build(parameters)...))
	p.compiled[key.String()] = g
	return g
}

// check reports an error as GoMLX does, for [Program.Run] to catch.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
