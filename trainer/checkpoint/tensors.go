package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"
	"github.com/nlpodyssey/safetensors"
)

// FormatVersion numbers the layout of what the trainer saves.
const FormatVersion = 1

// The keys of a safetensors file's metadata.
const (
	versionKey  = "foxing_format_version"
	checksumKey = "crc32"
)

// maxHeader is the safetensors format's own limit.
const maxHeader = 100_000_000

// tensorFile is the contents of a file of tensors.
type tensorFile struct {
	path     string
	tensors  map[string]safetensors.TensorView
	metadata map[string]string
}

func newTensorFile(path string) tensorFile {
	// transformers refuses a file that does not say which framework it is for.
	return tensorFile{path, map[string]safetensors.TensorView{}, map[string]string{"format": "pt"}}
}

func (f tensorFile) add(name string, dtype safetensors.DType, shape []int, data []byte) {
	dimensions := make([]uint64, len(shape))
	for i, n := range shape {
		dimensions[i] = uint64(n)
	}
	f.tensors[name], _ = safetensors.NewTensorView(dtype, dimensions, data) // the data has the shape's size
}

// addFloats adds a tensor without copying it.
func (f tensorFile) addFloats(name string, shape []int, values []float32) {
	f.add(name, safetensors.F32, shape, bytesOf(values))
}

// bytesOf views values as the little-endian bytes that they are on every supported CPU.
func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func (f tensorFile) shape(name string) ([]int, error) {
	view, ok := f.tensors[name]
	if !ok {
		return nil, fmt.Errorf("%s lacks the tensor %s", f.path, name)
	}
	var shape []int
	for _, n := range view.Shape() {
		shape = append(shape, int(n))
	}
	return shape, nil
}

// decode converts a tensor to f32, into values of its size.
func (f tensorFile) decode(name string, values []float32) error {
	view := f.tensors[name]
	data := view.Data()
	switch view.DType() {
	case safetensors.F32:
		copy(bytesOf(values), data)
	case safetensors.BF16:
		for i := range values {
			values[i] = bfloat16.FromBits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case safetensors.F16:
		for i := range values {
			values[i] = float16.FromBits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	default:
		return fmt.Errorf("%s: the tensor %s is %s, not F32, BF16 or F16", f.path, name, view.DType())
	}
	return nil
}

func (f tensorFile) checksum() string {
	hash := crc32.NewIEEE()
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		_, _ = hash.Write(f.tensors[name].Data()) // a hash cannot fail
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

func (f tensorFile) write() error {
	f.metadata[versionKey], f.metadata[checksumKey] = strconv.Itoa(FormatVersion), f.checksum()
	return WriteWhole(f.path, func(w io.Writer) error { return safetensors.SerializeToWriter(f.tensors, f.metadata, w) })
}

func readTensors(path string) (tensorFile, error) {
	metadata, err := readMetadata(path)
	if err != nil {
		return tensorFile{}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return tensorFile{}, err
	}
	parsed, err := safetensors.Deserialize(data)
	if err != nil {
		return tensorFile{}, damaged(path, err)
	}
	f := tensorFile{path, map[string]safetensors.TensorView{}, metadata}
	for _, tensor := range parsed.Tensors() {
		f.tensors[tensor.Name] = tensor.TensorView
	}
	if sum, ok := metadata[checksumKey]; ok && sum != f.checksum() {
		return tensorFile{}, damaged(path, errors.New("its contents do not match their checksum"))
	}
	return f, nil
}

// readMetadata reads only the header, which the library cannot.
func readMetadata(path string) (map[string]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var size uint64
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	if binary.Read(file, binary.LittleEndian, &size) != nil || size > maxHeader ||
		json.NewDecoder(io.LimitReader(file, int64(size))).Decode(&header) != nil {
		return nil, damaged(path, errors.New("it does not start with a safetensors header"))
	}
	if version, ok := header.Metadata[versionKey]; ok && version != strconv.Itoa(FormatVersion) {
		return nil, fmt.Errorf("%s has format version %s, and this trainer reads up to %d: update Foxing", path, version, FormatVersion)
	}
	return header.Metadata, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged or cut short: %w", path, cause)
}
