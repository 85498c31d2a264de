package textindex

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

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

// find returns where a scan is, or else where it is most likely to have been.
func (l *locator) find(w whereabout) string {
	key := whereabout{folder: w.folder, note: w.note}
	if l.places[key] == nil {
		l.places[key] = whereabouts.Places(l.index, w.folder, w.note)
		if l.places[key][0] == w.folder && files.At(w.folder).OnDisk() { // the folder is nowhere
			l.places[key][0] = cmp.Or(whereabouts.Recall(w.note), filepath.Join(filepath.Dir(whereabouts.RealPath(l.index)), w.folder))
		}
	}
	places := l.places[key]
	for _, folder := range places {
		if path := files.Join(folder, w.file); len(places) > 1 && files.Identity(path) != "" {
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

// Enter makes the index list the scans, which were found in the roots, and keeps the pages of those that
// have not changed, even if they have moved. Of its other scans it drops the deleted ones, or all.
func (w *Writer) Enter(ctx context.Context, scans []Scan, roots []string, dropOthers bool) (changes Changes, _ error) {
	locator := newLocator(w.db.folder)
	entries, err := w.entries(ctx, locator)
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
	roots = slices.Clone(roots)
	for i, root := range roots {
		if roots[i] = root; files.At(root).OnDisk() {
			roots[i] = whereabouts.RealPath(root)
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

func (w *Writer) entries(ctx context.Context, locator *locator) (entries []*entry, _ error) {
	err := w.db.transact(ctx, func(t *transaction) {
		var e entry
		var at whereabout
		for range t.query("SELECT id, checksum, origin, folder, note, file FROM scans", nil, &e.id, &e.checksum, &e.origin, &at.folder, &at.note, &at.file) {
			e.path = realPath(locator.find(at))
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

// fate is what has become of an indexed scan that a run did not find.
type fate int

const (
	present fate = iota // it lies outside the roots
	deleted
	absent // it is not there, but may only be on a disk that is not connected
)

func fateOf(path string, roots []string) (fate, error) {
	if slices.ContainsFunc(roots, func(root string) bool { return holds(root, path) }) {
		return deleted, nil
	}
	switch _, err := files.At(path).Stat(); {
	case files.Outage(err) != nil:
		return present, err
	case !errors.Is(err, fs.ErrNotExist):
		return present, nil
	case !files.At(path).OnDisk():
		return deleted, nil
	}
	// The nearest folder that is left shows that the disk is there if it has other files of the scan's
	// own folder, or holds a root on the same disk.
	folder := filepath.Dir(path)
	if others, _ := os.ReadDir(folder); len(others) > 0 {
		return deleted, nil
	}
	for files.Identity(folder) == "" && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	if folder != filepath.Dir(folder) && slices.ContainsFunc(roots, func(root string) bool { return holds(folder, root) && diskOf(folder) == diskOf(root) }) {
		return deleted, nil
	}
	return absent, nil
}

func holds(folder, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

func diskOf(path string) any {
	var status syscall.Stat_t
	_ = syscall.Stat(path, &status) // it has just been found
	return status.Dev
}
