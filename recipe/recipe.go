// Package recipe reads the files that say how synthetic pages look: how they are typeset and how
// they are degraded. The presets are such files too, embedded in the program.
package recipe

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"foxing/degrade"
	"foxing/internal/settings"
	"foxing/synth"
	"foxing/synth/strip"
)

//go:embed *.yaml
var presets embed.FS

const extension = ".yaml"

// Recipe is a parsed and validated recipe file.
type Recipe struct {
	// Name is the preset's name or the file's path.
	Name string `yaml:"-"`
	// Source is the file's text, comments included. [Parse] makes the same recipe from it again.
	Source string `yaml:"-"`

	// Severity is what [Recipe.AtSeverity] was given, or else [degrade.OwnSeverity].
	Severity float64 `yaml:"-"`

	Description string `yaml:"description"`
	// Letters adds a column with the text and the box of every letter.
	Letters bool `yaml:"letters"`
	// ExportScale, unless 0, is how much larger pages are made where they are exported for OCR.
	ExportScale float64     `within:"0,16" yaml:"export_scale"`
	Typesetting synth.Style `yaml:"typesetting"`
	// DegradeAs names a preset whose steps [Parse] has put into Degrade. It cannot name a file, so
	// that Source says all there is to say.
	DegradeAs string         `yaml:"degrade_as"`
	Degrade   []degrade.Step `yaml:"degrade"`
	// Strip, unless nil, makes strips in place of pages. They have no other typesetting, and no effects.
	Strip *strip.Style `yaml:"strip"`
}

// Validate refuses an unknown preset, and settings that strips would ignore.
func (r *Recipe) Validate() error {
	if r.DegradeAs != "" && !slices.Contains(Names(), r.DegradeAs) {
		return fmt.Errorf("degrade_as: %w", settings.Unknown("preset", r.DegradeAs, Names()))
	}
	if r.Strip != nil && (len(r.Degrade) > 0 || r.DegradeAs != "" || !reflect.DeepEqual(r.Typesetting, synth.DefaultStyle())) {
		return errors.New("a recipe with a strip section has no typesetting or degrade section")
	}
	return nil
}

// Values returns all the settings that decide how pages look, as they are now, for a manifest.
func (r *Recipe) Values() map[string]any {
	values := settings.Values(r)
	delete(values, "description")
	delete(values, "export_scale") // the lengths in typesetting show it
	delete(values, "degrade_as")   // its steps are in degrade
	if r.Strip != nil {
		delete(values, "typesetting")
	}
	return values
}

// Names returns the names of the presets, sorted.
func Names() []string {
	names, _ := fs.Glob(presets, "*"+extension) // fails only on a malformed pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}

// Load returns the preset of that name, or else reads the file at that path.
func Load(nameOrFile string) (*Recipe, error) {
	source, err := presets.ReadFile(nameOrFile + extension)
	folder := ""
	if err != nil {
		source, err = settings.ReadFile(nameOrFile)
		folder = filepath.Dir(nameOrFile)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrFile, `./\`):
		return nil, settings.Unknown("recipe", nameOrFile, Names())
	case err != nil:
		return nil, fmt.Errorf("recipe: %w", err)
	}
	r, err := Parse(nameOrFile, string(source))
	if err == nil && r.Strip == nil {
		r.Typesetting.Folder = folder
	}
	return r, err
}

// Parse reads a recipe from its text. Whatever the text leaves out of the typesetting section or of
// an effect is as in the preset phd; a recipe without degrade or degrade_as degrades nothing.
func Parse(name, source string) (*Recipe, error) {
	r := &Recipe{Name: name, Source: source, Severity: degrade.OwnSeverity, Typesetting: synth.DefaultStyle()}
	if err := settings.Decode(name, []byte(source), r); err != nil {
		return nil, err
	}
	if r.DegradeAs == "" {
		return r, nil
	}
	base, err := Load(r.DegradeAs)
	if err != nil {
		return nil, err
	}
	r.Degrade = amended(base.Degrade, r.Degrade)
	return r, nil
}

// amended puts the nth change of an effect in place of its nth step, or at the end if there is none.
func amended(steps, changes []degrade.Step) []degrade.Step {
	for i, step := range steps {
		if at := slices.IndexFunc(changes, func(c degrade.Step) bool { return c.Name == step.Name }); at >= 0 {
			steps[i] = changes[at]
			changes = slices.Delete(changes, at, at+1)
		}
	}
	return append(steps, changes...)
}

// AtSeverity returns a freshly loaded recipe made milder or harsher: 0 is clean, 0.5 is its own look,
// and 1 is barely legible.
func (r *Recipe) AtSeverity(severity float64) (*Recipe, error) {
	switch {
	case !(severity >= 0 && severity <= 1):
		return nil, fmt.Errorf("the severity is %g; it must be from 0 to 1", severity)
	case len(r.Degrade) == 0 && severity > degrade.OwnSeverity:
		return nil, fmt.Errorf("the recipe %s has no effects that a severity could make harsher", r.Name)
	}
	changed := *r
	changed.Severity, changed.Degrade = severity, degrade.AtSeverity(r.Degrade, severity)
	changed.Typesetting = r.Typesetting.Loosened(severity / degrade.OwnSeverity)
	return &changed, nil
}
