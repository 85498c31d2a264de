package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"foxing/page"
)

// Limits far above any published model, so that a slip of the keyboard is refused, not allocated.
const (
	maxImageSide  = 2048
	maxWidth      = 1 << 16
	maxLayers     = 256
	maxVocabulary = 1 << 20
	mostLetters   = 1 << 15
)

// Check returns the first reason why no network can be built from the configuration.
func (c Config) Check() error {
	switch {
	case c.Family == Lettering:
		return c.checkReader()
	case c.Family.IsText():
		return c.checkText()
	case !slices.Contains([]Family{ViTMAE, PIXEL, PTP, LLaMA}, c.Family):
		return fmt.Errorf("model_type is %q; the trainer knows vit_mae, pixel, ptp, llama and reader, and the text models bert, distilbert, roberta, xlm-roberta and camembert", c.Family)
	case c.ImageSide < 2*page.PatchSide || c.ImageSide > maxImageSide || c.ImageSide%page.PatchSide != 0:
		return fmt.Errorf("image_size is %d; it must be a multiple of %d from %d to %d",
			c.ImageSide, page.PatchSide, 2*page.PatchSide, maxImageSide)
	case c.PatchWidth < 1 || c.PatchWidth > maxImageSide || c.PatchWidth%page.PatchSide != 0 || !c.Strips() && c.PatchWidth != page.PatchSide:
		return fmt.Errorf("patches are %d wide; those of pages are %d, and those of strips a multiple of that", c.PatchWidth, page.PatchSide)
	case c.Vocabulary < 0 || c.Vocabulary > maxVocabulary:
		return fmt.Errorf("vocab_size is %d; the limit is %d", c.Vocabulary, maxVocabulary)
	case c.NormEpsilon <= 0:
		return errors.New("layer_norm_eps must be above 0")
	case min(c.Deviation[0], c.Deviation[1], c.Deviation[2]) <= 0:
		return errors.New("image_std must be three numbers above 0")
	}
	if err := cmp.Or(c.checkTraining(), c.encoderSize().check("")); err != nil {
		return err
	}
	if c.Family == LLaMA {
		return c.checkLLaMA()
	}
	if err := c.decoderSize().check("decoder_"); err != nil || c.Family != PTP {
		return err
	}
	return c.textSize().check("text_")
}

func (c Config) checkReader() error {
	const fewestFrames, mostFrames, widest = 32, 1 << 14, 1 << 12
	switch {
	case c.Frames < fewestFrames || c.Frames > mostFrames:
		return fmt.Errorf("frames is %d; it must be from %d to %d", c.Frames, fewestFrames, mostFrames)
	case min(c.PatchFeatures, c.StrokeFeatures, c.Width, c.Inner) < 1 || max(c.PatchFeatures, c.StrokeFeatures, c.Width, c.Inner) > widest:
		return fmt.Errorf("patch_features, stroke_features, hidden_size and intermediate_size must be from 1 to %d", widest)
	case c.Layers < 1 || c.Layers > maxLayers:
		return fmt.Errorf("num_hidden_layers is %d; it must be from 1 to %d", c.Layers, maxLayers)
	case utf8.RuneCountInString(c.Alphabet) > mostLetters:
		return c.errAlphabet()
	case c.NormEpsilon <= 0:
		return errors.New("layer_norm_eps must be above 0")
	}
	return nil
}

func (c Config) errAlphabet() error {
	return fmt.Errorf("the alphabet has %d characters; the limit is %d", utf8.RuneCountInString(c.Alphabet), mostLetters)
}

func (c Config) checkText() error {
	const fewestTokens, mostTokens = 16, 1 << 16
	switch {
	case c.Vocabulary < 1 || c.Vocabulary > maxVocabulary:
		return fmt.Errorf("vocab_size is %d; it must be from 1 to %d", c.Vocabulary, maxVocabulary)
	case c.PadToken < 0 || c.TokenTypes < 0 || c.TokenTypes > maxLayers:
		return fmt.Errorf("pad_token_id cannot be negative, and type_vocab_size must be from 0 to %d", maxLayers)
	case c.MaxTokens() < fewestTokens || c.MaxPositions > mostTokens:
		return fmt.Errorf("max_position_embeddings is %d; it must leave room for %d to %d tokens", c.MaxPositions, fewestTokens, mostTokens)
	case c.NormEpsilon <= 0:
		return errors.New("layer_norm_eps must be above 0")
	}
	return c.encoderSize().check("")
}

func (c Config) checkTraining() error {
	masks := c.Family != LLaMA && !c.TextOnly
	switch {
	case !slices.Contains([]Masking{Rectangles, Spans, Uniform}, c.Masking):
		return fmt.Errorf("masking is %q; it must be rectangles, spans or uniform", c.Masking)
	case !(c.MaskRatio >= 0 && c.MaskRatio < 1):
		return fmt.Errorf("mask_ratio is %g; it must be at least 0 and below 1", c.MaskRatio)
	case c.Tokenised() && c.Family != PTP && c.Family != LLaMA:
		return fmt.Errorf("a %s model has no decoder of text; ptp and screenshot-lm have", c.Family)
	case !c.TextLoss && (c.TextOnly || c.Family == LLaMA):
		return errors.New("this model needs its text loss")
	case c.LetterLoss && c.Strips():
		return fmt.Errorf("a %s model reads strips, and only a model of pages, such as phd, has a head for letters", c.Family)
	case utf8.RuneCountInString(c.Alphabet) > mostLetters:
		return c.errAlphabet()
	case !c.PatchLoss && !c.TextLoss && !c.LetterLoss:
		return errors.New("without a loss on patches, text or letters there is nothing to learn")
	case masks && c.PatchLoss && c.MaskRatio == 0:
		return errors.New("mask_ratio is 0, which leaves no patch to predict; switch the patch loss off too")
	}
	return nil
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

func (c Config) checkLLaMA() error {
	switch {
	case c.keyHeads() < 1 || c.Heads%c.keyHeads() != 0:
		return fmt.Errorf("num_key_value_heads is %d; it must divide the %d heads", c.KeyHeads, c.Heads)
	case c.headSize() < 2 || c.headSize() > maxWidth || c.headSize()%2 != 0:
		return fmt.Errorf("head_dim is %d; it must be even", c.headSize())
	case c.Window < 0:
		return fmt.Errorf("sliding_window is %d; it must be above 0", c.Window)
	}
	return cmp.Or(c.Rotary.check(), c.CheckPositions(DefaultPositions))
}

// CheckPositions refuses a sequence so long that dynamic rotary positions would change their frequencies.
func (c Config) CheckPositions(count int) error {
	if limit := cmp.Or(c.MaxPositions, DefaultPositions); c.Rotary.kind() == "dynamic" && count > limit {
		return fmt.Errorf("with a dynamic rope_type the trainer stays within max_position_embeddings, which is %d; this takes %d", limit, count)
	}
	return nil
}
