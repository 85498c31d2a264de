package model

import (
	"fmt"

	"foxing/page"
)

// Channels is the number of colour channels that every network reads. Grey is repeated.
const Channels = 3

// Family is an architecture, under Hugging Face's name for it.
type Family string

// The families.
const (
	ViTMAE Family = "vit_mae" // PHD: square pages
	PIXEL  Family = "pixel"   // the same network on strips
	PTP    Family = "ptp"     // that, and a decoder of text
	LLaMA  Family = "llama"   // one autoregressive decoder of patches and text

	// Encoders of text, which always start from another program's weights.
	BERT       Family = "bert"
	DistilBERT Family = "distilbert"
	RoBERTa    Family = "roberta"
	XLMRoBERTa Family = "xlm-roberta"
	CamemBERT  Family = "camembert"

	Lettering Family = "reader" // convolutions that name the letters of a line
)

// Masking is a way to pick the patches to hide.
type Masking string

// The ways of masking.
const (
	Rectangles Masking = "rectangles"
	Spans      Masking = "spans"
	Uniform    Masking = "uniform"
)

// Config describes a network, in the words of Hugging Face's configurations where they have them.
type Config struct {
	Family Family `yaml:"model_type"`
	// ImageSide is that of a page. A strip has at most as many patches as such a page.
	ImageSide int `yaml:"image_size"`

	Width  int `yaml:"hidden_size"`
	Layers int `yaml:"num_hidden_layers"`
	Heads  int `yaml:"num_attention_heads"`
	Inner  int `yaml:"intermediate_size"`

	// The decoder of masked patches.
	DecoderWidth  int `yaml:"decoder_hidden_size"`
	DecoderLayers int `yaml:"decoder_num_hidden_layers"`
	DecoderHeads  int `yaml:"decoder_num_attention_heads"`
	DecoderInner  int `yaml:"decoder_intermediate_size"`

	// PTP's decoder of text, which is as wide as the encoder.
	TextLayers int `yaml:"text_num_hidden_layers"`
	TextHeads  int `yaml:"text_num_attention_heads"`
	TextInner  int `yaml:"text_intermediate_size"`

	// LLaMA's own. 0 means as many heads as for queries, which share the width evenly.
	KeyHeads int    `yaml:"num_key_value_heads"`
	HeadSize int    `yaml:"head_dim"`
	Tied     bool   `yaml:"tie_word_embeddings"`
	Rotary   Rotary `yaml:"rope_parameters"`
	// A checkpoint decides these. Window is how many places attention looks back over, or 0 for all.
	Window       int `yaml:"-"`
	MaxPositions int `yaml:"-"`

	// A text model's own, which its checkpoint decides, as it does MaxPositions.
	TokenTypes int `yaml:"-"`
	PadToken   int `yaml:"-"`

	// A reader's own.
	Frames         int `yaml:"frames"` // of a sample in training
	PatchFeatures  int `yaml:"patch_features"`
	StrokeFeatures int `yaml:"stroke_features"`

	NormEpsilon      float64 `yaml:"layer_norm_eps"`
	EmbeddingNorm    bool    `yaml:"embedding_layernorm"`
	NormalisePatches bool    `yaml:"norm_pix_loss"`

	// PaddedFlash lets fine-tuning on pages use cuDNN's attention. Checkpoints do not keep it.
	PaddedFlash bool `yaml:"padded_flash"`

	// A pixel enters as (level/255 − mean) / deviation.
	Mean      [Channels]float32 `yaml:"image_mean"`
	Deviation [Channels]float32 `yaml:"image_std"`

	Training `yaml:",inline"`

	// The data and the plan decide these.
	PatchWidth int     `yaml:"-"`
	Vocabulary int     `yaml:"-"`
	Dropout    float64 `yaml:"-"`
	Alphabet   string  `yaml:"-"`
}

