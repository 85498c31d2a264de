package checkpoint

import (
	"strings"

	"foxing/trainer/internal/model"
)

// ptpPrefixes turn the names that networks declare, which are ViT-MAE's, into those of PTP's files.
var ptpPrefixes = map[string]string{"vit": "encoder", "decoder": "mae_decoder", "text_decoder": "decoder"}

// publishedName returns the name under which a family's authors store a tensor.
func publishedName(family model.Family, name string) string {
	prefix, rest, _ := strings.Cut(name, ".")
	if other, ok := ptpPrefixes[prefix]; ok && family == model.PTP {
		return other + "." + rest
	}
	return name
}

// spellings turn a published name into those that transformers also writes.
var spellings = []*strings.Replacer{
	strings.NewReplacer(),
	// a ViTMAEModel saved on its own
	strings.NewReplacer("vit.", ""),
	// save_pretrained in version 5
	strings.NewReplacer("decoder_layers.", "decoder_encoder.layer."),
	// state_dict in version 5
	strings.NewReplacer(
		"encoder.layer.", "layers.", "attention.query", "q_proj", "attention.key", "k_proj", "attention.value", "v_proj",
		"attention.output.dense", "attention.o_proj", "intermediate.dense", "mlp.fc1", "output.dense", "mlp.fc2"),
	// a text model saved without a head, and in the first releases of transformers
	strings.NewReplacer("distilbert.", "", "roberta.", "", "bert.", ""),
	strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta"),
	// either of two tied tensors may be the one saved
	strings.NewReplacer("decoder.embed_tokens", "decoder.lm_head"),
}

// find returns the name under which the checkpoint holds a tensor, or else the published one.
func (m *Model) find(name string) (stored string, found bool) {
	name = publishedName(m.family, name)
	for _, replacer := range spellings {
		other := replacer.Replace(name)
		if _, ok := m.file.tensors[other]; ok {
			return other, true
		}
	}
	return name, false
}
