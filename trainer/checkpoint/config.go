package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"foxing/internal/files"
	"foxing/internal/tokenizer"
	"foxing/trainer/model"
)

// Network says what a checkpoint's tensors are.
type Network struct {
	Config    model.Config
	Head      model.Head
	Preset    string               // whose settings it was trained with; empty for another program's checkpoint
	Tokenizer *tokenizer.Tokenizer // may be nil
	Ends      []int32              // at which a generated text stops, besides the tokenizer's own end
}

// UseTokenizer gives the network its tokenizer.
func (n *Network) UseTokenizer(t *tokenizer.Tokenizer) {
	ids := t.Specials
	if ids.Begin == tokenizer.None {
		ids.Begin = max(ids.End, 0)
	}
	n.Tokenizer, n.Config.Specials = t, model.Specials{Begin: ids.Begin, End: max(ids.End, 0), Newline: max(ids.Newline, 0)}
}

// own is our key in config.json, for what Hugging Face's keys do not say.
type own struct {
	FormatVersion int            `json:"format_version"`
	Preset        string         `json:"preset"`
	Head          model.Head     `json:"head"`
	Training      model.Training `json:"training"`
	ImageSide     int            `json:"image_side"`
}

// preprocessorFile is preprocessor_config.json, from which transformers prepares images as we do.
type preprocessorFile struct {
	Type      string                  `json:"image_processor_type"`
	Resize    bool                    `json:"do_resize"`
	Normalise bool                    `json:"do_normalize"`
	Mean      [model.Channels]float32 `json:"image_mean"`
	Deviation [model.Channels]float32 `json:"image_std"`
}

var architectures = map[model.Family][2]string{ // pretrained, and with a head of ours
	model.ViTMAE: {"ViTMAEForPreTraining", "ViTMAEModel"},
	model.PIXEL:  {"PIXELForPreTraining", "PIXELModel"},
	model.PTP:    {"PTPForConditionalGeneration", "PTPForConditionalGeneration"},
	model.LLaMA:  {"LlamaForScreenshot"},
}

func writeConfig(folder string, n Network) error {
	c := n.Config.Explicit()
	k, architecture := keysOf(&c), architectures[c.Family][0]
	if n.Head.Kind != model.Pretraining {
		architecture = architectures[c.Family][1]
	} else if c.Family == model.LLaMA && c.TextOnly {
		architecture = "LlamaForCausalLM"
	}
	k["model_type"], k["architectures"] = c.Family, []string{architecture}
	k["foxing"] = own{formatVersion, n.Preset, n.Head, c.Training, c.ImageSide}
	err := errors.Join(files.ReplaceJSON(filepath.Join(folder, configName), k),
		files.ReplaceJSON(filepath.Join(folder, preprocessorName), preprocessorFile{"ViTImageProcessor", false, true, c.Mean, c.Deviation}))
	if err != nil || n.Tokenizer == nil {
		return err
	}
	return files.Replace(filepath.Join(folder, tokenizer.FileName), func(w io.Writer) error {
		_, err := w.Write(n.Tokenizer.File())
		return err
	})
}

// published returns what a family's own code assumes for a key that a file leaves out.
func published(modelType string) model.Config {
	family := model.Family(modelType)
	if strings.Contains(modelType, "llama") || modelType == "mistral" {
		family = model.LLaMA
	}
	c := model.DefaultConfig(family)
	c.NormalisePatches = family != model.ViTMAE
	if family == model.LLaMA {
		c.NormEpsilon = 1e-6
		return c
	}
	c.Width, c.Layers, c.Heads, c.Inner = 768, 12, 12, 3072
	c.DecoderWidth, c.DecoderLayers, c.DecoderHeads, c.DecoderInner = 512, 8, 16, 2048
	return c
}

// readConfig reads all of a network but its tokenizer. Another program's position table is fitted
// to our pages, or taken to be theirs already.
func readConfig(folder string) (Network, error) {
	path := filepath.Join(folder, configName)
	var file struct {
		ModelType string    `json:"model_type"`
		Ends      tokenList `json:"eos_token_id"`
		Foxing    *own      `json:"foxing"`
	}
	var raw json.RawMessage
	if err := files.ReadJSON(path, &file, &raw); err != nil {
		return Network{}, err
	}
	n := Network{Config: published(file.ModelType), Ends: file.Ends}
	if err := keysOf(&n.Config).read(raw); err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	if ours := file.Foxing; ours != nil {
		n.Preset, n.Head, n.Config.Training, n.Config.ImageSide = ours.Preset, ours.Head, ours.Training, ours.ImageSide
	}
	preprocessor := preprocessorFile{Normalise: true, Deviation: n.Config.Deviation}
	if err := files.ReadJSON(filepath.Join(folder, preprocessorName), &preprocessor); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Network{}, err
	}
	if preprocessor.Normalise {
		n.Config.Mean, n.Config.Deviation = preprocessor.Mean, preprocessor.Deviation
	}
	if err := n.Config.Check(); err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// ReadNetwork reads the configuration of a checkpoint in a folder, and its tokenizer if it uses one.
func ReadNetwork(folder string) (Network, error) {
	n, err := readConfig(folder)
	if err != nil || !n.Config.Tokenised() {
		return n, err
	}
	path := filepath.Join(folder, tokenizer.FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return n, nil
	} else if err != nil {
		return n, err
	}
	t, err := tokenizer.Parse(data)
	if err != nil {
		return n, fmt.Errorf("%s: %w", path, err)
	}
	n.UseTokenizer(t)
	return n, nil
}
