package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"foxing/internal/files"
)

// FormatVersion numbers the layout of folders and streams. Readers refuse any other.
const FormatVersion = 1

// Format is the kind of file that holds the rows.
type Format string

// The formats. The shards of WebDataset are tar files, and those of Files are folders.
const (
	Parquet    Format = "parquet"
	Arrow      Format = "arrow"
	WebDataset Format = "webdataset"
	Files      Format = "files"
)

// extensions are those of each format's shards.
var extensions = map[Format]string{Parquet: ".parquet", Arrow: ".arrow", WebDataset: ".tar", Files: ""}

// Known reports whether this is one of the formats.
func (f Format) Known() bool {
	_, known := extensions[f]
	return known
}

// The usual splits. Any name made of letters, digits and underscores will do.
const (
	Train      = "train"
	Validation = "validation"
	Test       = "test"
)

// Manifest records everything that decides a dataset's bytes.
type Manifest struct {
	FormatVersion int    `json:"format_version"`
	Kind          string `json:"kind"` // such as "synthetic pages"
	Format        Format `json:"format"`
	Width         int    `json:"width"` // of every image; 0 where sizes vary
	Height        int    `json:"height"`
	Channels      int    `json:"channels"`
	Seed          uint64 `json:"seed"`
	ShardSize     int64  `json:"shard_size"`
	Start         int64  `json:"start"` // the number of the first input unit
	// Count is the number of input units: 0 in an endless stream, and until a run has seen the
	// end of an input whose length was unknown.
	Count      int64               `json:"count,omitempty"`
	Settings   map[string]any      `json:"settings,omitempty"`
	Inputs     []Input             `json:"inputs,omitempty"`
	Fonts      []Input             `json:"fonts,omitempty"`
	ClassNames map[string][]string `json:"class_names,omitempty"` // by column
	Tools      map[string]string   `json:"tools,omitempty"`       // versions, by program
}

// Input identifies a file that went into a dataset. Name leaves out where the file was kept, so
// that the same inputs give the same manifest on any machine.
type Input struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// HashFile reads a file to identify it.
func HashFile(path string) (Input, error) {
	hash, err := files.Hash(path)
	return Input{Name: filepath.Base(path), SHA256: hash}, err
}

// Shards returns the numbers of the first shard and of the one after the last.
func (m *Manifest) Shards() (first, end int64) {
	first = m.Start / m.ShardSize
	if m.Count == 0 {
		return first, first
	}
	return first, (m.Start+m.Count-1)/m.ShardSize + 1
}

func parseManifest(data []byte) (*Manifest, error) {
	var m Manifest
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&m)
	switch {
	case m.FormatVersion != 0 && m.FormatVersion != FormatVersion:
		return nil, fmt.Errorf("the dataset has format version %d, and this program reads version %d", m.FormatVersion, FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("the manifest is damaged: %w", err)
	case m.FormatVersion == 0 || m.ShardSize < 1:
		return nil, fmt.Errorf("the manifest is damaged: it lacks format_version or shard_size")
	}
	return &m, nil
}

// facts flattens the manifest into values named by their paths, such as "recipe.style.size".
// It leaves out Count, which may be learnt only at the end of a run.
func (m Manifest) facts() (map[string]string, error) {
	facts := map[string]string{}
	for kind, inputs := range map[string][]Input{"input": m.Inputs, "font": m.Fonts} {
		for i, input := range inputs {
			facts[fmt.Sprintf("%s %d", kind, i+1)] = fmt.Sprintf("%s (SHA-256 %.16s)", input.Name, input.SHA256)
		}
	}
	m.Inputs, m.Fonts, m.Count = nil, nil, 0
	data, err := json.Marshal(m)
	if err != nil {
		return nil, fmt.Errorf("encoding the manifest: %w", err)
	}
	var tree map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	flatten(facts, "", tree["settings"])
	delete(tree, "settings")
	flatten(facts, "", tree)
	return facts, nil
}

func flatten(facts map[string]string, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		if path != "" {
			path += "."
		}
		for key, child := range value {
			flatten(facts, path+key, child)
		}
	case []any:
		for i, child := range value {
			flatten(facts, fmt.Sprintf("%s[%d]", path, i), child)
		}
	default:
		facts[path] = fmt.Sprint(value)
	}
}

// fingerprint ties a receipt to the manifest that its shard was made under.
func fingerprint(facts map[string]string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", facts))) // fmt sorts the keys
}

// differences says in words where two sets of facts disagree.
func differences(stored, wanted map[string]string) []string {
	const shown = 4 // another recipe differs in dozens of values
	all := maps.Clone(stored)
	maps.Copy(all, wanted)
	describe := func(facts map[string]string, name string) string {
		if value, ok := facts[name]; ok {
			return value
		}
		return "absent"
	}
	var found []string
	shortFirst := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) } // flags before details
	for _, name := range slices.SortedFunc(maps.Keys(all), shortFirst) {
		if was, now := describe(stored, name), describe(wanted, name); was != now {
			found = append(found, fmt.Sprintf("%s was %s and is now %s", name, was, now))
		}
	}
	if len(found) > shown {
		found = append(found[:shown], fmt.Sprintf("%d more", len(found)-shown))
	}
	return found
}

// Number returns a setting that is a number, and 0 if there is none. The manifest may be nil.
func (m *Manifest) Number(setting string) float64 {
	if m == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(fmt.Sprint(m.Settings[setting]), 64)
	return number
}
