package checkpoint

import (
	"errors"
	"fmt"
	"io"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// readPickle reads the older format of weights, in which PIXEL was published. Unlike Python, the
// library runs none of a pickle's code.
func readPickle(path string) (tensorFile, error) {
	loaded, err := pytorch.LoadWithUnpickler(path, func(r io.Reader) pickle.Unpickler {
		u := pickle.NewUnpickler(r)
		u.FindClass = findClass
		return u
	})
	if errors.Is(err, errNoTensor) {
		return tensorFile{}, fmt.Errorf("%s: %w; save the model's state_dict() alone", path, err)
	} else if err != nil {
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
		t, ok := value.(*pytorch.Tensor)
		if !ok {
			continue
		}
		if stored := floatsOf(t.Source); stored != nil {
			values, ok := inOrder(t, stored)
			if !ok {
				return tensorFile{}, damaged(path, fmt.Errorf("the tensor %v has more values than are stored", key))
			}
			f.tensors[fmt.Sprint(key)] = floatTensor(t.Size, values)
		}
	}
	return f, nil
}

var errNoTensor = errors.New("which is no tensor")

// findClass is asked for the names that the library does not know.
func findClass(module, name string) (any, error) {
	if module == "torch._utils" && (name == "_rebuild_parameter" || name == "_rebuild_parameter_with_state") {
		return parameter{}, nil
	}
	return nil, fmt.Errorf("it holds Python's %s.%s, %w", module, name, errNoTensor)
}

// parameter rebuilds an nn.Parameter as the tensor that it wraps.
type parameter struct{}

func (parameter) Call(arguments ...any) (any, error) {
	if len(arguments) == 0 {
		return nil, errors.New("a parameter has no tensor")
	}
	return arguments[0], nil
}

// floatsOf returns nil for a storage of whole numbers, which no weights are.
func floatsOf(storage pytorch.StorageInterface) (values []float32) {
	switch storage := storage.(type) {
	case *pytorch.FloatStorage:
		return storage.Data
	case *pytorch.HalfStorage:
		return storage.Data
	case *pytorch.BFloat16Storage:
		return storage.Data
	case *pytorch.DoubleStorage:
		for _, value := range storage.Data {
			values = append(values, float32(value))
		}
	}
	return values
}

// inOrder returns a tensor's values row by row. They are copied only if they are stored otherwise,
// as those of a transposed matrix are.
func inOrder(t *pytorch.Tensor, stored []float32) (values []float32, ok bool) {
	if len(t.Stride) != len(t.Size) || t.StorageOffset < 0 {
		return nil, false
	}
	count, last, contiguous := 1, t.StorageOffset, true
	for axis := len(t.Size) - 1; axis >= 0; axis-- {
		size, stride := t.Size[axis], t.Stride[axis]
		if size == 0 {
			return nil, true
		}
		if size < 0 || stride < 0 || size > len(stored)/count || size > 1 && stride > len(stored) {
			return nil, false
		}
		contiguous = contiguous && (size == 1 || stride == count)
		count, last = count*size, last+(size-1)*stride
	}
	if last < 0 || last >= len(stored) {
		return nil, false
	}
	if contiguous {
		return stored[t.StorageOffset:][:count], true
	}
	values = make([]float32, count)
	for i := range values {
		at, rest := t.StorageOffset, i
		for axis := len(t.Size) - 1; axis >= 0; axis-- {
			at, rest = at+rest%t.Size[axis]*t.Stride[axis], rest/t.Size[axis]
		}
		values[i] = stored[at]
	}
	return values, true
}
