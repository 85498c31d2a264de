package feed

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/chance"
)

// windowRows is how many rows are shuffled together: some forty row groups from all over the
// dataset, and 150 MB of PNG.
const windowRows = 4096

// heldBackShare is the most of a dataset that is taken for validation where it marks none.
const heldBackShare = 10

// folder draws a dataset's training rows for ever, in a new order each epoch. Which row comes when
// depends only on the seed and the number drawn so far.
type folder struct {
	dataset *store.Dataset
	groups  []numberedGroup
	rows    int64 // to draw from; the groups may hold more
	seed    uint64
	at      Place
	window  []Sample
	coming  chan loadedWindow
}

type loadedWindow struct {
	samples []Sample
	err     error
}

func openFolder(path string, dataset *store.Dataset, options Options) (*folder, error) {
	f := &folder{
		dataset: dataset, groups: groupsOf(dataset, store.Train), rows: dataset.Rows(store.Train),
		seed: options.Seed,
	}
	if f.rows == 0 {
		return nil, fmt.Errorf("%s has no rows to train on, only the splits %s", path, strings.Join(dataset.Splits(), ", "))
	}
	f.at.Source = identify(dataset.Manifest, f.groups)
	return f, nil
}

func (f *folder) reserve(count int) ([]Sample, error) {
	marked := slices.DeleteFunc(f.dataset.Splits(), func(split string) bool { return !strings.HasPrefix(split, store.Validation) })
	if len(marked) == 0 {
		return f.holdBack(min(int64(count), max(f.rows/heldBackShare, min(f.rows-1, 1))))
	}
	// The same rows whatever the seed, so that runs can be compared.
	other := folder{groups: groupsOf(f.dataset, marked...)}
	for _, split := range marked {
		other.rows += f.dataset.Rows(split)
	}
	var validation []Sample
	for count := int(min(int64(count), other.rows)); len(validation) < count; {
		window, err := other.windowFrom(int64(len(validation)))
		if err != nil {
			return nil, err
		}
		validation = append(validation, window[:min(len(window), count-len(validation))]...)
	}
	return validation, nil
}

// identify names a dataset by what it holds, wherever it is kept.
func identify(manifest *store.Manifest, groups []numberedGroup) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(manifest) // it was read from JSON
	for _, group := range groups {
		fmt.Fprintln(hash, filepath.Base(group.Path), group.Rows)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// holdBack takes the last rows out of training. Neighbours may overlap, as newspaper crops do, so
// one run of rows shares less with the rest than scattered rows would.
func (f *folder) holdBack(count int64) ([]Sample, error) {
	f.rows -= count
	var held []Sample
	for _, group := range f.groups {
		if f.share(group) < group.Rows {
			samples, err := group.read()
			if err != nil {
				return nil, err
			}
			held = append(held, samples[f.share(group):]...)
		}
	}
	return held, nil
}

// share returns how many of a group's rows are drawn.
func (f *folder) share(group numberedGroup) int {
	return int(min(max(f.rows-group.first, 0), int64(group.Rows)))
}

// windowFrom returns the rows from the given draw to the end of its window.
func (f *folder) windowFrom(draw int64) ([]Sample, error) {
	epoch, wanted := draw/f.rows, draw%f.rows
	order := chance.Stream(f.seed, epoch, "row groups").Perm(len(f.groups))
	var start, end int64
	var members []numberedGroup
	for _, i := range order {
		if end-start >= windowRows {
			if end > wanted {
				break
			}
			start, members = end, members[:0]
		}
		members, end = append(members, f.groups[i]), end+int64(f.share(f.groups[i]))
	}
	var window []Sample
	for _, group := range members {
		samples, err := group.read()
		if err != nil {
			return nil, err
		}
		window = append(window, samples[:f.share(group)]...)
	}
	shuffle(window, f.seed, epoch*f.rows+start)
	return window[wanted-start:], nil
}

func shuffle(samples []Sample, seed uint64, first int64) {
	chance.Stream(seed, first, "rows").Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
}

// readAhead loads a window while the one before it is used.
func (f *folder) readAhead(draw int64) {
	coming := make(chan loadedWindow, 1)
	f.coming = coming
	go func() {
		samples, err := f.windowFrom(draw)
		coming <- loadedWindow{samples, err}
	}()
}

func (f *folder) place() *Place { return &f.at }

func (f *folder) next(func(Sample)) (Sample, error) {
	if len(f.window) == 0 {
		if f.coming == nil {
			f.readAhead(f.at.Drawn)
		}
		loaded := <-f.coming
		if loaded.err != nil {
			return Sample{}, loaded.err
		}
		f.window = loaded.samples
		f.readAhead(f.at.Drawn + int64(len(f.window)))
	}
	f.at.Drawn++
	return pop(&f.window), nil
}

// pop takes the first sample, and lets go of it.
func pop(samples *[]Sample) Sample {
	first := (*samples)[0]
	(*samples)[0] = Sample{}
	*samples = (*samples)[1:]
	return first
}
