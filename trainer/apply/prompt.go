package apply

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"foxing/internal/option"
	"foxing/internal/pixel"
	"foxing/internal/tokenizer"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth/strip"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

// prompt returns the options' text or image as a sample, and the form in which the model gets it.
func (o GenerateOptions) prompt(n checkpoint.Network) (feed.Sample, objective.Context, error) {
	var sample feed.Sample
	switch {
	case o.Image == "" && o.Text == "":
		return sample, "", errors.New("there is no prompt to continue")
	case o.Image != "" && (o.AsText || n.Config.TextOnly):
		return sample, "", option.Errorf("%s cannot be given as text, which is all that is read here; use {Text|--text}", o.Image)
	case o.AsText || n.Config.TextOnly:
		sample.ContextTokens = n.Tokenizer.Encode(o.Text)
		if len(sample.ContextTokens) > maxGenerated {
			return sample, "", fmt.Errorf("the text has %d tokens; the limit is %d", len(sample.ContextTokens), maxGenerated)
		}
		return sample, objective.AsText, nil
	}
	drawn, err := recipe.Load(preset.For(model.LLaMA))
	if err != nil {
		return sample, "", err
	}
	style := *drawn.Strip
	style.PatchWidth = n.Config.PatchWidth
	var line strip.Strip
	if o.Image != "" {
		line, err = readLine(o.Image, style)
	} else {
		line, err = strip.Draw(style, o.Text)
	}
	if err == nil && line.Truncated {
		err = option.Errorf("the text is longer than a screenshot of %d pixels; shorten it or pass {AsText|--as-text}", style.Width)
	}
	sample.Image, sample.TextPatches = line.Image, int32(line.Patches)
	return sample, objective.AsScreenshot, err
}

// readLine scales the image of one line of text to a strip's height, and pads it to a strip's length.
func readLine(path string, style strip.Style) (strip.Strip, error) {
	scan, err := vips.Read(path, vips.Options{Grey: true})
	if err != nil {
		return strip.Strip{}, err
	}
	width := max(scan.Width*strip.Height/scan.Height, 1)
	if width < 2*strip.Height || width > style.ImageWidth() {
		return strip.Strip{}, fmt.Errorf("%s is %d×%d; the model reads one line of text, 2 to %d times as long as it is high",
			path, scan.Width, scan.Height, style.ImageWidth()/strip.Height)
	}
	scaled, line := page.NewImage(width, strip.Height, 1), strip.Strip{Image: page.NewImage(style.ImageWidth(), strip.Height, 1), Patches: 1}
	new(pixel.Resizer).Resize(scaled, scan, scan.Bounds())
	for y := range strip.Height {
		copy(line.Image.Row(y), scaled.Row(y))
		for x, level := range scaled.Row(y) {
			if level < page.White {
				line.Patches = max(line.Patches, x/style.PatchWidth+1)
			}
		}
	}
	return line, nil
}

// addsBeginning reports whether another program's tokenizer starts each text with a special token.
func addsBeginning(t *tokenizer.Tokenizer) bool {
	type template struct {
		Single []struct{ SpecialToken any }
	}
	var file struct {
		Post struct {
			template
			Processors []template
		} `json:"post_processor"`
	}
	_ = json.Unmarshal(t.File(), &file) // it has been parsed before
	return slices.ContainsFunc(append(file.Post.Processors, file.Post.template), func(p template) bool {
		return len(p.Single) > 0 && p.Single[0].SpecialToken != nil
	})
}
