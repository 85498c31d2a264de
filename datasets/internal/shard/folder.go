package shard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/option"
)

const cardFile = "README.md"

// RejectsFile is where a folder lists the inputs that were set aside.
const RejectsFile = receipt.SideFolder + "/rejects.jsonl"

// maxShards is fifty times what the paper's run needs. Every part lists them all.
const maxShards = 1_000_000

const otherFolder = "choose another folder, or {set Overwrite|add --overwrite}"

// Folder is a dataset being written. Several processes may write different shards of one folder.
type Folder struct {
	Resumed bool   // it held this dataset already
	Note    string // what the user should know once it is finished

	place       files.Place
	schema      *Schema
	fingerprint string
}

// Create starts a dataset in a folder, or resumes the one that is there if it has the same
// manifest. Anything else that the folder holds is refused, unless overwrite is set: then what
// Foxing wrote there is deleted, if none of it is among the sources, and the rest is left alone.
func Create(path string, schema *Schema, overwrite bool, sources ...string) (*Folder, error) {
	facts, err := factsOf(*schema.manifest)
	if err != nil {
		return nil, err
	}
	f := &Folder{place: files.At(path), schema: schema, fingerprint: fingerprint(facts)}
	if !f.place.OnDisk() && schema.manifest.Format == store.Files {
		return nil, option.Errorf("a folder of files cannot appear in a bucket all at once: {use the Format|add --format} webdataset, or write to a local folder")
	}
	if first, end := schema.manifest.Shards(); end-first > maxShards {
		return nil, option.Errorf("this would make %d shards, over the limit of %d: raise {ShardSize|--shard-size}", end-first, maxShards)
	}
	// The listing comes first: whatever another part has put in it came after the manifest.
	entries, err := f.place.ReadDir()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var refusal error
	if !overwrite {
		f.Resumed, refusal = f.admit(entries, facts)
	}
	if err := files.Outage(refusal); err != nil {
		return nil, err
	}
	if overwrite || refusal != nil {
		shards, owned, err := f.owned()
		// The refusal advises overwriting, so it comes after whatever would stop that too.
		if err := cmp.Or(err, f.checkClearable(entries, owned, sources), refusal); err != nil {
			return nil, err
		}
		if err := f.clear(entries, shards, owned); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(f.place.Join(receipt.Finished).MkdirAll(), f.place.Join(receipt.Pending).MkdirAll()); err != nil {
		return nil, err
	}
	sweepDrafts(f.place)
	if f.Resumed {
		return f, f.checkProbed()
	}
	return f, f.writeManifest(*schema.manifest)
}

// admit reports whether the folder holds this very dataset, and fails if it holds something else.
func (f *Folder) admit(entries []fs.DirEntry, facts map[string]string) (resumed bool, err error) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), ".") || entry.Name() == "lost+found"
	})
	stored, err := store.ReadManifest(f.place.String())
	switch {
	case errors.Is(err, fs.ErrNotExist) && len(entries) > 0:
		return false, option.Errorf("%s holds other files, such as %s: "+otherFolder, f.place, entries[0].Name())
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, cmp.Or(files.Outage(err), option.Errorf("%w: "+otherFolder, err))
	}
	storedFacts, err := factsOf(*stored)
	if err != nil {
		return false, err
	}
	found := differences(storedFacts, facts)
	if was, now := stored.Count, f.schema.manifest.Count; was != now && was != 0 && now != 0 {
		found = slices.Insert(found, 0, fmt.Sprintf("count was %d and is now %d", was, now))
	}
	if len(found) == 0 {
		return true, nil
	}
	sweepDrafts(f.place)
	drafts, _ := fs.Glob(os.DirFS(f.place.Join(receipt.SideFolder).String()), draftPattern)
	if shards, err := receipt.Numbers(f.place); err != nil || len(shards)+len(entries)+len(drafts) == 0 {
		return false, err // a run that failed at once left nothing to protect
	}
	return false, option.Errorf("%s holds a different dataset (%s): "+otherFolder, f.place, strings.Join(found, "; "))
}

