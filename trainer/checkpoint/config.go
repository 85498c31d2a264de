package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"foxing/page"
	"foxing/trainer/model"
)

// Network says what a checkpoint's tensors are.
type Network struct {
	Config model.Config
	Head   model.Head
	Preset string // whose settings it was trained with; empty for another program's checkpoint
}

// configFile is config.json: a ViTMAEConfig, with one key of our own.
type configFile struct {
	ModelType     string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	model.Config
	// PIXEL gives its strip's height and width here. Its position table is 23×23 all the same.
	ImageSize        any     `json:"image_size"`
	PatchSide        int     `json:"patch_size"`
	Channels         int     `json:"num_channels"`
	Activation       string  `json:"hidden_act"`
	AttentionBias    bool    `json:"qkv_bias"`
	AttentionDropout float64 `json:"attention_probs_dropout_prob"`
	Foxing           *origin `json:"foxing,omitempty"`
}

type origin struct {
	FormatVersion int        `json:"format_version"`
	Preset        string     `json:"preset"`
	Head          model.Head `json:"head"`
}

// preprocessorFile is preprocessor_config.json, from which transformers prepares images as we do.
type preprocessorFile struct {
	Type      string                  `json:"image_processor_type"`
	Resize    bool                    `json:"do_resize"`
	Normalise bool                    `json:"do_normalize"`
	Mean      [model.Channels]float32 `json:"image_mean"`
	Deviation [model.Channels]float32 `json:"image_std"`
}

// defaultConfig holds what transformers assumes for a key that a file leaves out.
func defaultConfig() configFile {
	return configFile{
		ModelType: "vit_mae", PatchSide: page.PatchSide, Channels: model.Channels, Activation: "gelu", AttentionBias: true,
		Config: model.Config{
			Width: 768, Layers: 12, Heads: 12, Inner: 3072,
			DecoderWidth: 512, DecoderLayers: 8, DecoderHeads: 16, DecoderInner: 2048,
			NormEpsilon: 1e-12, MaskRatio: 0.75, Deviation: [...]float32{1, 1, 1},
		},
	}
}

func writeConfig(folder string, n Network) error {
	config := defaultConfig()
	config.Config, config.ImageSize = n.Config, n.Config.ImageSide
	config.Foxing = &origin{FormatVersion, n.Preset, n.Head}
	config.Architectures = []string{"ViTMAEModel"}
	if n.Head.Kind == model.Pixels {
		config.Architectures = []string{"ViTMAEForPreTraining"}
	}
	preprocessor := preprocessorFile{"ViTImageProcessor", false, true, n.Config.Mean, n.Config.Deviation}
	return errors.Join(WriteJSON(filepath.Join(folder, configName), config),
		WriteJSON(filepath.Join(folder, preprocessorName), preprocessor))
}

// WriteJSON replaces a file with an indented value, in one step.
func WriteJSON(path string, value any) error {
	return WriteWhole(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// ReadJSON fills a value from a file. The error of a missing file is [fs.ErrNotExist].
func ReadJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}

func readConfig(folder string) (Network, error) {
	path, config := filepath.Join(folder, configName), defaultConfig()
	if err := ReadJSON(path, &config); err != nil {
		return Network{}, err
	}
	n, err := config.network()
	if err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	preprocessor := preprocessorFile{Normalise: true, Deviation: n.Config.Deviation}
	if err := ReadJSON(filepath.Join(folder, preprocessorName), &preprocessor); err != nil && !errors.Is(err, fs.ErrNotExist) {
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

func (c configFile) network() (Network, error) {
	switch {
	case c.ModelType != "vit_mae" && c.ModelType != "pixel":
		return Network{}, fmt.Errorf("the model is of type %q; the trainer reads vit_mae and pixel", c.ModelType)
	case c.PatchSide != page.PatchSide || c.Channels != model.Channels || c.Activation != "gelu" || !c.AttentionBias:
		return Network{}, fmt.Errorf("the trainer needs patch_size %d, num_channels %d, hidden_act gelu and qkv_bias",
			page.PatchSide, model.Channels)
	}
	n := Network{Config: c.Config}
	if c.Foxing == nil {
		// Another program's network is fitted to our pages; its mask ratio may be 0, for inference.
		n.Config.ImageSide, n.Config.MaskRatio = page.Side, defaultConfig().MaskRatio
		return n, nil
	}
	side, _ := c.ImageSize.(float64)
	n.Config.ImageSide, n.Head, n.Preset = int(side), c.Foxing.Head, c.Foxing.Preset
	return n, nil
}
