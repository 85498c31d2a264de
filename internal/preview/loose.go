package preview

import (
	"encoding/json"
	"io/fs"

	"foxing/datasets/store"
)

// readLoose returns rows of shards in which each is a PNG and a JSON file.
func readLoose(shards []string, manifest *store.Manifest, selection Selection) (samples []Sample, err error) {
	add := func(image store.Image, labels []byte) error {
		if selection.Skip > 0 {
			selection.Skip--
			return nil
		}
		if selection.filledBy(samples) {
			return fs.SkipAll
		}
		var row struct {
			Index int64
			Split string
			Labels
		}
		if err := json.Unmarshal(labels, &row); err != nil {
			return err
		}
		samples = append(samples, Sample{Index: row.Index, Split: row.Split, Labels: row.Labels, class: className(manifest, row.Label)})
		return image.Decode(&samples[len(samples)-1].Image)
	}
	for _, shard := range shards {
		if err := store.ReadLoose(shard, add); err != nil || selection.filledBy(samples) {
			return samples, err
		}
	}
	return samples, nil
}
