package checkpoint

import (
	"bytes"
	_ "embed" // for the built-in reader
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"foxing/internal/files"
	"foxing/trainer/internal/model"
)

// VocabularyName is the file of the words that a reader has seen.
const VocabularyName = "words.txt"

// BuiltInReader names the reader that comes with Foxing. A folder of that name is ./builtin.
const BuiltInReader = "builtin"

var (
	//go:embed builtin/config.json
	builtInConfig []byte
	//go:embed builtin/model.safetensors
	builtInWeights []byte
	//go:embed builtin/words.txt
	builtInVocabulary []byte
)

func openBuiltIn() (*Model, error) {
	n, err := parseConfig(builtInConfig)
	if err != nil {
		return nil, err
	}
	n.Words = builtInVocabulary
	m := &Model{Network: n, family: n.Config.Family, file: tensorFile{path: BuiltInReader, tensors: map[string]tensor{}}}
	return m, m.file.readHeader(bytes.NewReader(builtInWeights))
}

func readerKeys(c *model.Config) keys {
	return keys{
		"hidden_size": &c.Width, "num_hidden_layers": &c.Layers, "intermediate_size": &c.Inner, "layer_norm_eps": &c.NormEpsilon,
		"frames": &c.Frames, "patch_features": &c.PatchFeatures, "stroke_features": &c.StrokeFeatures, "alphabet": &c.Alphabet,
	}
}

// readWords returns nil where the user has taken the file away, to read by the letters alone.
func readWords(folder string) ([]byte, error) {
	words, err := os.ReadFile(filepath.Join(folder, VocabularyName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return words, err
}

func writeWords(folder string, words []byte) error {
	return files.Replace(filepath.Join(folder, VocabularyName), func(w io.Writer) error {
		_, err := w.Write(words)
		return err
	})
}
