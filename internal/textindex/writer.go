package textindex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"foxing/internal/files"
	"foxing/internal/passage"
	"foxing/internal/transcript"
)

// Writer changes an index. Only one can be open at a time, and searches go on meanwhile.
type Writer struct {
	db   database
	lock *os.File

	waiting  []waitingPage
	bytes    int       // of their text
	nextSave time.Time // until then, pages wait for others
}

type waitingPage struct {
	scan   int64
	number int
	transcript.Transcript
}

// OpenWriter opens the index in a folder, or makes an empty one.
func OpenWriter(ctx context.Context, folder string) (*Writer, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	lock, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	if errors.Is(files.TryLock(lock), files.ErrLocked) {
		return nil, errors.Join(fmt.Errorf("%s: another process is writing this index", folder), lock.Close())
	}
	// Without secure_delete, the text of a dropped scan would stay in a file that may be shared.
	db, err := connect(folder, "mode=rwc&_txlock=immediate&_pragma=page_size(16384)&_pragma=secure_delete(on)&_pragma=cache_size(-100000)")
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	db.SetMaxOpenConns(1)
	w := &Writer{db: db, lock: lock}
	if err = db.blame(db.check(ctx)); errors.Is(err, errEmpty) {
		err = db.transact(ctx, func(t *transaction) {
			t.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", applicationID, formatVersion, schema))
		})
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close does not save the pages that wait.
func (w *Writer) Close() error { return errors.Join(w.db.Close(), w.lock.Close()) }

// AddPage indexes the wording of a page, numbered from 1. If pages come faster than they can be saved
// singly, it waits for others or for [Writer.Save].
func (w *Writer) AddPage(ctx context.Context, scan int64, number int, t transcript.Transcript) error {
	const mostBytes = 8 << 20
	w.waiting, w.bytes = append(w.waiting, waitingPage{scan, number, t}), w.bytes+len(t.Text)
	if w.bytes < mostBytes && time.Now().Before(w.nextSave) {
		return nil
	}
	return w.Save(ctx)
}

// Save puts the pages that wait on the disk.
func (w *Writer) Save(ctx context.Context) error {
	const patience = 10 // so that saving takes a tenth of the time
	start := time.Now()
	err := w.db.transact(ctx, func(t *transaction) {
		var pages []storedPassages
		for _, p := range w.waiting {
			id := t.exec("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)", p.scan, p.number, p.Width, p.Height, encodeWords(p.Words))
			stored := storedPassages{texts: passage.Split(p.Text)}
			for _, text := range stored.texts {
				stored.ids = append(stored.ids, t.exec("INSERT INTO passages VALUES (NULL, ?, ?)", id, text))
			}
			pages = append(pages, stored)
		}
		t.addWording(pages)
	})
	w.waiting, w.bytes, w.nextSave = nil, 0, time.Now().Add(patience*time.Since(start))
	return err
}

// storedPassages are all those of one page. Their ids follow each other.
type storedPassages struct {
	ids   []int64
	texts []string
}

func (t *transaction) passagesOf(page int64) (p storedPassages) {
	var id int64
	var text string
	for range t.query("SELECT id, text FROM passages WHERE page = ? ORDER BY id", with(page), &id, &text) {
		p.ids, p.texts = append(p.ids, id), append(p.texts, text)
	}
	return p
}

// dropScans removes all trace of some scans.
func (t *transaction) dropScans(scans []int64) {
	var pages []storedPassages
	var page int64
	for range t.query("SELECT id FROM pages WHERE scan IN (SELECT value FROM json_each(?))", with(list(scans)), &page) {
		pages = append(pages, t.passagesOf(page))
	}
	t.dropWording(pages)
	for _, p := range pages {
		t.dropMeanings(p.ids)
		t.exec("DELETE FROM passages WHERE id IN (SELECT value FROM json_each(?))", list(p.ids))
	}
	t.exec("DELETE FROM pages WHERE scan IN (SELECT value FROM json_each(?))", list(scans))
	t.exec("DELETE FROM scans WHERE id IN (SELECT value FROM json_each(?))", list(scans))
}
