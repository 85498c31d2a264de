// Package preview draws contact sheets: a few rows of any dataset go in, and one picture comes out,
// with the labels drawn over the pages on request.
package preview

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/page"
)

// Sample is one row to show.
type Sample struct {
	Index int64
	Split string
	Image page.Image
	Labels

	class string // the name of Label, where it has one
}

// Labels are the columns that a sheet can show. Each dataset has some of them.
type Labels struct {
	Words         []page.Box
	Lines         []struct{ Polygon, Baseline []page.Point }
	Regions       []struct{ Polygon []page.Point }
	Effects       []struct{ Name string }
	AnswerPatches []int      `json:"answer_patches"`
	AnswerBoxes   []page.Box `json:"answer_boxes"`
	Answer        *string
	Label         *float64
	Source        string
}

// Selection picks Count rows of a split, after passing over Skip of them.
type Selection struct {
	Split       string // if empty, train or else the first; in a stream, all of them
	Skip, Count int64
	// MaxPixels, unless 0, ends the reading early, with the row that takes the images past so many.
	MaxPixels int64
}

func (s Selection) filledBy(samples []Sample) bool {
	return int64(len(samples)) >= s.Count || s.MaxPixels > 0 && Pixels(samples) > s.MaxPixels
}

// Pixels adds up the pixels of the samples' images.
func Pixels(samples []Sample) (pixels int64) {
	for i := range samples {
		pixels += int64(samples[i].Image.Width) * int64(samples[i].Image.Height)
	}
	return pixels
}

// Read returns rows of a dataset folder, a Parquet file, a WebDataset shard or an Arrow stream kept in a file.
func Read(path string, selection Selection) ([]Sample, error) {
	if strings.EqualFold(filepath.Ext(path), "."+string(store.Arrow)) {
		return readStreamFiles([]string{path}, selection)
	}
	if strings.EqualFold(filepath.Ext(path), ".tar") {
		return readLoose([]string{path}, nil, selection)
	}
	dataset, err := store.Open(path)
	if errors.Is(err, store.ErrNotParquet) {
		return readShards(path, selection)
	} else if err != nil {
		return nil, err
	}
	split, err := chooseSplit(path, dataset.Splits(), selection.Split)
	if err != nil {
		return nil, err
	}
	var samples []Sample
	position := int64(0)
	for _, group := range dataset.Groups(split) {
		if position+int64(group.Rows) <= selection.Skip {
			position += int64(group.Rows)
			continue
		}
		rows, err := readGroup(group, position, dataset.Manifest != nil)
		if err != nil {
			return nil, err
		}
		for _, row := range rows[max(0, selection.Skip-position):] {
			sample := Sample{Index: row.Index, Split: split, Labels: row.Labels, class: className(dataset.Manifest, row.Label)}
			if err := row.Image.Decode(&sample.Image); err != nil {
				return nil, fmt.Errorf("%s, row %d: %w", group.Path, row.Index, err)
			}
			samples = append(samples, sample)
			if selection.filledBy(samples) {
				return samples, nil
			}
		}
		position += int64(group.Rows)
	}
	return samples, nil
}

type storedRow struct {
	Index int64
	Image store.Image
	Labels
}

// readGroup makes do with the images of a foreign file whose other columns only share our names.
func readGroup(group store.Group, position int64, ours bool) ([]storedRow, error) {
	if ours {
		return store.Read[storedRow](group)
	}
	images, err := store.Read[struct{ Image store.Image }](group)
	labels, labelErr := store.Read[Labels](group)
	rows := make([]storedRow, len(images))
	for i := range rows {
		rows[i] = storedRow{Index: position + int64(i), Image: images[i].Image}
		if labelErr == nil {
			rows[i].Labels = labels[i]
		}
	}
	return rows, cmp.Or(err, files.Outage(labelErr))
}

func chooseSplit(path string, splits []string, wanted string) (string, error) {
	switch {
	case slices.Contains(splits, cmp.Or(wanted, store.Train)):
		return cmp.Or(wanted, store.Train), nil
	case wanted == "" && len(splits) > 0:
		return splits[0], nil
	}
	return "", fmt.Errorf("%s has no split %q, only: %s", path, wanted, strings.Join(splits, ", "))
}

// readShards reads a folder in any format but Parquet.
func readShards(folder string, selection Selection) ([]Sample, error) {
	manifest, shards, err := store.ListShards(folder)
	if err != nil {
		return nil, err
	}
	split, err := chooseSplit(folder, slices.Sorted(maps.Keys(shards)), selection.Split)
	if err != nil {
		return nil, err
	}
	if manifest.Format != store.Arrow {
		return readLoose(shards[split], manifest, selection)
	}
	return readStreamFiles(shards[split], selection)
}

func readStreamFiles(paths []string, selection Selection) (samples []Sample, err error) {
	for _, path := range paths {
		file, err := files.At(path).Open()
		if err != nil {
			return nil, err
		}
		samples, err = appendStream(samples, file, &selection)
		_ = file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if selection.filledBy(samples) {
			break
		}
	}
	return samples, nil
}

// ReadStream returns rows of an Arrow stream, and reads no further than the last of them.
func ReadStream(r io.Reader, selection Selection) ([]Sample, error) {
	return appendStream(nil, r, &selection)
}

// appendStream counts selection.Skip down, so that the next stream can take over.
func appendStream(samples []Sample, r io.Reader, selection *Selection) ([]Sample, error) {
	stream, err := store.ReadStream(r)
	if err != nil {
		return nil, err
	}
	for !selection.filledBy(samples) {
		row, err := stream.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if selection.Split != "" && row.Split != selection.Split {
			continue
		}
		if selection.Skip > 0 {
			selection.Skip--
			continue
		}
		sample := Sample{Index: row.Index, Split: row.Split, Image: row.Image}
		sample.Image.Pix = slices.Clone(row.Image.Pix)
		if err := stream.Scan(&sample.Labels); err != nil {
			return nil, err
		}
		sample.class = className(stream.Manifest, sample.Label)
		samples = append(samples, sample)
	}
	return samples, nil
}

func className(manifest *store.Manifest, label *float64) string {
	if label == nil {
		return ""
	}
	if manifest != nil {
		if names, class := manifest.ClassNames["label"], int(*label); class >= 0 && class < len(names) {
			return names[class]
		}
	}
	return fmt.Sprintf("%.4g", *label)
}
