package trainer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"foxing/datasets/store"
	"foxing/internal/tokenizer"
	"foxing/page"
	"foxing/trainer/checkpoint"
	"foxing/trainer/feed"
	"foxing/trainer/model"
	"foxing/trainer/preset"
)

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

// checkStrips refuses labelled strips that are drawn otherwise than those that a network has learnt
// from. If that is not known, they were those of its family: only PTP's begin with a prefix.
func checkStrips(c model.Config, learnt feed.Position, name string, data *store.Manifest) error {
	if !c.Strips() || c.TextOnly {
		return nil
	}
	prefix := feed.FactsOf(data).Prefix
	fits := (prefix != "") == (c.Family == model.PTP)
	if len(learnt) > 0 && learnt.Recorded() {
		fits = slices.ContainsFunc(learnt, func(p feed.Place) bool { return p.Prefix == prefix })
	}
	if fits {
		return nil
	}
	return fmt.Errorf("the strips of %s are not drawn like those that this %s model was pretrained on; "+
		"give `glueviz build` the recipe of its pretraining, such as `--recipe %s`", name, c.Family, preset.For(c.Family))
}

// openWhole opens a dataset for a result that is about all of it.
func openWhole(path string) (*store.Dataset, error) {
	dataset, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	return dataset, dataset.Whole()
}

// headOf returns the head that a dataset's labels call for. One without labels is for pretraining.
func headOf(manifest *store.Manifest) model.Head {
	if manifest == nil {
		return model.Head{Kind: model.Pretraining}
	}
	task, classes := setting(manifest, "task", ""), manifest.ClassNames["label"]
	switch {
	case manifest.Kind == "Visual SQuAD":
		return model.Head{Kind: model.Answers, Task: task}
	case len(classes) > 0:
		return model.Head{Kind: model.Classes, Task: task, Classes: classes}
	case setting(manifest, "regression", false):
		return model.Head{Kind: model.Score, Task: task}
	}
	return model.Head{Kind: model.Pretraining}
}
