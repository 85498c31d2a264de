package textindex

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"foxing/internal/files"
	"foxing/internal/whereabouts"
	"foxing/scan/archive"
)

// Scan is a file whose pages are to be in the index.
type Scan struct {
	archive.Scan
	Checksum string // of its bytes
	Origin   string // of all else that decides its text
	Pages    int

	ID      int64 // set by [Writer.Enter]
	Missing []int // the pages, from 0, that the index lacks; set by [Writer.Enter]
}

// whereabout is where a scan lies: a file within a folder that package whereabouts has recorded.
type whereabout struct{ folder, note, file string }

// locator turns paths into whereabouts and back.
type locator struct {
	index   string
	records map[string]whereabout   // by the folder's path
	places  map[whereabout][]string // by the folder's record
}

func newLocator(index string) *locator {
	return &locator{index, map[string]whereabout{}, map[whereabout][]string{}}
}

func (l *locator) record(s archive.Scan) whereabout {
	folder, file := files.Dir(s.Path), filepath.Base(s.Path)
	for range s.Depth() {
		folder, file = files.Dir(folder), filepath.Base(folder)+"/"+file
	}
	w, known := l.records[folder]
	if !known {
		w.note = fmt.Sprintf("%.12x", sha256.Sum256([]byte(realPath(folder))))
		w.folder = whereabouts.Record(l.index, folder, w.note)
		l.records[folder] = w
	}
	w.file = file
	return w
}

// find returns where a scan is, or else where it is most likely to have been. If that is within one of
// the roots it looks no further, or a copy of an index and its scans would go on seeing the originals.
func (l *locator) find(w whereabout, roots map[string]bool) string {
	key := whereabout{folder: w.folder, note: w.note}
	if l.places[key] == nil {
		l.places[key] = whereabouts.Places(l.index, w.folder, w.note)
		if l.places[key][0] == w.folder && files.At(w.folder).OnDisk() { // the folder is nowhere
			l.places[key][0] = cmp.Or(whereabouts.Recall(w.note), filepath.Join(filepath.Dir(whereabouts.RealPath(l.index)), w.folder))
		}
	}
	places := l.places[key]
	for _, folder := range places {
		if path := files.Join(folder, w.file); len(places) == 1 || within(realPath(path), roots) || files.Identity(path) != "" {
			return path
		}
	}
	return files.Join(places[0], w.file)
}

// realPath is the same for every way to a file, unless the file itself is a link.
func realPath(path string) string {
	if !files.At(path).OnDisk() {
		return path
	}
	full, _ := filepath.Abs(path)
	return filepath.Join(whereabouts.RealPath(filepath.Dir(full)), filepath.Base(full))
}

// entry is a scan that the index has.
type entry struct {
	id                     int64
	path, checksum, origin string
	taken                  bool // by a scan of this run
}

// Changes says what became of the scans that an index had and that a run did not name.
type Changes struct {
	Dropped int
	Absent  []string // kept, though not there, since their whole disk may be away
}

// Enter makes the index list the scans, which were found at the paths, and keeps the pages of those that
// have not changed, even if they have moved. Of its other scans it drops the deleted ones, or all.
func (w *Writer) Enter(ctx context.Context, scans []Scan, paths []string, dropOthers bool) (changes Changes, _ error) {
	locator, roots := newLocator(w.db.folder), realRoots(paths)
	entries, err := w.entries(ctx, locator, roots)
	if err != nil {
		return changes, err
	}
	byPath, byContents := map[string]*entry{}, map[string][]*entry{}
	for _, e := range entries {
		byPath[e.path] = e
	}
	var dropped []int64
	for i, s := range scans {
		if e := byPath[realPath(s.Path)]; e != nil && !e.taken {
			if e.taken = true; e.checksum == s.Checksum && e.origin == s.Origin {
				scans[i].ID = e.id
			} else {
				dropped = append(dropped, e.id)
			}
		}
	}
	fates := map[*entry]fate{}
	for _, e := range entries {
		if !e.taken {
			if fates[e], err = fateOf(e.path, roots); err != nil {
				return changes, err
			}
			if fates[e] != present || dropOthers {
				byContents[e.checksum+e.origin] = append(byContents[e.checksum+e.origin], e)
			}
		}
	}
	for i, s := range scans {
		if moved := byContents[s.Checksum+s.Origin]; s.ID == 0 && len(moved) > 0 {
			scans[i].ID, moved[0].taken, byContents[s.Checksum+s.Origin] = moved[0].id, true, moved[1:]
		}
	}
	for _, e := range entries {
		switch {
		case e.taken:
		case fates[e] == deleted || dropOthers:
			dropped, changes.Dropped = append(dropped, e.id), changes.Dropped+1
		case fates[e] == absent:
			changes.Absent = append(changes.Absent, e.path)
		}
	}
	for some := range slices.Chunk(dropped, 1000) {
		if err := errors.Join(context.Cause(ctx), w.db.transact(ctx, func(t *transaction) { t.dropScans(some) })); err != nil {
			return changes, err
		}
	}
	return changes, w.db.transact(ctx, func(t *transaction) {
		for i := range scans {
			t.enter(&scans[i], locator.record(scans[i].Scan))
		}
	})
}

func (w *Writer) entries(ctx context.Context, locator *locator, roots map[string]bool) (entries []*entry, _ error) {
	err := w.db.transact(ctx, func(t *transaction) {
		var e entry
		var at whereabout
		for range t.query("SELECT id, checksum, origin, folder, note, file FROM scans", nil, &e.id, &e.checksum, &e.origin, &at.folder, &at.note, &at.file) {
			e.path = realPath(locator.find(at, roots))
			entries = append(entries, new(e))
		}
	})
	return entries, err
}

func (t *transaction) enter(s *Scan, at whereabout) {
	id := sql.Null[int64]{V: s.ID, Valid: s.ID != 0}
	s.ID = t.exec("REPLACE INTO scans VALUES (?, ?, ?, ?, ?, ?, ?)", id, s.Name, at.folder, at.note, at.file, s.Checksum, s.Origin)
	has, number := map[int]bool{}, 0
	for range t.query("SELECT number FROM pages WHERE scan = ?", with(s.ID), &number) {
		has[number-1] = true
	}
	for n := range s.Pages {
		if !has[n] {
			s.Missing = append(s.Missing, n)
		}
	}
}
