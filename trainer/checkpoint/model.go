// Package checkpoint saves and loads networks in Hugging Face's layout, and keeps beside them what
// a run needs to resume.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foxing/trainer/model"
)

// The files of a checkpoint.
const (
	configName       = "config.json"
	preprocessorName = "preprocessor_config.json"
	weightsName      = "model.safetensors"
	pickleName       = "pytorch_model.bin"
	stateName        = "optimizer.safetensors"
)

const stepKey = "step"

// Model is a checkpoint that has been read.
type Model struct {
	Network
	Name string // as the user gave it
	Step int64  // at which our trainer saved it
	file tensorFile
}

// Load reads a run folder, a folder in Hugging Face's layout, or a model on the hub.
func Load(ctx context.Context, name string) (*Model, error) {
	folder, err := locate(ctx, name)
	if err != nil {
		return nil, err
	}
	m := &Model{Name: name}
	if m.Network, err = readConfig(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a checkpoint: it has no %s", name, configName)
	} else if err != nil {
		return nil, err
	}
	m.file, err = readTensors(filepath.Join(folder, weightsName))
	if pickle := filepath.Join(folder, pickleName); errors.Is(err, fs.ErrNotExist) && exists(pickle) {
		m.file, err = readPickle(pickle)
	}
	if err != nil {
		return nil, err
	}
	m.Step, _ = strconv.ParseInt(m.file.metadata[stepKey], 10, 64)
	if m.Head.Kind == "" {
		m.Head.Kind = model.Embeddings
		if _, ok := m.file.tensors["decoder.mask_token"]; ok {
			m.Head.Kind = model.Pixels
		}
	}
	return m, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Weights returns the flat vector for a network with the given head. If the checkpoint's head does
// not fit that, the head's tensors start afresh from the seed.
func (m *Model) Weights(layout *model.Layout, head model.Head, seed uint64) ([]float32, error) {
	flat := make([]float32, layout.Size)
	for _, t := range layout.Tensors {
		if !t.InEncoder() && !m.Head.Fits(head) {
			t.Reset(flat, seed)
			continue
		}
		if err := m.file.read(m.file.spelling(t.Name), t, flat); err != nil {
			return nil, err
		}
	}
	return flat, nil
}

// spellings turn a tensor's published name into those that transformers also writes.
var spellings = []*strings.Replacer{
	strings.NewReplacer("vit.", ""),                                  // a ViTMAEModel saved on its own
	strings.NewReplacer("decoder_layers.", "decoder_encoder.layer."), // save_pretrained in version 5
	strings.NewReplacer( // state_dict in version 5
		"encoder.layer.", "layers.", "attention.query", "q_proj", "attention.key", "k_proj", "attention.value", "v_proj",
		"attention.output.dense", "attention.o_proj", "intermediate.dense", "mlp.fc1", "output.dense", "mlp.fc2"),
}

// spelling returns the name under which the file holds a tensor, if it does.
func (f tensorFile) spelling(name string) string {
	for _, replacer := range spellings {
		other := replacer.Replace(name)
		if _, ok := f.tensors[other]; ok {
			return other
		}
	}
	return name
}

// read copies a stored tensor to its place in a flat vector.
func (f tensorFile) read(name string, t *model.Tensor, flat []float32) error {
	values, shape, err := f.values(name)
	if err != nil {
		return err
	}
	if !slices.Equal(shape, t.Shape) {
		if values = t.Regrid(values, shape); values == nil {
			return fmt.Errorf("%s: the tensor %s is %v, but %s calls for %v", f.path, name, shape, configName, t.Shape)
		}
	}
	copy(t.In(flat), values)
	return nil
}

// Fingerprint tells weights, and the settings that they are used with, from others.
func Fingerprint(weights []float32, settings ...any) string {
	data := bytesOf(weights)
	// Two different CRCs give 64 bits at the speed of memory; nobody gains by forging a match.
	return fmt.Sprintf("%08x%08x%08x", crc32.ChecksumIEEE(data), crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)),
		crc32.ChecksumIEEE(fmt.Append(nil, settings...)))
}

// Save writes a network in Hugging Face's layout.
func Save(folder string, n Network, layout *model.Layout, weights []float32, step int64) error {
	if err := writeConfig(folder, n); err != nil {
		return err
	}
	f := newTensorFile(filepath.Join(folder, weightsName))
	f.addAll("", layout, weights)
	f.metadata[stepKey] = strconv.FormatInt(step, 10)
	return f.write()
}
