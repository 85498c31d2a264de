package shard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/rowtype"
	"foxing/datasets/store"
)

// features describes the columns to Hugging Face's datasets, which shows images and class names
// only if a file's metadata says that they are such.
func (s *Schema) features() (string, error) {
	mode := "RGB"
	if s.manifest.Channels == 1 {
		mode = "L"
	}
	columns := object{{rowtype.IndexColumn, featureOf(indexField)}, {rowtype.ImageColumn, object{{"mode", mode}, {"_type", "Image"}}}}
	for _, label := range s.labels {
		feature := featureOf(label)
		if names := s.manifest.ClassNames[label.Name]; len(names) > 0 {
			feature = object{{"names", names}, {"_type", "ClassLabel"}}
		}
		if label.Feature != "" {
			feature = json.RawMessage(label.Feature)
		}
		columns = append(columns, member{label.Name, feature})
	}
	data, err := json.Marshal(object{{"info", object{{"features", columns}}}})
	return string(data), err
}

func featureOf(f *rowtype.Field) any {
	switch f.Kind {
	case rowtype.List:
		return []any{featureOf(f.Children[0])} // the one spelling that every version of datasets reads
	case rowtype.Struct:
		var members object
		for _, child := range f.Children {
			members = append(members, member{child.Name, featureOf(child)})
		}
		return members
	default:
		return object{{"dtype", f.String()}, {"_type", "Value"}}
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
func (s *Schema) card(m *store.Manifest, description string, totals receipt.Totals) cardSections {
	title := capitalised(m.Kind)
	about := fmt.Sprintf("# %s\n\n%s\n\nMade by Foxing with seed %d. `%s` records the settings and the hashes of the inputs, "+
		"whose licences apply to this dataset too.\n", title, strings.TrimSpace(description), m.Seed, receipt.ManifestFile)
	return cardSections{fmt.Sprintf("pretty_name: %q\n", title), cardFiles(m, totals), about, cardRows(m, totals), s.cardColumns(m)}
}

// cardFiles tells datasets.load_dataset which files make which split.
func cardFiles(m *store.Manifest, totals receipt.Totals) string {
	if (m.Format != store.Parquet && m.Format != store.WebDataset) || len(totals.Rows) == 0 {
		return ""
	}
	text := "configs:\n- config_name: default\n  data_files:\n"
	for _, split := range slices.Sorted(maps.Keys(totals.Rows)) {
		text += fmt.Sprintf("  - split: %q\n    path: %q\n", split, split+"-*"+m.Format.Extension())
	}
	return text
}

func cardRows(m *store.Manifest, totals receipt.Totals) (text string) {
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

func (s *Schema) cardColumns(m *store.Manifest) string {
	text := "\n| Column | Type |\n| --- | --- |\n| `index` | `int64` |\n"
	switch m.Format {
	case store.Parquet:
		text += "| `image` | PNG |\n"
	case store.WebDataset, store.Files:
		text += "| `split` | `string` |\n"
	case store.Arrow:
		text += fmt.Sprintf("| `split` | `string` |\n| `pixels` | `uint8[%d, %d, %d]` |\n", m.Height, m.Width, m.Channels)
	}
	for _, label := range s.labels {
		if label.Extension != "" && isLoose(m.Format) {
			text += fmt.Sprintf("| `%s` | a file of its own, `.%s` |\n", label.Name, label.Extension)
		} else {
			text += fmt.Sprintf("| `%s` | `%s` |\n", label.Name, label)
		}
	}
	if isLoose(m.Format) {
		text += "\nEach row is a `.png` file and a `.json` file of its columns, both named by its index.\n"
	}
	return text + "\n```python\n" + usage[m.Format] + "\n```\n"
}

var usage = map[store.Format]string{
	store.Parquet: "import datasets\n\nrows = datasets.load_dataset(\"path/to/this/folder\")",
	store.Arrow:   "import pyarrow as pa\n\nrows = pa.ipc.open_stream(\"path/to/a/shard.arrow\").read_all()",
	store.WebDataset: "import glob\n\nimport webdataset\n\nshards = sorted(glob.glob(\"path/to/this/folder/train-*.tar\"))\n" +
		"rows = webdataset.WebDataset(shards, shardshuffle=False).decode(\"pil\").to_tuple(\"png\", \"json\")",
	store.Files: "import pathlib\n\nimages = sorted(pathlib.Path(\"path/to/this/folder\").glob(\"train-*/*.png\"))",
}

func capitalised(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}
