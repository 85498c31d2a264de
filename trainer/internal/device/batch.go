package device

import (
	"reflect"

	"github.com/gomlx/gomlx/core/graph"
)

// A batch is a generic struct of tensors with exported fields. Its form with [Host] goes through
// [Pack] and [Device.Shard] into a program, which gets it back with nodes from [Unpack].

// Pack lists the fields of a batch that are set, each under its name.
func Pack(batch any) (tensors []Host) {
	for field, value := range reflect.ValueOf(batch).Fields() {
		if !value.IsZero() {
			tensor := value.Interface().(Host)
			tensor.name = field.Name
			tensors = append(tensors, tensor)
		}
	}
	return tensors
}

// Unpack returns the batch that some of a program's inputs were packed from. A field that was not set is nil.
func Unpack[Batch any](inputs []*graph.Node) (batch Batch) {
	for _, input := range inputs {
		reflect.ValueOf(&batch).Elem().FieldByName(input.GetParameterName()).Set(reflect.ValueOf(input))
	}
	return batch
}
