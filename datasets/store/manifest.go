package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"

	"foxing/datasets/internal/receipt"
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

// Extension returns that of the format's shards, such as ".parquet".
func (f Format) Extension() string { return extensions[f] }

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
	SmallPNG      bool   `json:"small_png,omitempty"`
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
	hash, err := files.At(path).Hash()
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

// ReadManifest returns that of a folder. The error is [fs.ErrNotExist] if Foxing did not write it.
func ReadManifest(folder string) (*Manifest, error) {
	path := files.Join(folder, receipt.ManifestFile)
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := parseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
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

// Number returns a setting that is a number, and 0 if there is none. The manifest may be nil.
func (m *Manifest) Number(setting string) float64 {
	if m == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(fmt.Sprint(m.Settings[setting]), 64)
	return number
}
