package trainer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"foxing/internal/hub"
	"foxing/internal/option"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/preset"
	"foxing/trainer/text"
)

// origin is where a run's network comes from: a preset, a checkpoint, or the run's own folder.
type origin struct {
	preset  *preset.Preset
	network checkpoint.Network
	resumes bool
	init    *checkpoint.Model // the weights that a new run starts from, if any
	began   model.Kind        // of the checkpoint that the run began from, which decides between plans
}

func (from *origin) close() {
	if from.init != nil {
		from.init.Close()
	}
}

// find fills in an origin, which the caller closes even after an error.
func (from *origin) find(ctx context.Context, o RunOptions, data feed.Data) (err error) {
	switch {
	case checkpoint.HasState(o.Out):
		err = from.savedRun(o, data)
	case o.Init != "":
		err = from.checkpoint(ctx, o, data)
	case o.Model != "":
		err = from.newNetwork(o, data)
	default:
		err = option.Errorf("give {Model|--model} (%s) or {Init|--init}", strings.Join(Models(), ", "))
	}
	if err != nil {
		return err
	}
	return from.network.Config.Check()
}

func (from *origin) newNetwork(o RunOptions, data feed.Data) error {
	if err := from.loadPreset(o.Model); err != nil {
		return err
	}
	if from.preset.Network.Family.IsText() {
		return option.Errorf("a text model starts from published weights: give {Init|--init}, such as %s", text.EmbeddingModel)
	}
	c := &from.network.Config
	*c = from.preset.Network
	c.PatchWidth = data.PatchWidth
	o.Switches.apply(c)
	return nil
}

func (from *origin) checkpoint(ctx context.Context, o RunOptions, data feed.Data) (err error) {
	from.init, err = checkpoint.Open(hub.Showing(ctx, o.Log), o.Init)
	if err != nil {
		return err
	}
	from.network, from.began = from.init.Network, from.init.Head.Kind
	stored, c := from.init.Network, &from.network.Config
	if err := from.matchPreset(o.Model, o.Init, data); err != nil {
		return err
	}
	if c.Family != model.Lettering && !c.Family.IsText() && (o.Model != "" || stored.Preset == "" || c.LetterLoss && !c.PatchLoss) {
		takeObjective(c, from.preset.Network)
	}
	c.LetterLoss = false // the next stage may be on scans, which have no letters
	o.Switches.apply(c)
	if c.Family == model.LLaMA && stored.Config.TextOnly && !c.TextOnly {
		c.Vocabulary += model.ImageTokens
	}
	return nil
}

func (from *origin) savedRun(o RunOptions, data feed.Data) error {
	progress, err := checkpoint.ReadProgress(o.Out)
	if err != nil {
		return err
	}
	from.resumes, from.began = true, progress.Began
	from.network, err = checkpoint.ReadNetwork(o.Out)
	if err != nil {
		return err
	}
	if err := from.matchPreset(o.Model, o.Out, data); err != nil {
		return err
	}
	switched := from.network.Config
	o.Switches.apply(&switched)
	if switched != from.network.Config {
		return option.Errorf("%s was started with other masking or losses; to change them, pass it as {Init|--init} and use another {Out|--out}", o.Out)
	}
	return nil
}

func (from *origin) loadPreset(name string) (err error) {
	from.preset, err = preset.Load(name)
	if err == nil {
		from.network.Preset = cmp.Or(from.preset.Name, from.network.Preset, preset.For(from.preset.Network.Family))
	}
	return err
}

// matchPreset loads the given preset, or else that of the network in a checkpoint, and refuses one of another size.
func (from *origin) matchPreset(given, holder string, data feed.Data) error {
	stored := from.network.Config
	if err := from.loadPreset(cmp.Or(given, from.network.Preset, preset.For(checkpoint.FamilyFor(stored.Family, data)))); err != nil {
		return err
	}
	wanted := from.preset.Network
	from.network.Config.PaddedFlash = wanted.PaddedFlash
	if wanted.Family.IsText() != stored.Family.IsText() {
		return fmt.Errorf("%s holds a %s network, but the model %s is a %s", holder, stored.Family, given, wanted.Family)
	} else if stored.Family.IsText() {
		return nil
	}
	llama := wanted.Family == model.LLaMA // takes its sizes from the checkpoint
	readers := wanted.Family == model.Lettering
	if llama != (stored.Family == model.LLaMA) || readers != (stored.Family == model.Lettering) || given != "" && !llama && wanted.Dimensions() != stored.Dimensions() {
		return fmt.Errorf("%s holds a %s network of %s, but the model %s is a %s of %s",
			holder, stored.Family, stored.Dimensions(), cmp.Or(given, from.network.Preset), wanted.Family, wanted.Dimensions())
	}
	return nil
}

// takeObjective gives a checkpoint's network a preset's images and objective.
func takeObjective(c *model.Config, wanted model.Config) {
	readsText := c.Family == model.PTP && c.TextOnly // it has no encoder of images to train
	if c.Family != model.PTP {
		c.TextLayers, c.TextHeads, c.TextInner = wanted.TextLayers, wanted.TextHeads, wanted.TextInner
	}
	wanted.Specials = c.Specials
	c.Family, c.ImageSide, c.Training, c.NormalisePatches = wanted.Family, wanted.ImageSide, wanted.Training, wanted.NormalisePatches
	c.TextOnly, c.EmbeddingNorm = c.TextOnly || readsText, c.EmbeddingNorm || wanted.EmbeddingNorm
}
