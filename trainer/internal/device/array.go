package device

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"golang.org/x/sync/errgroup"
)

// Number is an element type that travels between host and device.
type Number interface {
	uint8 | int32 | uint32 | float32
}

// Array is a tensor on the device: one buffer on each replica, all of one shape.
type Array struct {
	shape   shapes.Shape
	buffers []compute.Buffer
	spent   bool
	name    string // of its field in a batch
}

// Spent marks an input that a program may overwrite with its results. It can then only be freed.
func (a Array) Spent() Array {
	a.spent = true
	return a
}

// Free releases arrays at once. The garbage collector cannot see how full a GPU is.
func Free(arrays ...Array) {
	for _, array := range arrays {
		for _, buffer := range array.buffers {
			_ = buffer.Finalize() // fails only on a closed device, which holds nothing
		}
	}
}

// Host is a tensor in the host's memory.
type Host struct {
	shape shapes.Shape
	part  func(index, of int) any
	name  string // of its field in a batch
}

// NewHost wraps values, without copying them, as a tensor of the given dimensions.
func NewHost[T Number](values []T, dimensions ...int) Host {
	return Host{
		shape: shapes.Make(dtypes.FromGenericsType[T](), dimensions...),
		part: func(index, of int) any {
			size := len(values) / of
			return values[index*size : (index+1)*size]
		},
	}
}

// Copy gives every replica the whole tensor.
func (d *Device) Copy(tensor Host) (Array, error) {
	return d.upload(tensor.shape, func(int) any { return tensor.part(0, 1) })
}

// Fill gives every replica the vector that fill writes over zeros. On the CPU it is the only copy.
func (d *Device) Fill(size int, fill func([]float32) error) (Array, error) {
	if !d.plainGo {
		values := make([]float32, size)
		if err := fill(values); err != nil {
			return Array{}, err
		}
		return d.Copy(NewHost(values, size))
	}
	shape := shapes.Make(dtypes.Float32, size)
	buffer, values, err := d.backend.NewSharedBuffer(0, shape)
	if err != nil {
		return Array{}, err
	}
	return Array{shape: shape, buffers: []compute.Buffer{buffer}}, fill(values.([]float32))
}

// Shard cuts each tensor along its first axis and gives every replica an equal share.
func (d *Device) Shard(tensors ...Host) ([]Array, error) {
	arrays := make([]Array, len(tensors))
	// A copy to a GPU waits for the step that is running, so one after another they would take a step each.
	var copies errgroup.Group
	for i, tensor := range tensors {
		dimensions := slices.Clone(tensor.shape.Dimensions)
		dimensions[0] /= d.Replicas
		copies.Go(func() (err error) {
			arrays[i], err = d.upload(shapes.Make(tensor.shape.DType, dimensions...),
				func(replica int) any { return tensor.part(replica, d.Replicas) })
			arrays[i].name = tensor.name
			return err
		})
	}
	if err := copies.Wait(); err != nil {
		Free(arrays...)
		return nil, err
	}
	return arrays, nil
}

func (d *Device) upload(shape shapes.Shape, values func(replica int) any) (Array, error) {
	array := Array{shape: shape}
	for replica := range d.Replicas {
		buffer, err := d.backend.BufferFromFlatData(compute.DeviceNum(replica), values(replica), shape)
		if err != nil {
			Free(array)
			return Array{}, fmt.Errorf("copying to the device: %w", err)
		}
		array.buffers = append(array.buffers, buffer)
	}
	return array, nil
}

// Read returns an array that is the same on every replica.
func Read[T Number](array Array) ([]T, error) {
	return Gather[T](Array{shape: array.shape, buffers: array.buffers[:1]})
}

// Gather joins the replicas' shares along the first axis, undoing [Device.Shard].
func Gather[T Number](array Array) ([]T, error) {
	size := array.shape.Size()
	values := make([]T, size*len(array.buffers))
	for i, buffer := range array.buffers {
		if err := buffer.ToFlatData(values[i*size : (i+1)*size]); err != nil {
			return nil, fmt.Errorf("copying from the device: %w", err)
		}
	}
	return values, nil
}
