package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foxing/datasets/store"
	"foxing/page"
	"foxing/tokenizer"
	"foxing/trainer/checkpoint"
	"foxing/trainer/model"
	"foxing/trainer/preset"
)

// origin is where a run's network comes from.
type origin struct {
	preset  *preset.Preset
	init    *checkpoint.Model // nil for new weights, and for a run that resumes
	network checkpoint.Network
	began   model.Kind // of the checkpoint that the run began from, which decides between plans
}

func (o origin) close() {
	if o.init != nil {
		o.init.Close()
	}
}

// origin finds the preset and the network. A run that resumes needs its --init no longer.
// The caller closes the result, even after an error.
func (o RunOptions) origin(ctx context.Context, data *store.Manifest) (from origin, err error) {
	holder, resumes := o.Init, checkpoint.HasState(o.Out)
	switch {
	case resumes:
		progress, err := checkpoint.ReadProgress(o.Out)
		if err != nil {
			return from, err
		}
		if from.network, err = checkpoint.ReadNetwork(o.Out); err != nil {
			return from, err
		}
		holder, from.began = o.Out, progress.Began
	case o.Init != "":
		if from.init, err = checkpoint.Open(ctx, o.Init); err != nil {
			return from, err
		}
		from.network, from.began = from.init.Network, from.init.Head.Kind
	case o.Model == "":
		return from, errors.New("give --model or --init")
	}
	n, stored := &from.network, from.network
	if from.preset, err = preset.Load(cmp.Or(o.Model, n.Preset, preset.For(familyFor(n.Config.Family, data)))); err != nil {
		return from, err
	}
	wanted := from.preset.Network
	n.Preset = cmp.Or(from.preset.Name, n.Preset, preset.For(wanted.Family))
	switch llama := wanted.Family == model.LLaMA; {
	case holder == "":
		n.Config = wanted
	case llama != (stored.Config.Family == model.LLaMA) || o.Model != "" && !llama && wanted.Dimensions() != stored.Config.Dimensions():
		return from, fmt.Errorf("%s holds a %s network of %s, but the model %s is a %s of %s",
			holder, stored.Config.Family, stored.Config.Dimensions(), cmp.Or(o.Model, n.Preset), wanted.Family, wanted.Dimensions())
	case !resumes && (o.Model != "" || stored.Preset == ""):
		adopt(&n.Config, wanted)
	}
	o.Switches.apply(&n.Config)
	if resumes && n.Config != stored.Config {
		return from, fmt.Errorf("%s was started with other masking or losses; to change them, pass it as --init and use another --out", o.Out)
	}
	if stored.Config.Family == model.LLaMA && stored.Config.TextOnly && !n.Config.TextOnly {
		n.Config.Vocabulary += model.ImageTokens
	}
	if holder == "" {
		n.Config.PatchWidth = patchWidth(data)
	}
	return from, n.Config.Check()
}

// adopt gives a checkpoint's network a preset's images and objective.
func adopt(c *model.Config, wanted model.Config) {
	readsText := c.Family == model.PTP && c.TextOnly // it has no encoder of images to train
	if c.Family != model.PTP {
		c.TextLayers, c.TextHeads, c.TextInner = wanted.TextLayers, wanted.TextHeads, wanted.TextInner
	}
	wanted.Specials = c.Specials
	c.Family, c.ImageSide, c.Training, c.NormalisePatches = wanted.Family, wanted.ImageSide, wanted.Training, wanted.NormalisePatches
	c.TextOnly, c.EmbeddingNorm = c.TextOnly || readsText, c.EmbeddingNorm || wanted.EmbeddingNorm
}

// familyFor returns what another program's encoder becomes on a dataset: PIXEL's and PTP's can read
// pages, and ViT-MAE's strips.
func familyFor(family model.Family, data *store.Manifest) model.Family {
	switch strips := data != nil && data.Height == page.PatchSide; {
	case family == model.LLaMA:
		return family
	case !strips:
		return model.ViTMAE
	case family == model.ViTMAE:
		return model.PIXEL
	}
	return family
}

func patchWidth(data *store.Manifest) int {
	return cmp.Or(int(data.Number("patch_width")), page.PatchSide)
}

// setting returns one of a manifest's settings, or a default.
func setting[T any](data *store.Manifest, name string, otherwise T) T {
	if data != nil {
		if value, ok := data.Settings[name].(T); ok {
			return value
		}
	}
	return otherwise
}

// equip gives a network that lacks them a tokenizer and a vocabulary.
func equip(ctx context.Context, n *checkpoint.Network, name string) error {
	if n.Tokenizer == nil {
		t, err := tokenizer.Load(ctx, name)
		if err != nil {
			return fmt.Errorf("the model needs a tokenizer, which --tokenizer names: %w", err)
		}
		n.UseTokenizer(t)
	}
	c, size := &n.Config, n.Tokenizer.Size()
	if c.Family == model.LLaMA && !c.TextOnly {
		size += model.ImageTokens
	}
	if c.Vocabulary == 0 {
		if c.Vocabulary = size; c.Family == model.PTP && n.Tokenizer.Specials.Mask == tokenizer.None {
			c.Vocabulary++ // the strips' mask takes the first free id
		}
	}
	if c.Vocabulary < n.Tokenizer.Size() {
		return fmt.Errorf("the tokenizer has %d tokens, but the model only %d", n.Tokenizer.Size(), c.Vocabulary)
	}
	return nil
}

// checkData refuses a dataset that a network would misread. With tokens, it is to learn the dataset's.
func checkData(n checkpoint.Network, name string, data *store.Manifest, tokens bool) error {
	if data == nil && !tokens {
		return nil // its images are checked one by one
	}
	c, hash := n.Config, setting(data, "tokenizer_sha256", "")
	var err error
	switch {
	case tokens && hash == "":
		err = fmt.Errorf("it has no tokens; `synth generate --recipe %s` makes strips that do", preset.For(c.Family))
	case tokens && hash != n.Tokenizer.SHA256():
		err = fmt.Errorf("its tokens are those of %s, and the model has another tokenizer; "+
			"give `synth generate --tokenizer` the model's folder or name", setting(data, "tokenizer", ""))
	case !c.TextOnly && patchWidth(data) != c.PatchWidth:
		err = fmt.Errorf("its patches are %d wide, and the model's %d", patchWidth(data), c.PatchWidth)
	case data.Width > 0:
		err = c.CheckImage(data.Width, data.Height)
	}
	if err != nil {
		return fmt.Errorf("--data %s: %w", name, err)
	}
	return nil
}
