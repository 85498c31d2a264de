package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foxing/datasets/store"
	"foxing/trainer/checkpoint"
	"foxing/trainer/feed"
	"foxing/trainer/model"
	"foxing/trainer/preset"
)

// origin is where a run's network comes from.
type origin struct {
	preset  *preset.Preset
	init    *checkpoint.Model // nil for new weights, and for a run that resumes
	network checkpoint.Network
	began   model.Kind    // of the checkpoint that the run began from, which decides between plans
	learnt  feed.Position // by init, if it says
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
		from.network, from.began, from.learnt = from.init.Network, from.init.Head.Kind, positionOf(o.Init)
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
