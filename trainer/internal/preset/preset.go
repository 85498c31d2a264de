// Package preset holds the sizes of models and the settings that they train with. A preset is a
// YAML file, built in or the user's own.
package preset

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"foxing/internal/settings"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/model"
)

//go:embed *.yaml
var builtIn embed.FS

// For returns the name of a family's published model, which is also that of the recipe for its data.
func For(family model.Family) string {
	if family.IsText() {
		return "bert"
	}
	return map[model.Family]string{model.ViTMAE: "phd", model.PIXEL: "pixel", model.PTP: "ptp", model.LLaMA: "screenshot-lm", model.Lettering: "reader"}[family]
}

// Plan is the settings of one kind of run.
type Plan struct {
	learn.Settings `yaml:",inline"`
	Epochs         float64 `json:"epochs,omitempty" yaml:"epochs"` // if above 0, fine-tuning on folders stops after so many
	GPUBatch       int     `json:"gpu_batch" yaml:"gpu_batch"`     // the most samples that one GPU works on at once; 0 for no limit
	Dropout        float64 `json:"dropout"         yaml:"dropout"`
	SaveEvery      int64   `json:"save_every"      yaml:"save_every"` // steps between validations and checkpoints
	ValidationRows int     `json:"validation_rows" yaml:"validation_rows"`
	Patience       int     `json:"patience"        yaml:"patience"` // of early stopping; 0 for none
}

// Check returns the first setting that cannot work.
func (p Plan) Check() error {
	switch {
	case !(p.Dropout >= 0 && p.Dropout < 1):
		return fmt.Errorf("dropout is %g; it must be at least 0 and below 1", p.Dropout)
	case p.SaveEvery < 1 || p.ValidationRows < 1:
		return errors.New("save_every and validation_rows must be at least 1")
	case p.Patience < 0 || p.GPUBatch < 0 || p.Epochs < 0:
		return errors.New("patience, epochs and gpu_batch cannot be negative")
	}
	return p.Settings.Check()
}

// Preset is a network and the plans for training it.
type Preset struct {
	Name   string `yaml:"-"` // empty for a user's file
	Source []byte `yaml:"-"`

	Network     model.Config    `yaml:"network"`
	Tokenizer   string          `yaml:"tokenizer"`
	Pretrain    Plan            `yaml:"pretrain"`
	Letters     Plan            `yaml:"letters"` // for pretraining with a head for letters, if it differs
	Adapt       Plan            `yaml:"adapt"`   // a reader's, from another reader
	Classify    Plan            `yaml:"classify"`
	Tasks       map[string]Task `yaml:"tasks"`
	Answer      Plan            `yaml:"answer"`
	AnswerAgain Plan            `yaml:"answer_again"`
}

// LetterPlan returns the plan for pretraining with a head for letters.
func (p *Preset) LetterPlan() Plan {
	if p.Letters.Steps == 0 {
		return p.Pretrain
	}
	return p.Letters
}

// Task changes the plan for classifying where it is not 0.
type Task struct {
	Batch     int   `yaml:"batch"`
	SaveEvery int64 `yaml:"save_every"`
}

// Names lists the built-in presets.
func Names() []string {
	names, _ := fs.Glob(builtIn, "*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Load reads a built-in preset or a file.
func Load(nameOrFile string) (*Preset, error) {
	// AdamW's defaults and the clipping that the authors' training library applies.
	plan := Plan{Settings: learn.Settings{Schedule: "cosine", Beta1: 0.9, Beta2: 0.999, Clip: 1}}
	p := &Preset{Name: nameOrFile, Pretrain: plan, Letters: plan, Adapt: plan, Classify: plan, Answer: plan, AnswerAgain: plan}
	var err error
	p.Source, err = builtIn.ReadFile(nameOrFile + ".yaml")
	if err != nil {
		if _, err := os.Stat(nameOrFile); err != nil && !strings.ContainsAny(nameOrFile, "./") {
			return nil, settings.Unknown("model", nameOrFile, Names())
		}
		p.Name = ""
		p.Source, err = settings.ReadFile(nameOrFile)
		if err != nil {
			return nil, err
		}
	}
	p.Network.Family = model.ViTMAE
	for range 2 { // the first reading gives the family, whose defaults the second starts from
		p.Network = model.DefaultConfig(p.Network.Family)
		if err := settings.Decode(nameOrFile, p.Source, p); err != nil {
			return nil, err
		}
	}
	if err := p.Network.Check(); err != nil && !p.Network.Family.IsText() { // whose checkpoint has its sizes
		return nil, fmt.Errorf("%s: network: %w", nameOrFile, err)
	}
	return p, nil
}
