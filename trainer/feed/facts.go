package feed

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"foxing/datasets/store"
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
	Prefix     string  `json:"prefix,omitempty"`     // drawn at the start of each strip
}

// FactsOf reads the facts from a manifest, which may be nil.
func FactsOf(m *store.Manifest) Facts {
	if m == nil {
		return Facts{}
	}
	facts := Facts{Validation: m.Number("validation"), Typeset: m.Settings["recipe"] != nil && m.Settings["task"] == nil}
	facts.Prefix, _ = m.Settings["prefix"].(string)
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
