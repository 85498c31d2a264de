package shard

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"slices"

	"foxing/datasets/internal/receipt"
	"foxing/internal/option"
)

// A manifest says what a run was asked for, but two builds of Foxing, of a font library or of a
// user's own effect may draw that differently. So a folder also keeps a checksum of the rows of
// each of its first units, and a run must draw those alike before it adds to the folder.
const probeFile = receipt.SideFolder + "/probes.json"

// Probe is how one unit was drawn.
type Probe struct {
	Inputs string `json:"inputs,omitempty"` // as in a receipt
	Rows   uint32 `json:"rows"`             // see [Batch.Checksum]
}

type probeList struct {
	Manifest string  `json:"manifest"` // as in a receipt
	Units    []Probe `json:"units"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum adds the last row, image and labels, to a checksum.
func (b *Batch) Checksum(sum uint32) uint32 {
	row := b.Len() - 1
	labels := b.split.appendJSON(b.index.appendJSON(nil, row), row)
	for _, label := range b.labels {
		labels = label.appendMember(labels, row)
	}
	return crc32.Update(crc32.Update(sum, castagnoli, labels), castagnoli, b.imageBytes().value(row))
}

// readProbes returns none if they are absent, damaged or those of another manifest.
func (f *Folder) readProbes() ([]Probe, error) {
	data, err := f.place.Join(probeFile).ReadFile()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var stored probeList
	if json.Unmarshal(data, &stored) == nil && stored.Manifest == f.fingerprint {
		return stored.Units, nil
	}
	return nil, nil
}

// Agree fails if the folder's first units were drawn otherwise than these, and
// records any that it lacks. It must come before the first shard is committed.
func (f *Folder) Agree(probes []Probe) error {
	stored, err := f.readProbes()
	if err != nil {
		return err
	}
	shared := min(len(stored), len(probes))
	for i, probe := range probes[:shared] {
		if probe.Inputs == stored[i].Inputs && probe.Rows != stored[i].Rows {
			return option.Errorf("%s was begun by a program that draws these rows differently: finish it with that one, "+otherFolder, f.place)
		}
	}
	if slices.Equal(probes, stored[:shared]) {
		return nil
	}
	if err := f.stillOurs(); err != nil {
		return err
	}
	return writeJSON(f.place, probeFile, probeList{f.fingerprint, probes})
}

// checkProbed refuses finished shards that nothing can be compared with.
func (f *Folder) checkProbed() error {
	shards, err := receipt.Numbers(f.place) // first, since another part writes its probes before its receipts
	if err != nil || len(shards) == 0 {
		return err
	}
	stored, err := f.readProbes()
	if err == nil && len(stored) == 0 {
		return option.Errorf("%s has no record of how its rows were drawn (%s): finish it with the program that began it, "+otherFolder,
			f.place, probeFile)
	}
	return err
}
