package embeddings

import "foxing/internal/whereabouts"

// CheckpointPlaces returns where the index's model may be, the likeliest first.
func (x *Index) CheckpointPlaces() []string {
	return whereabouts.Places(x.folder, x.Checkpoint, x.Model)
}

// DatasetPlaces returns where the index's dataset may be, the likeliest first.
func (x *Index) DatasetPlaces() []string { return whereabouts.Places(x.folder, x.Dataset, x.Contents) }
