package checkpoint

import (
	"context"
	"fmt"

	"foxing/internal/option"
	"foxing/internal/tokenizer"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/preset"
)

// FamilyFor returns what another program's encoder becomes on some data: PIXEL's and PTP's can read
// pages, and ViT-MAE's strips.
func FamilyFor(family model.Family, data feed.Data) model.Family {
	switch {
	case family == model.LLaMA, family.IsText():
		return family
	case !data.Strips():
		return model.ViTMAE
	case family == model.ViTMAE:
		return model.PIXEL
	}
	return family
}

// EnsureTokenizer gives a network that lacks them the named tokenizer, and a vocabulary of its size.
func (n *Network) EnsureTokenizer(ctx context.Context, name string) error {
	if n.Tokenizer == nil {
		t, err := tokenizer.Load(ctx, name)
		if err != nil {
			return option.Errorf("the model needs a tokenizer, which {Tokenizer|--tokenizer} names: %w", err)
		}
		n.UseTokenizer(t)
	}
	c, size := &n.Config, n.Tokenizer.Size()
	switch {
	case c.Vocabulary != 0:
	case c.Family == model.LLaMA && !c.TextOnly:
		c.Vocabulary = size + model.ImageTokens
	case c.Family == model.PTP && n.Tokenizer.Specials.Mask == tokenizer.None:
		c.Vocabulary = size + 1 // the strips' mask takes the first free id
	default:
		c.Vocabulary = size
	}
	if c.Vocabulary < size {
		return fmt.Errorf("the tokenizer has %d tokens, but the model only %d", size, c.Vocabulary)
	}
	return nil
}

// CheckTokens refuses data whose tokens the network cannot learn.
func (n *Network) CheckTokens(data feed.Data) error {
	switch data.TokenizerHash {
	case n.Tokenizer.SHA256():
		return nil
	case "":
		return fmt.Errorf("%s has no tokens; `synth generate --recipe %s` makes strips that do", data.Name, preset.For(n.Config.Family))
	}
	return fmt.Errorf("the tokens of %s are those of %s, and the model has another tokenizer; "+
		"give `synth generate --tokenizer` the model's folder or name", data.Name, data.Tokenizer)
}

// CheckImages refuses data of a size that the network would misread. Images of no fixed size are
// checked one by one, later.
func (n *Network) CheckImages(data feed.Data) error {
	c := n.Config
	if c.Family == model.Lettering && !data.Lettered {
		return fmt.Errorf("%s has no column of letters to score a reader on; `synth generate --letters` adds one", data.Name)
	}
	if data.Width == 0 || c.Family == model.Lettering || c.Family.IsText() {
		return nil
	}
	if !c.TextOnly && data.PatchWidth != c.PatchWidth {
		return fmt.Errorf("%s: its patches are %d wide, and the model's %d", data.Name, data.PatchWidth, c.PatchWidth)
	}
	if err := c.CheckImage(data.Width, data.Height); err != nil {
		return fmt.Errorf("%s: %w", data.Name, err)
	}
	return nil
}

// CheckPrefix refuses strips that begin otherwise than those which the network has learnt from. If
// that is not known, they were those of its family: only PTP's have a prefix.
func (n *Network) CheckPrefix(data feed.Data) error {
	c := n.Config
	fits := (data.Prefix != "") == (c.Family == model.PTP)
	if n.Prefix != nil {
		fits = *n.Prefix == data.Prefix
	}
	if fits || !c.Strips() || c.TextOnly || c.Family.IsText() {
		return nil
	}
	return fmt.Errorf("the strips of %s are not drawn like those that this %s model was pretrained on; "+
		"give `glueviz build` the recipe of its pretraining, such as `--recipe %s`", data.Name, c.Family, preset.For(c.Family))
}
