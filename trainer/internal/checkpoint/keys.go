package checkpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"foxing/page"
	"foxing/trainer/internal/model"
)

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
	*p.width = size[1]
	if size[0] != page.PatchSide {
		return fmt.Errorf("the trainer needs patches %d high, not %d", page.PatchSide, size[0])
	}
	return nil
}

// decimal is written with a point even when it is whole, or transformers refuses it as no float.
type decimal float64

func (d decimal) MarshalJSON() ([]byte, error) {
	if d == decimal(int(d)) {
		return fmt.Appendf(nil, "%.1f", float64(d)), nil
	}
	return json.Marshal(float64(d))
}

// tokenList is one id or several.
type tokenList []int32

func (l *tokenList) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(asList(data), (*[]int32)(l))
}

// asList puts brackets around a single value.
func asList(data []byte) []byte {
	if data[0] == '[' || string(data) == "null" {
		return data
	}
	return slices.Concat([]byte("["), data, []byte("]"))
}

// keysOf ties a family's config.json to a configuration, for both reading and writing.
func keysOf(c *model.Config) keys {
	if c.Family == model.Lettering {
		return readerKeys(c)
	}
	if c.Family.IsText() {
		return textKeys(c)
	}
	k := keys{
		"hidden_size": &c.Width, "num_hidden_layers": &c.Layers, "num_attention_heads": &c.Heads, "intermediate_size": &c.Inner,
		"norm_pix_loss": &c.NormalisePatches, "patch_size": &patchSize{&c.PatchWidth},
	}
	if c.Family == model.LLaMA {
		maps.Copy(k, keys{
			"num_key_value_heads": &c.KeyHeads, "head_dim": &c.HeadSize, "tie_word_embeddings": &c.Tied, "vocab_size": &c.Vocabulary,
			"rms_norm_eps": &c.NormEpsilon, "rope_theta": &c.Rotary.Theta, "rope_scaling": &c.Rotary, "rope_parameters": &c.Rotary,
			"hidden_act": required{"silu"}, "attention_bias": required{false}, "mlp_bias": required{false},
			"max_position_embeddings": &c.MaxPositions, "bos_token_id": c.Specials.Begin, "eos_token_id": c.Specials.End,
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
		"attention_probs_dropout_prob": 0.0, "mask_ratio": decimal(c.MaskRatio), "image_size": c.ImageSide,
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

// mistralWindow is what transformers takes where a file does not name sliding_window.
const mistralWindow = 4096

// readKeys fills a configuration from config.json.
func readKeys(data []byte, modelType string, c *model.Config) error {
	if _, known := architectures[c.Family]; !known && !c.Family.IsText() {
		return c.Check()
	}
	if err := keysOf(c).read(data); err != nil {
		return err
	}
	// A theta within these counts for more than one beside them.
	later := keys{"rope_parameters": &c.Rotary, "rope_scaling": &c.Rotary, "quantization_config": required{nil}}
	window := new(mistralWindow)
	if modelType == mistral {
		later["sliding_window"], later["layer_types"] = &window, required{nil}
	}
	if err := later.read(data); err != nil {
		return err
	}
	if modelType == mistral && window != nil {
		c.Window = *window
	}
	if c.Rotary.TrainedLength == 0 && c.Rotary.HighFactor > 0 {
		c.Rotary.TrainedLength = cmp.Or(c.MaxPositions, model.DefaultPositions)
	}
	return nil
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
				err = fmt.Errorf("the trainer needs %s, not %.80s", want, values[name])
			}
		case *int, *string, **int, *bool, *float64, *patchSize, *model.Rotary:
			err = json.Unmarshal(values[name], target)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
