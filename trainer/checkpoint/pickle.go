package checkpoint

import (
	"errors"
	"fmt"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// readPickle reads the older format of weights, in which PIXEL was published. Unlike Python, the
// library runs none of a pickle's code.
func readPickle(path string) (tensorFile, error) {
	loaded, err := pytorch.Load(path)
	if err != nil {
		return tensorFile{}, damaged(path, err)
	}
	entries := map[any]any{}
	switch dictionary := loaded.(type) {
	case *types.OrderedDict:
		for key, entry := range dictionary.Map {
			entries[key] = entry.Value
		}
	case *types.Dict:
		for _, entry := range *dictionary {
			entries[entry.Key] = entry.Value
		}
	default:
		return tensorFile{}, damaged(path, errors.New("it holds no dictionary of tensors"))
	}
	f := tensorFile{path: path, tensors: map[string]tensor{}}
	for key, value := range entries {
		if t, ok := value.(*pytorch.Tensor); ok {
			if values := contiguous(t); values != nil {
				f.tensors[fmt.Sprint(key)] = floatTensor(t.Size, values)
			}
		}
	}
	return f, nil
}

// contiguous returns the values of a tensor of floats that lies in one piece, and otherwise nil.
func contiguous(tensor *pytorch.Tensor) []float32 {
	var values []float32
	switch storage := tensor.Source.(type) {
	case *pytorch.FloatStorage:
		values = storage.Data
	case *pytorch.HalfStorage:
		values = storage.Data
	case *pytorch.BFloat16Storage:
		values = storage.Data
	}
	size := 1
	for axis := len(tensor.Size) - 1; axis >= 0; axis-- {
		if tensor.Size[axis] > 1 && tensor.Stride[axis] != size {
			return nil
		}
		size *= tensor.Size[axis]
	}
	if tensor.StorageOffset < 0 || size < 0 || tensor.StorageOffset+size > len(values) {
		return nil
	}
	return values[tensor.StorageOffset:][:size]
}
