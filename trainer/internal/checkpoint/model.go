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

	"foxing/internal/files"
	"foxing/internal/hub"
	"foxing/internal/tokenizer"
	"foxing/trainer/internal/model"
)

// The files of a checkpoint.
const (
	configName       = "config.json"
	preprocessorName = "preprocessor_config.json"
	generationName   = "generation_config.json"
	weightsName      = "model.safetensors"
	stateName        = "optimizer.safetensors"
)

// weightsNames are the forms that weights come in, the best first. An index lists shards.
var weightsNames = []string{weightsName, weightsName + ".index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"}

const stepKey = "step"

// Model is an open checkpoint.
type Model struct {
	Network
	Step   int64        // at which our trainer saved it
	family model.Family // decides the names of its tensors, whatever it is then used as
	file   tensorFile
}

// Open opens a run folder, a folder in Hugging Face's layout, or a model on the hub.
func Open(ctx context.Context, name string) (*Model, error) {
	if name == BuiltInReader {
		return openBuiltIn()
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; a checkpoint is the folder that holds %s and %s", name, configName, weightsName)
	}
	folder, err := hub.Folder(ctx, name, hub.Required(configName), hub.Required(weightsNames...),
		hub.Optional(preprocessorName), hub.Optional(generationName), hub.Optional(tokenizer.FileName), hub.Optional(VocabularyName))
	if err != nil {
		return nil, err
	}
	if stored, err := readConfig(folder); err == nil && stored.Config.Family.IsText() {
		if folder, err = hub.Kept(ctx, name, textFiles...); err != nil {
			return nil, err
		}
	}
	return openFolder(ctx, name, folder)
}

// openFolder opens the folder that has the named checkpoint's files.
func openFolder(ctx context.Context, name, folder string) (_ *Model, err error) {
	m := &Model{}
	m.Network, err = ReadNetwork(folder)
	if err != nil {
		return nil, err
	}
	if m.Config.Family == model.ViTMAE { // transformers loads the weights without it, so a cache may lack it
		if _, err := hub.Folder(ctx, name, hub.Required(configName), hub.Decisive(preprocessorName)); err != nil {
			return nil, err
		}
	}
	m.file, err = openWeights(ctx, name, findWeights(folder))
	if err != nil {
		return nil, err
	}
	m.family = m.Config.Family
	m.Step, _ = strconv.ParseInt(m.file.metadata[stepKey], 10, 64)
	if m.Preset == "" && !m.family.IsText() {
		_, patches := m.find("model.patch_projection.weight")
		_, paints := m.find("decoder.mask_token")
		m.Config.TextOnly, m.Head.Kind = m.family == model.LLaMA && !patches, model.Embeddings
		if paints || m.Config.Tokenised() {
			m.Head.Kind = model.Pretraining
		}
	}
	return m, nil
}

// Close lets go of the files of weights.
func (m *Model) Close() { m.file.close() }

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

// openWeights opens a file of the named checkpoint in any of the forms.
func openWeights(ctx context.Context, name, path string) (_ tensorFile, err error) {
	switch filepath.Ext(path) {
	case ".bin":
		return readPickle(path)
	case ".safetensors":
		return openChecked(path)
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := files.ReadJSON(path, &index); err != nil {
		return tensorFile{}, err
	}
	all := tensorFile{path: path, tensors: map[string]tensor{}}
	defer func() {
		if err != nil {
			all.close()
		}
	}()
	for _, shard := range slices.Compact(slices.Sorted(maps.Values(index.Shards))) {
		if !filepath.IsLocal(shard) || filepath.Ext(shard) == ".json" {
			return tensorFile{}, fmt.Errorf("%s names %q, which is not a shard in its folder", path, shard)
		}
		folder, err := hub.Folder(ctx, name, hub.Required(shard))
		if err != nil {
			return tensorFile{}, err
		}
		if folder != filepath.Dir(path) && !exists(name) {
			return tensorFile{}, fmt.Errorf("%s changed on the hub while it was downloaded; try again", name)
		}
		part, err := openWeights(ctx, name, filepath.Join(folder, shard))
		if err != nil {
			return tensorFile{}, err
		}
		maps.Copy(all.tensors, part.tensors)
		all.handles = append(all.handles, part.handles...)
	}
	return all, nil
}

// Weights fills the flat vector for a network with the given head. The parts that the checkpoint
// lacks, and a head that does not fit, start afresh from the seed, and are listed.
func (m *Model) Weights(flat []float32, layout *model.Layout, head model.Head, seed uint64) (fresh []model.Part, err error) {
	stored := map[model.Part]bool{model.Body: true}
	for _, t := range layout.Tensors {
		if _, found := m.find(t.Name); found && (t.Part != model.TaskHead || m.Head.Fits(head)) {
			stored[t.Part] = true
		}
	}
	for _, t := range layout.Tensors {
		if name, _ := m.find(t.Name); stored[t.Part] {
			if err := m.file.read(name, t, flat); err != nil {
				return nil, err
			}
			continue
		}
		t.Reset(flat, seed)
		if !slices.Contains(fresh, t.Part) {
			fresh = append(fresh, t.Part)
		}
	}
	return fresh, nil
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
	v := views{}
	for _, t := range layout.Tensors {
		v.addFloats(publishedName(n.Config.Family, t.Name), t.Shape, t.In(weights))
	}
	return v.write(filepath.Join(folder, weightsName), map[string]string{stepKey: strconv.FormatInt(step, 10)})
}