// Training is how a network is pretrained, which also decides which of its parts it has.
type Training struct {
	MaskRatio float64 `json:"mask_ratio" yaml:"mask_ratio"`
	Masking   Masking `json:"masking"    yaml:"masking"`
	PatchLoss bool    `json:"patch_loss" yaml:"patch_loss"`
	TextLoss  bool    `json:"text_loss"  yaml:"text_loss"`
	TextOnly  bool    `json:"text_only"  yaml:"text_only"` // tokens take the place of the image
	// LetterLoss names the letters in the visible patches of a page.
	LetterLoss bool     `json:"letter_loss,omitempty" yaml:"-"`
	Specials   Specials `json:"-" yaml:"-"`
}

// Specials are the ids of the tokens that frame a text.
type Specials struct{ Begin, End, Newline int32 }

// DefaultConfig returns what a family's configuration holds where nothing else is said.
func DefaultConfig(family Family) Config {
	c := Config{
		Family: family, ImageSide: page.Side, PatchWidth: page.PatchSide, NormEpsilon: 1e-12, Deviation: [...]float32{1, 1, 1},
		Rotary: Rotary{Theta: 10000}, Training: Training{Masking: Spans, PatchLoss: true, TextLoss: family == PTP || family == LLaMA},
	}
	c.MaskRatio = map[Family]float64{ViTMAE: 0.28, PIXEL: 0.25, PTP: 0.1}[family] // the papers'
	if family.IsText() {
		c.Vocabulary, c.MaxPositions, c.TokenTypes = 30522, 512, 2 // BERT's
	}
	if family == ViTMAE {
		c.Masking = Rectangles
	}
	return c
}

// Strips reports whether the network reads lines of patches rather than pages.
func (c Config) Strips() bool { return c.Family != ViTMAE }

// Tokenised reports whether the network has a vocabulary.
func (c Config) Tokenised() bool { return c.TextLoss || c.TextOnly || c.Family.IsText() }

// Grid returns the patches of a page, which are also the rows of the position tables.
func (c Config) Grid() page.Grid { return page.GridOf(c.ImageSide, c.ImageSide) }

// Patches returns how many patches an image has.
func (c Config) Patches(im page.Image) int {
	return im.Width / c.PatchWidth * (im.Height / page.PatchSide)
}

// PatchValues is the length of a patch as a vector: row by row, then column, then channel.
func (c Config) PatchValues() int { return page.PatchSide * c.PatchWidth * Channels }

// Masked returns how many of so many patches pretraining hides, rounded as transformers does.
func (c Config) Masked(patches int) int {
	return min(patches-int(float64(patches)*(1-c.MaskRatio)), patches-1)
}

// CheckImage reports an image that the network cannot read.
func (c Config) CheckImage(width, height int) error {
	longest := c.Grid().Patches() * c.PatchWidth
	switch {
	case c.TextOnly:
	case !c.Strips() && (width != c.ImageSide || height != c.ImageSide):
		return fmt.Errorf("the image is %d×%d, but the model reads %d×%[3]d; `scans crop` cuts pages to size", width, height, c.ImageSide)
	case c.Strips() && (height != page.PatchSide || width%c.PatchWidth != 0 || width > longest || width < 2*c.PatchWidth):
		return fmt.Errorf("the image is %d×%d, but the model reads strips %d high and up to %d long, in patches %d wide",
			width, height, page.PatchSide, longest, c.PatchWidth)
	}
	return nil
}

// stackSize gives the dimensions of a stack of blocks.
type stackSize struct{ layers, width, heads, inner int }

func (n stackSize) String() string {
	return fmt.Sprintf("%d×%d (%d heads, feed-forward %d)", n.layers, n.width, n.heads, n.inner)
}

func (c Config) encoderSize() stackSize { return stackSize{c.Layers, c.Width, c.Heads, c.Inner} }

func (c Config) decoderSize() stackSize {
	return stackSize{c.DecoderLayers, c.DecoderWidth, c.DecoderHeads, c.DecoderInner}
}

func (c Config) textSize() stackSize {
	return stackSize{c.TextLayers, c.Width, c.TextHeads, c.TextInner}
}

// Dimensions describes the encoder, which must agree for two networks to share weights.
func (c Config) Dimensions() string {
	if c.Family == Lettering {
		return fmt.Sprintf("%d×%d (features %d, %d and %d)", c.Layers, c.Width, c.PatchFeatures, c.StrokeFeatures, c.Inner)
	}
	return c.encoderSize().String()
}
