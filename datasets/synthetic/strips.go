package synthetic

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/option"
	"foxing/internal/tokenizer"
	"foxing/internal/whereabouts"
	"foxing/synth/fonts"
	"foxing/synth/strip"
)

// stripsKind is what manifests call the datasets of strip recipes.
const stripsKind = "text strips"

// StripRow is the labels of one strip. The recipe decides which lists of tokens there are.
type StripRow struct {
	Text          string
	TextPatches   int32   // those in use, with the end patch
	Tokens        []int32 // the targets
	InputTokens   []int32 // the masked text
	ContextTokens []int32 // the drawn text, which Tokens follow
}

func (o Options) openFonts() (*fonts.Set, error) {
	switch {
	case o.Recipe.Strip == nil:
		return o.Recipe.Typesetting.OpenFonts(o.Fonts)
	case o.Export != "":
		return nil, option.Errorf("{Export|--export} needs a recipe of pages: strips have no boxes")
	}
	return o.Recipe.Strip.OpenFonts(o.Fonts)
}

func (j job) strips(ctx context.Context) (datasets.Summary, error) {
	dataset, err := describe[StripRow](j)
	if err != nil {
		return datasets.Summary{}, err
	}
	style := *j.Recipe.Strip
	dataset.Kind, dataset.Noun, dataset.Width, dataset.Height = stripsKind, "strips", style.ImageWidth(), strip.Height
	dataset.Description = "Running text drawn on one line. `text` is what is drawn, and `text_patches` the number of patches in use."
	maps.Copy(dataset.Settings, style.Settings())
	if faces := j.fonts.Faces(); len(faces) > 1 && j.output.Warnings != nil {
		fmt.Fprintf(j.output.Warnings, "strips are drawn in %s; the other faces only supply characters that it lacks\n", faces[0].Name)
	}
	var t *tokenizer.Tokenizer
	if style.Tokens == nil {
		dataset.Omit = []string{"tokens", "input_tokens", "context_tokens"}
	} else {
		if t, err = tokenizer.Load(ctx, style.Tokens.Tokenizer); err != nil {
			return datasets.Summary{}, err
		}
		describeTokens(&dataset, *style.Tokens, t)
	}
	dataset.NewMaker = func() (datasets.Maker[int64, StripRow], error) {
		return &stripMaker{seed: j.output.Seed, packer: strip.NewPacker(style, j.fonts, j.text, t)}, nil
	}
	return datasets.Run(ctx, dataset, j.output)
}

// shareable names a tokenizer without telling where the user's files are kept. The trainer finds it
// by that name if it lies within the working folder, and otherwise by its hash.
func shareable(name, hash string) string {
	if !filepath.IsAbs(name) {
		return name
	}
	whereabouts.Note(hash, name)
	here, _ := os.Getwd() // without one, nothing lies within it
	if within, err := filepath.Rel(here, name); err == nil && filepath.IsLocal(within) {
		return "./" + within
	}
	return "./" + filepath.Base(name)
}

func describeTokens(dataset *datasets.Dataset[int64, StripRow], tokens strip.Tokens, t *tokenizer.Tokenizer) {
	ids := t.Specials
	if tokens.Following > 0 {
		dataset.Omit = []string{"input_tokens"}
		dataset.Description += " `context_tokens` are the ids of the drawn text, and `tokens` those of the text that follows."
	} else {
		dataset.Omit, ids.Mask = []string{"context_tokens"}, t.MaskID()
		dataset.Description += " `input_tokens` are the ids of the masked text, and `tokens` those of the same text unmasked."
	}
	maps.Copy(dataset.Settings, map[string]any{
		"tokenizer": shareable(tokens.Tokenizer, t.SHA256()), "tokenizer_sha256": t.SHA256(), "vocabulary": max(t.Size(), int(ids.Mask)+1),
		"begin_id": ids.Begin, "end_id": ids.End, "pad_id": ids.Pad, "unknown_id": ids.Unknown,
		"mask_id": ids.Mask, "newline_id": ids.Newline, "text_mask": tokens.Mask,
	})
}

type stripMaker struct {
	seed   uint64
	packer *strip.Packer
	row    StripRow
}

func (m *stripMaker) Make(_ context.Context, _, index int64, out *datasets.Rows[StripRow]) error {
	sample, err := m.packer.Fill(m.seed, index)
	if err != nil {
		return fmt.Errorf("strip %d: %w", index, err)
	}
	out.Tally(skippedTally, int64(sample.Skipped))
	if sample.Truncated {
		out.Tally("strips too short for all their tokens", 1)
	}
	split := store.Train
	if sample.Validation {
		split = store.Validation
	}
	m.row = StripRow{sample.Text, int32(sample.Patches), sample.Tokens, sample.Shown, sample.Shown}
	return out.Add(index, split, sample.Image, &m.row)
}
