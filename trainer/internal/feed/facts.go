package feed

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/whereabouts"
	"foxing/page"
	"foxing/trainer/internal/model"
)

// Facts say what a dataset is made from, however many rows it has and with whatever seed. A run
// keeps them, to know its data again.
type Facts struct {
	Recipe string   `json:"recipe,omitempty"` // a hash of the settings
	Inputs []string `json:"inputs,omitempty"` // the hashes of the files, sorted
	// Typeset rows are running text drawn at random: any two may show the same paragraph, and a
	// stream of them can start at any index.
	Typeset    bool    `json:"typeset,omitempty"`
	Validation float64 `json:"validation,omitempty"` // the share that its maker held out
}

// Data describes a dataset or a stream to the network that is to read it.
type Data struct {
	Name string
	Facts
	Foreign       bool // another program wrote it, so nothing more is known
	Width, Height int  // of every image, or 0
	PatchWidth    int
	Prefix        string // drawn at the start of each strip
	// Tokenizer is the name of the one that made its tokens. TokenizerHash is empty if it has none.
	Tokenizer, TokenizerHash string
	Head                     model.Head // that its labels call for
	Rows                     int64      // to train on, where a feed has counted them
	OCRText                  bool       // it has that column
	Lettered                 bool       // it says where each letter is
	Characters               string     // that its letters may have, if it says
}

// Strips reports whether the images are single lines of patches.
func (d Data) Strips() bool { return d.Height == page.PatchSide }

// Describe reads a dataset's manifest, which may be nil, and its columns.
func Describe(name string, m *store.Manifest, has func(column string) bool) Data {
	d := Data{Name: name, Facts: factsOf(m), Foreign: m == nil, Head: model.Head{Kind: model.Pretraining}}
	d.PatchWidth = cmp.Or(int(m.Number("patch_width")), page.PatchSide)
	if m == nil {
		return d
	}
	d.Width, d.Height = m.Width, m.Height
	d.Lettered, d.OCRText = has(lettersColumn), has("ocr_text")
	d.Characters, _ = m.Settings["characters"].(string)
	d.Prefix, _ = m.Settings["prefix"].(string)
	d.Tokenizer, _ = m.Settings["tokenizer"].(string)
	d.TokenizerHash, _ = m.Settings["tokenizer_sha256"].(string)
	if _, err := os.Stat(d.Tokenizer); err != nil && strings.HasPrefix(d.Tokenizer, "./") {
		d.Tokenizer = cmp.Or(whereabouts.Recall(d.TokenizerHash), d.Tokenizer)
	}
	task, _ := m.Settings["task"].(string)
	switch classes := m.ClassNames["label"]; {
	case has("answer_patches"):
		d.Head = model.Head{Kind: model.Answers, Task: task}
	case len(classes) > 0:
		d.Head = model.Head{Kind: model.Classes, Task: task, Classes: classes}
	case m.Settings["regression"] == true:
		d.Head = model.Head{Kind: model.Score, Task: task}
	}
	return d
}

// OpenWhole opens a dataset for a result that is about all of it.
func OpenWhole(path string) (*store.Dataset, Data, error) {
	dataset, err := store.Open(path)
	if err != nil {
		return nil, Data{}, err
	}
	return dataset, Describe(path, dataset.Manifest, dataset.Has), dataset.Whole()
}

func factsOf(m *store.Manifest) Facts {
	if m == nil {
		return Facts{}
	}
	facts := Facts{Validation: m.Number("validation"), Typeset: m.Settings["recipe"] != nil && m.Settings["task"] == nil}
	for _, input := range m.Inputs {
		facts.Inputs = append(facts.Inputs, fmt.Sprintf("%.12s", input.SHA256))
	}
	slices.Sort(facts.Inputs)
	settings := maps.Clone(m.Settings)
	delete(settings, "validation")
	// These two depend on the machine. The tokenizer's hash is a setting of its own.
	delete(settings, "missing_fonts")
	delete(settings, "tokenizer")
	facts.Recipe = digest(m.Kind, m.Width, m.Height, settings, m.ClassNames)
	return facts
}

func digest(values ...any) string {
	data, _ := json.Marshal(values) // they were read from JSON, or are plain
	return fmt.Sprintf("%.12x", sha256.Sum256(data))
}

// recorded is false in the checkpoints of release 0.1.0, which kept no facts.
func (f Facts) recorded() bool { return f.Recipe != "" }

// difference says how other data differs from this, or is empty.
func (f Facts) difference(other Facts) string {
	switch {
	case f.Recipe != other.Recipe:
		return "another recipe, other settings or other scans"
	case !slices.Equal(f.Inputs, other.Inputs):
		return "other input files"
	case f.Validation != other.Validation:
		return fmt.Sprintf("a validation share of %g, not %g", other.Validation, f.Validation)
	}
	return ""
}

// Apart reports whether two datasets are known to have no input file in common.
func (f Facts) Apart(other Facts) bool {
	shared := slices.ContainsFunc(f.Inputs, func(input string) bool {
		_, found := slices.BinarySearch(other.Inputs, input)
		return found
	})
	return len(f.Inputs) > 0 && len(other.Inputs) > 0 && !shared
}

// ShowsTextHeldOutOf reports whether this dataset's training rows may show the text of the other's
// validation rows. Only the same files and the same share are sure to be parted in the same way.
func (f Facts) ShowsTextHeldOutOf(other Facts) bool {
	partedAlike := f.Validation == other.Validation && slices.Equal(f.Inputs, other.Inputs)
	return f.Typeset && other.Typeset && !partedAlike && !f.Apart(other)
}
