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
	"foxing/internal/files"
)

// windowRows is how many rows are shuffled together: some forty row groups from all over the
// dataset, and 150 MB of PNG.
const windowRows = 4096

// folder draws a dataset's training rows for ever, in a new order each epoch. Which row comes when
// depends only on the seed and the number drawn so far.
type folder struct {
	path    string
	dataset *store.Dataset
	groups  []numberedGroup // of training
	marked  []string        // the splits for validation
	at      Place

	validated int  // rows
	upgraded  bool // the run is one of release 0.1.0

	training *shuffler
	window   []Sample
	coming   chan loadedWindow
	seed     uint64
}

type loadedWindow struct {
	samples []Sample
	err     error
}

func openFolder(path string, dataset *store.Dataset, options Options) (*folder, error) {
	f := &folder{path: path, dataset: dataset, groups: groupsOf(dataset, store.Train), seed: options.Seed}
	if len(f.groups) == 0 {
		return nil, fmt.Errorf("%s has no rows to train on, only the splits %s", path, strings.Join(dataset.Splits(), ", "))
	}
	f.marked = slices.DeleteFunc(dataset.Splits(), func(split string) bool { return !strings.HasPrefix(split, store.Validation) })
	f.at = PlaceOf(dataset)
	if dataset.Manifest != nil {
		return f, nil
	}
	sizes := map[string]int64{} // are all that tells foreign files of the same names and rows apart
	for _, group := range f.groups {
		if group.Number == 0 {
			info, err := files.At(group.Path).Stat()
			if err != nil {
				return nil, err
			}
			sizes[filepath.Base(group.Path)] += info.Size()
		}
	}
	f.at.Recipe = digest(sizes)
	return f, nil
}

// PlaceOf returns the start of a dataset's training rows.
func PlaceOf(dataset *store.Dataset) Place {
	return Place{Source: identify(dataset.Manifest, groupsOf(dataset, store.Train)), Facts: factsOf(dataset.Manifest)}
}

func (f *folder) upgrade() bool {
	f.upgraded = true
	if len(f.marked) > 0 {
		return false
	}
	f.at.Unscored = true
	return true
}

// reserve parts the rows, and returns a random sample of those for validation: the same whatever
// the seed, so that runs can be compared.
func (f *folder) reserve(count int) ([]Sample, error) {
	if f.upgraded && f.at.Unscored { // the rows that it held back stay out, to keep the order of the rest
		rows := f.dataset.Rows(store.Train)
		f.at.Spare = Spans{{rows - min(int64(count), max(rows/10, min(rows-1, 1))), rows}}
	}
	f.training = newShuffler(f.groups, f.seed, func(row int64) bool { return !f.at.Spare.Has(row) })
	if f.at.Unscored {
		return nil, nil
	}
	held := newShuffler(f.groups, 0, f.at.Spare.Has)
	if len(f.marked) > 0 {
		held = newShuffler(groupsOf(f.dataset, f.marked...), 0, func(int64) bool { return true })
	}
	var validation []Sample
	for count := int(min(int64(count), held.rows)); len(validation) < count; {
		window, err := held.windowFrom(int64(len(validation)))
		if err != nil {
			return nil, err
		}
		validation = append(validation, window[:min(len(window), count-len(validation))]...)
	}
	return validation, nil
}

func (f *folder) validates() bool { return f.validated > 0 }

func (f *folder) advice() string {
	if f.dataset.Manifest == nil {
		return Advice(Facts{}, f.dataset.Has)
	}
	return adviceFor(f.at, f.dataset.Has)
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

// shuffler puts some of the rows of row groups in a new order each epoch.
type shuffler struct {
	groups []numberedGroup
	wanted func(row int64) bool
	shares []int64 // how many of each group's rows are wanted
	rows   int64
	seed   uint64
}

func newShuffler(groups []numberedGroup, seed uint64, wanted func(row int64) bool) *shuffler {
	s := &shuffler{groups: groups, wanted: wanted, shares: make([]int64, len(groups)), seed: seed}
	for i, group := range groups {
		for row := range int64(group.Rows) {
			if wanted(group.first + row) {
				s.shares[i]++
			}
		}
		s.rows += s.shares[i]
	}
	return s
}

// windowFrom returns the rows from the given draw to the end of its window.
func (s *shuffler) windowFrom(draw int64) ([]Sample, error) {
	epoch, place := draw/s.rows, draw%s.rows
	var start, end int64
	var members []numberedGroup
	for _, i := range chance.Stream(s.seed, epoch, "row groups").Perm(len(s.groups)) {
		if end-start >= windowRows {
			if end > place {
				break
			}
			start, members = end, members[:0]
		}
		if s.shares[i] > 0 {
			members, end = append(members, s.groups[i]), end+s.shares[i]
		}
	}
	var window []Sample
	for _, group := range members {
		samples, err := group.read()
		if err != nil {
			return nil, err
		}
		for i, sample := range samples {
			if s.wanted(group.first + int64(i)) {
				window = append(window, sample)
			}
		}
	}
	shuffle(window, s.seed, epoch*s.rows+start)
	return window[place-start:], nil
}

func shuffle(samples []Sample, seed uint64, first int64) {
	chance.Stream(seed, first, "rows").Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
}

// readAhead loads a window while the one before it is used.
func (f *folder) readAhead(draw int64) {
	coming := make(chan loadedWindow, 1)
	f.coming = coming
	go func() {
		samples, err := f.training.windowFrom(draw)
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