func (f *Folder) writeManifest(m store.Manifest) error {
	return writeJSON(f.place, receipt.ManifestFile, m)
}

func writeJSON(folder files.Place, name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding %s: %w", name, err)
	}
	return writeWhole(folder, name, append(data, '\n'))
}

// stillOurs fails if a run with other settings, begun at the same moment or told to overwrite, has
// taken the folder.
func (f *Folder) stillOurs() error {
	checker, err := NewChecker(f.place.String())
	if err == nil && checker.fingerprint != f.fingerprint {
		ours, _ := factsOf(*f.schema.manifest) // both have been encoded before
		theirs, _ := factsOf(*checker.Manifest)
		err = fmt.Errorf("another run has begun a different dataset in %s (%s)", f.place, strings.Join(differences(ours, theirs), "; "))
	}
	return err
}

// Finished returns the receipt of a shard that is there, undamaged and made of the same inputs, or else nil.
func (f *Folder) Finished(shard int64, inputs string) (*receipt.Receipt, error) {
	r, err := receipt.ReadSound(f.place, receipt.Finished, shard)
	if r == nil || r.Inputs != inputs {
		return nil, err
	}
	if err := r.Check(f.place, f.fingerprint); err != nil {
		return nil, files.Outage(err)
	}
	return r, nil
}

// Finish records how many units the input held, and writes the card and the list of rejects from
// the receipts that are there. Every part calls it, and the last to do so completes them.
func (f *Folder) Finish(count int64, description string) error {
	if err := f.stillOurs(); err != nil {
		return err
	}
	sweepDrafts(f.place)
	if err := f.sweepPending(); err != nil {
		return err
	}
	m := *f.schema.manifest
	if m.Count != count {
		m.Count = count
		if err := f.writeManifest(m); err != nil {
			return err
		}
	}
	// Another part may finish meanwhile, and have its fuller card replaced by this one.
	for described := -1; ; {
		shards, err := receipt.Numbers(f.place)
		if err != nil || len(shards) == described {
			return err
		}
		if err := f.describe(&m, shards, description); err != nil {
			return err
		}
		described = len(shards)
	}
}

func (f *Folder) describe(m *store.Manifest, shards []int64, description string) error {
	rejects, err := newDraft(f.place, RejectsFile)
	if err != nil {
		return err
	}
	defer rejects.release()
	var totals receipt.Totals
	lines := json.NewEncoder(rejects)
	lines.SetEscapeHTML(false)
	read := func(shard int64) (*receipt.Receipt, error) {
		return receipt.ReadSound(f.place, receipt.Finished, shard) // the part that a damaged one belongs to will make it again
	}
	err = receipt.ReadEach(shards, read, func(r *receipt.Receipt) error {
		if r == nil || r.Manifest != f.fingerprint {
			return nil
		}
		totals.Add(r)
		for _, reject := range r.Rejects {
			if err := lines.Encode(reject); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := rejects.sync(); err != nil {
		return err
	}
	if err := rejects.publish(); err != nil {
		return err
	}
	return f.writeCard(f.schema.card(m, description, totals))
}

// writeCard leaves as it is whatever the user has written or changed.
func (f *Folder) writeCard(sections cardSections) error {
	path := f.place.Join(cardFile)
	old, err := path.ReadFile()
	if errors.Is(err, fs.ErrNotExist) {
		return writeWhole(f.place, cardFile, []byte(sections.card()))
	} else if err != nil {
		return err
	}
	card, current := sections.update(string(old))
	if !current {
		f.Note = path.String() + " has text of your own where Foxing's would go. That is kept, so check that it describes this dataset"
	}
	if card == string(old) {
		return nil
	}
	return writeWhole(f.place, cardFile, []byte(card))
}
