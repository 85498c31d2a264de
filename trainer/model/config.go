package model

import (
	"errors"
	"fmt"

	"foxing/page"
)

// Channels is the number of colour channels that every network reads. Grey is repeated.
const Channels = 3

// PatchValues is the length of a patch as a vector: row by row, then column, then channel.
const PatchValues = page.PatchSide * page.PatchSide * Channels

// Config gives the size of a network, in the words of Hugging Face's ViTMAEConfig.
type Config struct {
	ImageSide int `json:"image_size" yaml:"image_size"`

	Width  int `json:"hidden_size"         yaml:"hidden_size"`
	Layers int `json:"num_hidden_layers"   yaml:"num_hidden_layers"`
	Heads  int `json:"num_attention_heads" yaml:"num_attention_heads"`
	Inner  int `json:"intermediate_size"   yaml:"intermediate_size"`

	DecoderWidth  int `json:"decoder_hidden_size"         yaml:"decoder_hidden_size"`
	DecoderLayers int `json:"decoder_num_hidden_layers"   yaml:"decoder_num_hidden_layers"`
	DecoderHeads  int `json:"decoder_num_attention_heads" yaml:"decoder_num_attention_heads"`
	DecoderInner  int `json:"decoder_intermediate_size"   yaml:"decoder_intermediate_size"`

	NormEpsilon      float64 `json:"layer_norm_eps"      yaml:"layer_norm_eps"`
	Dropout          float64 `json:"hidden_dropout_prob" yaml:"-"`
	MaskRatio        float64 `json:"mask_ratio"          yaml:"mask_ratio"`
	NormalisePatches bool    `json:"norm_pix_loss"       yaml:"norm_pix_loss"`

	// A pixel enters as (level/255 − mean) / deviation. Hugging Face keeps these with the preprocessor.
	Mean      [Channels]float32 `json:"-" yaml:"image_mean"`
	Deviation [Channels]float32 `json:"-" yaml:"image_std"`
}

// Limits far above any published model, so that a slip of the keyboard is refused, not allocated.
const (
	maxImageSide = 2048
	maxWidth     = 1 << 16
	maxLayers    = 256
)

// Grid returns the patches of the images that the network reads.
func (c Config) Grid() page.Grid { return page.GridOf(c.ImageSide, c.ImageSide) }

// Visible returns how many patches pretraining leaves unmasked, rounded as transformers does.
func (c Config) Visible() int { return int(float64(c.Grid().Patches()) * (1 - c.MaskRatio)) }

// Dimensions describes all that must agree for two networks to share weights.
func (c Config) Dimensions() string {
	return fmt.Sprintf("%v, decoder %v", c.encoderSize(), c.decoderSize())
}

func (n stackSize) String() string {
	return fmt.Sprintf("%d×%d (%d heads, feed-forward %d)", n.layers, n.width, n.heads, n.inner)
}

func (c Config) encoderSize() stackSize { return stackSize{c.Layers, c.Width, c.Heads, c.Inner} }

func (c Config) decoderSize() stackSize {
	return stackSize{c.DecoderLayers, c.DecoderWidth, c.DecoderHeads, c.DecoderInner}
}

// Check returns the first reason why no network can be built from the configuration.
func (c Config) Check() error {
	switch {
	case c.ImageSide < 2*page.PatchSide || c.ImageSide > maxImageSide || c.ImageSide%page.PatchSide != 0:
		return fmt.Errorf("image_size is %d; it must be a multiple of %d from %d to %d",
			c.ImageSide, page.PatchSide, 2*page.PatchSide, maxImageSide)
	case c.Visible() < 1 || c.Visible() >= c.Grid().Patches():
		return fmt.Errorf("mask_ratio is %g; it must hide some patches and leave some", c.MaskRatio)
	case c.Dropout < 0 || c.Dropout >= 1:
		return fmt.Errorf("hidden_dropout_prob is %g; it must be at least 0 and below 1", c.Dropout)
	case c.NormEpsilon <= 0:
		return errors.New("layer_norm_eps must be above 0")
	case min(c.Deviation[0], c.Deviation[1], c.Deviation[2]) <= 0:
		return errors.New("image_std must be three numbers above 0")
	}
	if err := c.encoderSize().check(""); err != nil {
		return err
	}
	return c.decoderSize().check("decoder_")
}

func (n stackSize) check(prefix string) error {
	switch {
	case n.layers < 1 || n.layers > maxLayers:
		return fmt.Errorf("%snum_hidden_layers is %d; it must be from 1 to %d", prefix, n.layers, maxLayers)
	case n.inner < 1 || n.inner > maxWidth:
		return fmt.Errorf("%sintermediate_size is %d; it must be from 1 to %d", prefix, n.inner, maxWidth)
	case n.width < 4 || n.width > maxWidth || n.width%4 != 0:
		return fmt.Errorf("%shidden_size is %d; it must be a multiple of 4 up to %d", prefix, n.width, maxWidth)
	case n.heads < 1 || n.width%n.heads != 0:
		return fmt.Errorf("%snum_attention_heads is %d; it must divide the width of %d", prefix, n.heads, n.width)
	}
	return nil
}
