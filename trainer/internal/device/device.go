// Package device runs computation graphs on the CPU or on one host's GPUs. Host arrays go in, a
// compiled program runs on every replica, and arrays come out.
package device

import (
	"fmt"
	"runtime"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"

	"foxing/internal/option"
)

// Options say where and how to compute. The zero value picks the GPUs if there are any.
type Options struct {
	Kind      string // auto, cpu, cuda or xla-cpu
	Replicas  int    // devices that share each batch; 0 means every GPU, or one CPU
	Precision string // auto, f32 or bf16
}

// Device is a backend and the number of its devices in use.
type Device struct {
	Name     string
	GPU      bool
	Replicas int
	DType    dtypes.DType // of activations; weights stay in f32
	backend  compute.Backend
	plainGo  bool
}

// Open connects to the device. A GPU that is present but unusable is an error.
func Open(options Options) (*Device, error) {
	kind := options.Kind
	if kind == "" || kind == "auto" {
		kind = "cpu"
		if hasGPU() {
			kind = "cuda"
		}
	}
	d := &Device{Replicas: max(options.Replicas, 1), DType: dtypes.Float32}
	var err error
	switch kind {
	case "cpu":
		d.Name, d.plainGo = fmt.Sprintf("CPU (%d threads)", runtime.GOMAXPROCS(0)), true
		// GoMLX's arenas never give memory back to the system, and a long run would use it all up.
		d.backend, err = gobackend.New("no_probe,activation_arena=false,constant_arena=false")
	case "xla-cpu":
		d.Name = "XLA on the CPU"
		d.backend, err = openXLACPU(d.Replicas)
	case "cuda":
		err = d.openCUDA(options.Precision)
	default:
		err = fmt.Errorf("unknown device %q: use auto, cpu, cuda or xla-cpu", kind)
	}
	if err != nil {
		return nil, err
	}
	available := d.backend.NumDevices()
	if d.GPU && options.Replicas == 0 {
		d.Replicas = available
	}
	if d.Replicas > available {
		d.Close()
		return nil, option.Errorf("{Devices|--devices} %d: %s has only %d", d.Replicas, d.Name, available)
	}
	switch options.Precision {
	case "f32":
		d.DType = dtypes.Float32
	case "bf16":
		d.DType = dtypes.BFloat16
	}
	return d, nil
}

// String describes the device for a log.
func (d *Device) String() string {
	precision := "f32"
	if d.DType == dtypes.BFloat16 {
		precision = "bf16"
	}
	if d.Replicas > 1 {
		return fmt.Sprintf("%s, %d devices, %s", d.Name, d.Replicas, precision)
	}
	return d.Name + ", " + precision
}

// CompilesQuickly reports whether a program for one more input shape costs next to nothing.
// XLA takes up to a minute for each.
func (d *Device) CompilesQuickly() bool { return d.plainGo }

// Close frees everything on the device.
func (d *Device) Close() { d.backend.Finalize() }
