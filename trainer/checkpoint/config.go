package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/page"
	"foxing/tokenizer"
	"foxing/trainer/model"
)

// Network says what a checkpoint's tensors are.
type Network struct {
	Config    model.Config
	Head      model.Head
	Preset    string               // whose settings it was trained with; empty for another program's checkpoint
	Tokenizer *tokenizer.Tokenizer // may be nil
	Ends tokenList // at which a generated text stops, besides the tokenizer's own end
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

// keys is an object of config.json. A value is a pointer into a configuration, another such object,
// a [required] value, or something that is only written, for other programs.
type keys map[string]any

// required is a setting that our networks do not have.
type required struct{ value any }

func (r required) MarshalJSON() ([]byte, error) { return json.Marshal(r.value) }

// patchSize is a side, or a height and a width.
type patchSize struct{ width *int }

func (p patchSize) MarshalJSON() ([]byte, error) {
	if *p.width == page.PatchSide {
		return json.Marshal(page.PatchSide)
	}
	return json.Marshal([]int{page.PatchSide, *p.width})
}

func (p *patchSize) UnmarshalJSON(data []byte) error {
	var size [2]int
	if json.Unmarshal(data, &size[0]) == nil {
		size[1] = size[0]
	} else if err := json.Unmarshal(data, &size); err != nil {
		return err
	}
	if *p.width = size[1]; size[0] != page.PatchSide {
		return fmt.Errorf("the trainer needs patches %d high, not %d", page.PatchSide, size[0])
	}
	return nil
}

// tokenList is one id or several.
type tokenList []int32

func (l *tokenList) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]int32)(l))
}

// keysOf ties a family's config.json to a configuration, for both reading and writing.
func keysOf(c *model.Config) keys {
	k := keys{
		"hidden_size": &c.Width, "num_hidden_layers": &c.Layers, "num_attention_heads": &c.Heads, "intermediate_size": &c.Inner,
		"norm_pix_loss": &c.NormalisePatches, "patch_size": &patchSize{&c.PatchWidth},
	}
	if c.Family == model.LLaMA {
		maps.Copy(k, keys{
			"num_key_value_heads": &c.KeyHeads, "head_dim": &c.HeadSize, "tie_word_embeddings": &c.Tied, "vocab_size": &c.Vocabulary,
			"rms_norm_eps": &c.NormEpsilon, "rope_theta": &c.Rotary.Theta, "rope_scaling": &c.Rotary, "rope_parameters": &c.Rotary,
			"hidden_act": required{"silu"}, "attention_bias": required{false}, "mlp_bias": required{false},
			"bos_token_id": c.Specials.Begin, "eos_token_id": c.Specials.End,
		})
		if !c.TextOnly {
			maps.Copy(k, keys{
				"img_begin_token_id": c.ImageBegin(), "img_end_token_id": c.ImageEnd(), "patch_token_id": c.PatchToken(),
				"newline_token_id": c.Specials.Newline, "patch_embed_size": c.PatchValues(),
			})
		}
		return k
	}
	maps.Copy(k, keys{
		"decoder_hidden_size": &c.DecoderWidth, "decoder_num_hidden_layers": &c.DecoderLayers,
		"decoder_num_attention_heads": &c.DecoderHeads, "decoder_intermediate_size": &c.DecoderInner,
		"layer_norm_eps": &c.NormEpsilon, "hidden_dropout_prob": &c.Dropout, "embedding_layernorm": &c.EmbeddingNorm,
		"hidden_act": required{"gelu"}, "num_channels": required{model.Channels}, "qkv_bias": required{true},
		"attention_probs_dropout_prob": 0.0, "mask_ratio": c.MaskRatio, "image_size": c.ImageSide,
	})
	if c.Strips() {
		k["image_size"] = []int{page.PatchSide, c.Grid().Patches() * c.PatchWidth}
	}
	if c.Family != model.PTP {
		return k
	}
	return keys{"vision_config": k, "add_mae_decoder": &c.PatchLoss, "add_text_decoder": &c.TextLoss, "text_config": keys{
		"num_layers": &c.TextLayers, "num_heads": &c.TextHeads, "d_ff": &c.TextInner, "vocab_size": &c.Vocabulary,
		"dense_act_fn": required{"gelu_new"}, "emb_layer_norm": required{true}, "is_glu": required{true},
		"hidden_size": c.Width, "d_kv": c.Width / max(c.TextHeads, 1), "dropout_rate": c.Dropout, "decoder_start_token_id": c.Specials.Begin,
	}}
}

func (k keys) read(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var err error
		switch target := k[name].(type) {
		case keys:
			err = target.read(values[name])
		case required:
			if want, _ := json.Marshal(target); string(want) != string(values[name]) {
				err = fmt.Errorf("the trainer needs %s, not %s", want, values[name])
			}
		case *int, *bool, *float64, *patchSize, *model.Rotary:
			err = json.Unmarshal(values[name], target)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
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
	c := n.Config
	c.KeyHeads, c.HeadSize = cmp.Or(c.KeyHeads, c.Heads), cmp.Or(c.HeadSize, c.Width/c.Heads)
	c.Rotary.Type = cmp.Or(c.Rotary.Type, c.Rotary.OlderType, "default")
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
		ModelType string `json:"model_type"`
		Ends tokenList `json:"eos_token_id"`
		Foxing    *own   `json:"foxing"`
	}
	var raw json.RawMessage
	if err := cmp.Or(files.ReadJSON(path, &file), files.ReadJSON(path, &raw)); err != nil {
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
