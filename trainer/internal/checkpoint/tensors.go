package checkpoint

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"
	"github.com/nlpodyssey/safetensors"

	"foxing/trainer/internal/model"
)

// tensor stays where it is, in a file or in memory, until it is read.
type tensor struct {
	dtype safetensors.DType
	shape []int
	data  io.ReaderAt
	size  int64 // in bytes
}

func (t tensor) reader() io.Reader { return io.NewSectionReader(t.data, 0, t.size) }

// floatTensor wraps values without copying them.
func floatTensor(shape []int, values []float32) tensor {
	return tensor{safetensors.F32, shape, bytes.NewReader(bytesOf(values)), 4 * int64(len(values))}
}

// bytesOf views values as the little-endian bytes that they are on every supported CPU.
func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

// decode converts a tensor to f32, into values of its size.
func (t tensor) decode(values []float32) error {
	if !slices.Contains([]safetensors.DType{safetensors.F32, safetensors.BF16, safetensors.F16}, t.dtype) {
		return fmt.Errorf("it is %s, not F32, BF16 or F16", t.dtype)
	}
	// Halves are read into the back of the values, and widened from the front.
	data := bytesOf(values)[4*int64(len(values))-t.size:]
	if _, err := io.ReadFull(t.reader(), data); err != nil {
		return err
	}
	switch t.dtype {
	case safetensors.BF16:
		for i := range values {
			values[i] = bfloat16.FromBits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case safetensors.F16:
		for i := range values {
			values[i] = float16.FromBits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	}
	return nil
}

// tensorFile is the contents of a file of tensors, or of its shards.
type tensorFile struct {
	path     string
	tensors  map[string]tensor
	metadata map[string]string
	handles  []io.Closer
}

func (f tensorFile) close() {
	for _, handle := range f.handles {
		_ = handle.Close() // nothing was written
	}
}

// read copies a stored tensor to its place in a flat vector.
func (f tensorFile) read(name string, t *model.Tensor, flat []float32) error {
	stored, ok := f.tensors[name]
	if !ok {
		return fmt.Errorf("%s lacks the tensor %s", f.path, name)
	}
	values, fits := t.In(flat), slices.Equal(stored.shape, t.Shape)
	if !fits {
		values = make([]float32, uint64(stored.size)/stored.dtype.Size())
	}
	if err := stored.decode(values); err != nil {
		return fmt.Errorf("%s: the tensor %s: %w", f.path, name, err)
	}
	if fits {
		return nil
	}
	values = t.Refit(values, stored.shape)
	if values == nil {
		return fmt.Errorf("%s: the tensor %s is %v, but the network calls for %v", f.path, name, stored.shape, t.Shape)
	}
	copy(t.In(flat), values)
	return nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged or cut short: %w", path, cause)
}
