package checkpoint

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"foxing/internal/files"
)

// formatVersion numbers the layout of what the trainer saves.
const formatVersion = 1

// The keys of a safetensors file's metadata.
const (
	versionKey  = "foxing_format_version"
	checksumKey = "crc32"
)

// maxHeader is the safetensors format's own limit.
const maxHeader = 100_000_000

// views are tensors on their way to a file.
type views map[string]safetensors.TensorView

func (v views) add(name string, dtype safetensors.DType, shape []int, data []byte) {
	dimensions := make([]uint64, len(shape))
	for i, n := range shape {
		dimensions[i] = uint64(n)
	}
	v[name], _ = safetensors.NewTensorView(dtype, dimensions, data) // the data has the shape's size
}

// addFloats adds a tensor without copying it.
func (v views) addFloats(name string, shape []int, values []float32) {
	v.add(name, safetensors.F32, shape, bytesOf(values))
}

func (v views) write(path string, metadata map[string]string) error {
	return files.Replace(path, func(w io.Writer) error { return v.encode(w, metadata) })
}

func (v views) encode(w io.Writer, metadata map[string]string) error {
	sum, _ := checksum(v, func(view safetensors.TensorView) io.Reader { return bytes.NewReader(view.Data()) })
	// transformers refuses a file that does not say which framework it is for.
	metadata["format"], metadata[versionKey], metadata[checksumKey] = "pt", strconv.Itoa(formatVersion), sum
	return safetensors.SerializeToWriter(v, metadata, w)
}

// WriteTensor writes a safetensors file of one tensor.
func WriteTensor(w io.Writer, name string, shape []int, values []float32) error {
	v := views{}
	v.addFloats(name, shape, values)
	return v.encode(w, map[string]string{})
}

// checksum hashes tensors in the order of their names.
func checksum[T any](tensors map[string]T, data func(T) io.Reader) (string, error) {
	hash := crc32.NewIEEE()
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		if _, err := io.Copy(hash, data(tensors[name])); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32()), nil
}

// openTensors reads a file's header. The library would read the whole file into memory.
func openTensors(path string) (tensorFile, error) {
	handle, err := os.Open(path)
	if err != nil {
		return tensorFile{}, err
	}
	f := tensorFile{path: path, tensors: map[string]tensor{}, handles: []io.Closer{handle}}
	err = f.readHeader(handle)
	if err != nil {
		err = damaged(path, err)
	} else if version, ok := f.metadata[versionKey]; ok && version != strconv.Itoa(formatVersion) {
		err = fmt.Errorf("%s has format version %s, and this trainer reads up to %d: update Foxing", path, version, formatVersion)
	}
	if err != nil {
		f.close()
	}
	return f, err
}

func (f *tensorFile) readHeader(handle interface {
	io.ReadSeeker
	io.ReaderAt
}) error {
	var length uint64
	var header safetensors.Metadata
	if binary.Read(handle, binary.LittleEndian, &length) != nil || length > maxHeader ||
		json.NewDecoder(io.LimitReader(handle, int64(length))).Decode(&header) != nil {
		return errors.New("it does not start with a safetensors header")
	}
	end, err := handle.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	first := 8 + int64(length)
	for name, info := range header.Tensors() {
		t, size := tensor{dtype: info.DType}, float64(info.DType.Size()) // a float cannot overflow
		for _, n := range info.Shape {
			t.shape, size = append(t.shape, int(min(n, math.MaxInt32))), size*float64(n)
		}
		from, to := info.DataOffsets[0], info.DataOffsets[1]
		if from > to || float64(to) > float64(end-first) || float64(to-from) != size {
			return fmt.Errorf("the tensor %s is not where its header says", name)
		}
		t.size = int64(to - from)
		t.data = io.NewSectionReader(handle, first+int64(from), t.size)
		f.tensors[name] = t
	}
	f.metadata = header.Metadata()
	return nil
}

// openChecked opens a file and, if it is one of ours, checks its contents.
func openChecked(path string) (tensorFile, error) {
	f, err := openTensors(path)
	want, ok := f.metadata[checksumKey]
	if err != nil || !ok {
		return f, err
	}
	sum, err := checksum(f.tensors, tensor.reader)
	if err == nil && sum != want {
		err = damaged(path, errors.New("its contents do not match their checksum"))
	}
	if err != nil {
		f.close()
	}
	return f, err
}
