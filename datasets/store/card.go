package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// features describes the columns to Hugging Face's datasets, which shows images and class names
// only if a file's metadata says that they are such.
func (s *Schema) features() (string, error) {
	mode := "RGB"
	if s.manifest.Channels == 1 {
		mode = "L"
	}
	columns := object{{indexColumn, indexField.feature()}, {imageColumn, object{{"mode", mode}, {"_type", "Image"}}}}
	for _, label := range s.labels {
		feature := label.feature()
		if names := s.manifest.ClassNames[label.name]; len(names) > 0 {
			feature = object{{"names", names}, {"_type", "ClassLabel"}}
		}
		columns = append(columns, member{label.name, feature})
	}
	data, err := json.Marshal(object{{"info", object{{"features", columns}}}})
	return string(data), err
}

func (f *field) feature() any {
	switch f.kind {
	case listKind:
		return []any{f.children[0].feature()} // the one spelling that every version of datasets reads
	case structKind:
		var members object
		for _, child := range f.children {
			members = append(members, member{child.name, child.feature()})
		}
		return members
	default:
		return object{{"dtype", scalarTypes[f.kind].name}, {"_type", "Value"}}
	}
}

// object is a JSON object that keeps its order, which is the order of the columns.
type object []member

type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		single, err := json.Marshal(map[string]any{m.name: m.value})
		if err != nil {
			return nil, err
		}
		members[i] = single[1 : len(single)-1]
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// card describes a dataset for its README.
func (s *Schema) card(m *Manifest, description string, totals Totals) cardSections {
	title := capitalised(m.Kind)
	about := fmt.Sprintf("# %s\n\n%s\n\nMade by Foxing with seed %d. `%s` records the settings and the hashes of the inputs, "+
		"whose licences apply to this dataset too.\n", title, strings.TrimSpace(description), m.Seed, manifestFile)
	return cardSections{fmt.Sprintf("pretty_name: %q\n", title), cardFiles(m, totals), about, cardRows(m, totals), s.cardColumns(m)}
}

// cardFiles tells datasets.load_dataset which files make which split.
func cardFiles(m *Manifest, totals Totals) string {
	if (m.Format != Parquet && m.Format != WebDataset) || len(totals.Rows) == 0 {
		return ""
	}
	text := "configs:\n- config_name: default\n  data_files:\n"
	for _, split := range slices.Sorted(maps.Keys(totals.Rows)) {
		text += fmt.Sprintf("  - split: %q\n    path: %q\n", split, split+"-*"+extensions[m.Format])
	}
	return text
}

func cardRows(m *Manifest, totals Totals) (text string) {
	if first, end := m.Shards(); totals.Shards < end-first {
		text += fmt.Sprintf("\n**Unfinished:** %d of %d shards are here.\n", totals.Shards, end-first)
	}
	if totals.Rejects > 0 {
		text += fmt.Sprintf("\nInputs set aside: %d, listed in `%s`.\n", totals.Rejects, RejectsFile)
	}
	text += "\n| Split | Rows |\n| --- | --- |\n"
	for _, split := range slices.Sorted(maps.Keys(totals.Rows)) {
		text += fmt.Sprintf("| %s | %d |\n", split, totals.Rows[split])
	}
	for _, name := range slices.Sorted(maps.Keys(totals.Tallies)) {
		text += fmt.Sprintf("\n%s: %d.\n", capitalised(name), totals.Tallies[name])
	}
	return text + "\n"
}

func (s *Schema) cardColumns(m *Manifest) string {
	text := "\n| Column | Type |\n| --- | --- |\n| `index` | `int64` |\n"
	switch m.Format {
	case Parquet:
		text += "| `image` | PNG |\n"
	case WebDataset, Files:
		text += "| `split` | `string` |\n"
	case Arrow:
		text += fmt.Sprintf("| `split` | `string` |\n| `pixels` | `uint8[%d, %d, %d]` |\n", m.Height, m.Width, m.Channels)
	}
	for _, label := range s.labels {
		if label.extension != "" && m.Format.loose() {
			text += fmt.Sprintf("| `%s` | a file of its own, `.%s` |\n", label.name, label.extension)
		} else {
			text += fmt.Sprintf("| `%s` | `%s` |\n", label.name, label)
		}
	}
	if m.Format.loose() {
		text += "\nEach row is a `.png` file and a `.json` file of its columns, both named by its index.\n"
	}
	return text + "\n```python\n" + usage[m.Format] + "\n```\n"
}

var usage = map[Format]string{
	Parquet: "import datasets\n\nrows = datasets.load_dataset(\"path/to/this/folder\")",
	Arrow:   "import pyarrow as pa\n\nrows = pa.ipc.open_stream(\"path/to/a/shard.arrow\").read_all()",
	WebDataset: "import glob\n\nimport webdataset\n\nshards = sorted(glob.glob(\"path/to/this/folder/train-*.tar\"))\n" +
		"rows = webdataset.WebDataset(shards, shardshuffle=False).decode(\"pil\").to_tuple(\"png\", \"json\")",
	Files: "import pathlib\n\nimages = sorted(pathlib.Path(\"path/to/this/folder\").glob(\"train-*/*.png\"))",
}

func capitalised(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}
