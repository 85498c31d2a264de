// Package checkpoint saves and loads networks in Hugging Face's layout, and keeps beside them what
// a run needs to resume.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"foxing/internal/hub"
	"foxing/tokenizer"
	"foxing/trainer/model"
)

// The files of a checkpoint.
const (
	configName       = "config.json"
	preprocessorName = "preprocessor_config.json"
	weightsName      = "model.safetensors"
	stateName        = "optimizer.safetensors"
)

// weightsNames are the forms that weights come in, the best first. An index lists shards.
var weightsNames = []string{weightsName, weightsName + ".index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"}

const stepKey = "step"

// Model is a checkpoint that has been read.
type Model struct {
	Network
	Step   int64        // at which our trainer saved it
	family model.Family // decides the names of its tensors, whatever it is then used as
	file   tensorFile
}

// Load reads a run folder, a folder in Hugging Face's layout, or a model on the hub.
func Load(ctx context.Context, name string) (*Model, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; a checkpoint is the folder that holds %s and %s", name, configName, weightsName)
	}
	folder, err := hub.Folder(ctx, name, hub.Required(configName), hub.Required(weightsNames...),
		hub.Optional(preprocessorName), hub.Optional(tokenizer.FileName))
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if m.Network, err = ReadNetwork(folder); err != nil {
		return nil, err
	}
	if m.file, err = readWeights(ctx, name, findWeights(folder)); err != nil {
		return nil, err
	}
	m.family = m.Config.Family
	m.Step, _ = strconv.ParseInt(m.file.metadata[stepKey], 10, 64)
	if m.Preset == "" {
		_, patches := m.find("model.patch_projection.weight")
		_, paints := m.find("decoder.mask_token")
		m.Config.TextOnly, m.Head.Kind = m.family == model.LLaMA && !patches, model.Embeddings
		if paints || m.Config.Tokenised() {
			m.Head.Kind = model.Pretraining
		}
	}
	return m, nil
}

// findWeights returns the path of a folder's weights, or "".
func findWeights(folder string) string {
	for _, name := range weightsNames {
		if path := filepath.Join(folder, name); exists(path) {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// readWeights reads a file of the named checkpoint in any of the forms.
func readWeights(ctx context.Context, name, path string) (tensorFile, error) {
	switch filepath.Ext(path) {
	case ".bin":
		return readPickle(path)
	case ".safetensors":
		return readTensors(path)
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := ReadJSON(path, &index); err != nil {
		return tensorFile{}, err
	}
	all := newTensorFile(path)
	for _, shard := range slices.Compact(slices.Sorted(maps.Values(index.Shards))) {
		if !filepath.IsLocal(shard) || filepath.Ext(shard) == ".json" {
			return tensorFile{}, fmt.Errorf("%s names %q, which is not a shard in its folder", path, shard)
		}
		folder, err := hub.Folder(ctx, name, hub.Required(shard))
		if err != nil {
			return tensorFile{}, err
		}
		part, err := readWeights(ctx, name, filepath.Join(folder, shard))
		if err != nil {
			return tensorFile{}, err
		}
		maps.Copy(all.tensors, part.tensors)
	}
	return all, nil
}

// Weights returns the flat vector for a network with the given head. The parts that the checkpoint
// lacks, and a head that does not fit, start afresh from the seed, and are listed.
func (m *Model) Weights(layout *model.Layout, head model.Head, seed uint64) (flat []float32, fresh []model.Part, err error) {
	stored := map[model.Part]bool{model.Body: true}
	for _, t := range layout.Tensors {
		if _, found := m.find(t.Name); found && (t.Part != model.TaskHead || m.Head.Fits(head)) {
			stored[t.Part] = true
		}
	}
	flat = make([]float32, layout.Size)
	for _, t := range layout.Tensors {
		if name, _ := m.find(t.Name); stored[t.Part] {
			if err := m.file.read(name, t, flat); err != nil {
				return nil, nil, err
			}
			continue
		}
		t.Reset(flat, seed)
		if !slices.Contains(fresh, t.Part) {
			fresh = append(fresh, t.Part)
		}
	}
	return flat, fresh, nil
}

// read copies a stored tensor to its place in a flat vector.
func (f tensorFile) read(name string, t *model.Tensor, flat []float32) error {
	shape, err := f.shape(name)
	if err != nil {
		return err
	}
	if slices.Equal(shape, t.Shape) {
		return f.decode(name, t.In(flat))
	}
	values := make([]float32, f.tensors[name].DataLen()/f.tensors[name].DType().Size())
	if err := f.decode(name, values); err != nil {
		return err
	}
	if values = t.Refit(values, shape); values == nil {
		return fmt.Errorf("%s: the tensor %s is %v, but the network calls for %v", f.path, name, shape, t.Shape)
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
	for _, t := range layout.Tensors {
		f.addFloats(publishedName(n.Config.Family, t.Name), t.Shape, t.In(weights))
	}
	f.metadata[stepKey] = strconv.FormatInt(step, 10)
	return f.write()
}

// SaveTensor writes a safetensors file of one tensor.
func SaveTensor(path, name string, shape []int, values []float32) error {
	f := newTensorFile(path)
	f.addFloats(name, shape, values)
	return f.write()
}
