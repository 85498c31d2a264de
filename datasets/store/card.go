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

// card is the folder's README. Its front matter tells datasets.load_dataset which files make which split.
func (s *Schema) card(m *Manifest, description string, totals Totals) []byte {
	splits := slices.Sorted(maps.Keys(totals.Rows))
	title := capitalised(m.Kind)
	card := fmt.Appendf(nil, "---\npretty_name: %q\ntags:\n- foxing\n", title)
	if (m.Format == Parquet || m.Format == WebDataset) && len(splits) > 0 {
		card = append(card, "configs:\n- config_name: default\n  data_files:\n"...)
		for _, split := range splits {
			card = fmt.Appendf(card, "  - split: %q\n    path: %q\n", split, split+"-*"+extensions[m.Format])
		}
	}
	card = fmt.Appendf(card, "---\n\n# %s\n\n%s\n\n", title, strings.TrimSpace(description))
	card = fmt.Appendf(card, "Made by Foxing with seed %d. `%s` records the settings and the hashes of the inputs, "+
		"whose licences apply to this dataset too.\n", m.Seed, manifestFile)
	if first, end := m.Shards(); totals.Shards < end-first {
		card = fmt.Appendf(card, "\n**Unfinished:** %d of %d shards are here.\n", totals.Shards, end-first)
	}
	if totals.Rejects > 0 {
		card = fmt.Appendf(card, "\nInputs set aside: %d, listed in `%s`.\n", totals.Rejects, RejectsFile)
	}
	card = append(card, "\n| Split | Rows |\n| --- | --- |\n"...)
	for _, split := range splits {
		card = fmt.Appendf(card, "| %s | %d |\n", split, totals.Rows[split])
	}
	for _, name := range slices.Sorted(maps.Keys(totals.Tallies)) {
		card = fmt.Appendf(card, "\n%s: %d.\n", capitalised(name), totals.Tallies[name])
	}
	card = append(card, "\n| Column | Type |\n| --- | --- |\n| `index` | `int64` |\n"...)
	usage := "import datasets\n\nrows = datasets.load_dataset(\"path/to/this/folder\")"
	switch m.Format {
	case Parquet:
		card = append(card, "| `image` | PNG |\n"...)
	case WebDataset, Files:
		card = append(card, "| `split` | `string` |\n"...)
		usage = looseUsage[m.Format]
	case Arrow:
		card = fmt.Appendf(card, "| `split` | `string` |\n| `pixels` | `uint8[%d, %d, %d]` |\n", m.Height, m.Width, m.Channels)
		usage = "import pyarrow as pa\n\nrows = pa.ipc.open_stream(\"path/to/a/shard.arrow\").read_all()"
	}
	for _, label := range s.labels {
		if label.extension != "" && m.Format.loose() {
			card = fmt.Appendf(card, "| `%s` | a file of its own, `.%s` |\n", label.name, label.extension)
		} else {
			card = fmt.Appendf(card, "| `%s` | `%s` |\n", label.name, label)
		}
	}
	if m.Format.loose() {
		card = append(card, "\nEach row is a `.png` file and a `.json` file of its columns, both named by its index.\n"...)
	}
	return fmt.Appendf(card, "\n```python\n%s\n```\n", usage)
}

var looseUsage = map[Format]string{
	WebDataset: "import glob\n\nimport webdataset\n\nshards = sorted(glob.glob(\"path/to/this/folder/train-*.tar\"))\n" +
		"rows = webdataset.WebDataset(shards, shardshuffle=False).decode(\"pil\").to_tuple(\"png\", \"json\")",
	Files: "import pathlib\n\nimages = sorted(pathlib.Path(\"path/to/this/folder\").glob(\"train-*/*.png\"))",
}

func capitalised(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}
