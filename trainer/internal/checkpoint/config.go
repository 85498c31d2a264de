package checkpoint

import (
	"cmp"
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
	"foxing/trainer/internal/model"
)

// Network says what a checkpoint's tensors are.
type Network struct {
	Config            model.Config
	Head              model.Head
	Preset            string               // whose settings it was trained with; empty for another program's checkpoint
	Tokenizer         *tokenizer.Tokenizer // may be nil
	TokenizerSettings []byte               // a text model's tokenizer_config.json, which transformers goes by
	Ends              []int32              // at which a generated text stops, besides the tokenizer's own end
	Words             []byte               // a reader's vocabulary, as text
	Prefix            *string              // of the strips that it has learnt from; nil if that is not known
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
	Prefix        *string        `json:"strip_prefix,omitempty"`
	Letters       string         `json:"letters,omitempty"` // the alphabet of a head for letters
}

// Two more of Hugging Face's names for a network that we have under another.
const (
	mistral  = "mistral" // LLaMA with a sliding window
	plainViT = "vit"     // ViT-MAE's encoder
)

var architectures = map[model.Family][2]string{ // pretrained, and with a head of ours
	model.ViTMAE: {"ViTMAEForPreTraining", "ViTModel"},
	model.PIXEL:  {"PIXELForPreTraining", "PIXELModel"},
	model.PTP:    {"PTPForConditionalGeneration", "PTPForConditionalGeneration"},
	model.LLaMA:  {"LlamaForScreenshot"},

	model.Lettering: {"FoxingReader"},
}

func writeConfig(folder string, n Network) error {
	c := n.Config.Explicit()
	hides := c
	if n.Head.Kind != model.Pretraining {
		hides.MaskRatio = 0
	}
	k := keysOf(&hides)
	modelType, architecture := namesOf(c, n.Head)
	k["model_type"], k["architectures"] = modelType, []string{architecture}
	ours := own{formatVersion, n.Preset, n.Head, c.Training, c.ImageSide, n.Prefix, ""}
	if c.LetterLoss {
		ours.Letters = c.Alphabet
	}
	k["foxing"] = ours
	if c.Window > 0 {
		k["sliding_window"] = c.Window
	}
	if c.Family == model.Lettering {
		return errors.Join(files.ReplaceJSON(filepath.Join(folder, configName), k), writeWords(folder, n.Words))
	}
	var err error
	if c.Family.IsText() {
		addLabels(k, n.Head)
		err = writeTokenizerSettings(folder, n.TokenizerSettings)
	} else {
		err = writePreprocessor(folder, c)
	}
	err = errors.Join(err, files.ReplaceJSON(filepath.Join(folder, configName), k))
	if err != nil || n.Tokenizer == nil {
		return err
	}
	return files.Replace(filepath.Join(folder, tokenizer.FileName), func(w io.Writer) error {
		_, err := w.Write(n.Tokenizer.File())
		return err
	})
}

// namesOf returns the type and class under which transformers computes what we do.
func namesOf(c model.Config, head model.Head) (modelType, architecture string) {
	modelType, architecture = string(c.Family), architectures[c.Family][0]
	if head.Kind != model.Pretraining {
		architecture = architectures[c.Family][1]
	}
	switch {
	case c.Family.IsText():
		architecture = textClasses[c.Family] + textHeads[head.Kind]
	case c.Family == model.ViTMAE && head.Kind != model.Pretraining:
		modelType = plainViT // ViTMAEModel shuffles the patches at each call, even when it hides none
	case c.Window > 0 && c.TextOnly:
		modelType, architecture = mistral, "MistralForCausalLM"
	case c.Window > 0:
		modelType = mistral
	case c.Family == model.LLaMA && c.TextOnly:
		architecture = "LlamaForCausalLM"
	}
	return modelType, architecture
}

// published returns what a family's own code assumes for a key that a file leaves out.
func published(modelType string, ours bool) model.Config {
	family := model.Family(modelType)
	switch {
	case modelType == mistral, strings.Contains(modelType, "screenshot") && strings.Contains(modelType, "llama"):
		family = model.LLaMA
	case modelType == plainViT && ours:
		family = model.ViTMAE
	}
	c := model.DefaultConfig(family)
	if family == model.Lettering { // our own, whose files leave nothing out
		return c
	}
	c.NormalisePatches = family != model.ViTMAE
	if family == model.LLaMA {
		c.NormEpsilon = 1e-6
		if modelType == mistral {
			c.KeyHeads, c.MaxPositions = 8, 4096*32
		}
		return c
	}
	c.Width, c.Layers, c.Heads, c.Inner = 768, 12, 12, 3072
	if family.IsText() {
		return publishedText(c)
	}
	c.DecoderWidth, c.DecoderLayers, c.DecoderHeads, c.DecoderInner = 512, 8, 16, 2048
	return c
}

// readConfig reads all of a network but its tokenizer. Another program's position table is fitted
// to our pages, or taken to be theirs already.
func readConfig(folder string) (Network, error) {
	path := filepath.Join(folder, configName)
	var raw json.RawMessage
	if err := files.ReadJSON(path, &raw); err != nil {
		return Network{}, err
	}
	n, err := parseConfig(raw)
	if err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := readPreprocessor(folder, &n.Config); err != nil {
		return Network{}, err
	}
	var generation struct {
		Ends tokenList `json:"eos_token_id"`
	}
	if err := files.ReadJSON(filepath.Join(folder, generationName), &generation); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Network{}, err
	}
	n.Ends = append(n.Ends, generation.Ends...)
	if err := n.Config.Check(); err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

func parseConfig(raw []byte) (Network, error) {
	var file struct {
		ModelType string    `json:"model_type"`
		Ends      tokenList `json:"eos_token_id"`
		Foxing    *own      `json:"foxing"`
	}
	if err := json.Unmarshal(raw, &file); err != nil {
		return Network{}, err
	}
	n := Network{Config: published(file.ModelType, file.Foxing != nil), Ends: file.Ends}
	err := readKeys(raw, file.ModelType, &n.Config)
	if err == nil && n.Config.Family.IsText() {
		n.Head, err = textHead(raw)
	}
	if ours := file.Foxing; ours != nil {
		n.Preset, n.Head, n.Prefix = ours.Preset, ours.Head, ours.Prefix
		n.Config.Training, n.Config.ImageSide = ours.Training, ours.ImageSide
		n.Config.Alphabet = cmp.Or(ours.Letters, n.Config.Alphabet)
	}
	return n, err
}

// ReadNetwork reads the configuration of a checkpoint in a folder, and its tokenizer if it uses one.
func ReadNetwork(folder string) (Network, error) {
	n, err := readConfig(folder)
	if err == nil && n.Config.Family == model.Lettering {
		n.Words, err = readWords(folder)
	}
	if err == nil && n.Config.Family.IsText() {
		return n, n.readTextTokenizer(folder)
	}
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
