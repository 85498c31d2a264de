package textindex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"foxing/internal/files"
	"foxing/internal/transcript"
)

// Index is open to be searched. It is safe for concurrent use.
type Index struct {
	Models Models // needed for any search but an exact one
	Model  string // where the index's model is, if it has moved

	db     database
	mutex  sync.Mutex
	opened Model
}

// Open opens the index in a folder.
func Open(ctx context.Context, folder string) (*Index, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	} else if !Exists(folder) {
		return nil, fmt.Errorf("%s has no %s, so it is no index that `scans index` has made", folder, FileName)
	}
	db, err := connect(folder, "mode=rw&_pragma=query_only(on)")
	if err != nil {
		return nil, err
	}
	if err := db.check(ctx); errors.Is(err, files.ErrInTheWay) {
		return nil, errors.Join(db.blame(errors.New("it is no index of Foxing's")), db.Close())
	} else if err != nil {
		return nil, errors.Join(db.blame(err), db.Close())
	}
	return &Index{db: db}, nil
}

// Close frees the file and the model.
func (x *Index) Close() {
	if x.opened != nil {
		x.opened.Close()
	}
	_ = x.db.Close() // nothing was written
}

// Size counts what an index holds.
type Size struct{ Pages, Passages int64 }

// Size counts what the index holds now.
func (x *Index) Size(ctx context.Context) (size Size, _ error) {
	err := x.db.transact(ctx, func(t *transaction) { size = t.size() })
	return size, err
}

func (t *transaction) size() (s Size) {
	t.query("SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM passages)", nil, &s.Pages, &s.Passages).first()
	return s
}

// Page is an indexed page. Its boxes are in the pixels that its file stores.
type Page struct {
	ID       int64
	Source   string // the scan's path from the folder that was indexed
	Path     string // where the scan is now, from the working folder if it lies within that
	Checksum string // of the scan when it was read
	Number   int    // from 1
	transcript.Transcript

	passages storedPassages
}

// Page returns nil if the index has no page of that id.
func (x *Index) Page(ctx context.Context, id int64) (p *Page, _ error) {
	err := x.db.transact(ctx, func(t *transaction) { p = t.page(id, newLocator(x.db.folder)) })
	return p, err
}

func (t *transaction) page(id int64, locator *locator) *Page {
	p := &Page{ID: id, passages: t.passagesOf(id)}
	var at whereabout
	var words []byte
	if !t.query("SELECT source, folder, note, file, checksum, number, width, height, words FROM pages JOIN scans ON scans.id = scan WHERE pages.id = ?", with(id),
		&p.Source, &at.folder, &at.note, &at.file, &p.Checksum, &p.Number, &p.Width, &p.Height, &words).first() {
		return nil
	}
	p.Text, p.Path = strings.Join(p.passages.texts, ""), locator.find(at, nil)
	if way, err := filepath.Rel(realPath("."), p.Path); err == nil && filepath.IsLocal(way) {
		p.Path = way
	}
	if p.Words, t.err = decodeWords(words, len(p.Text)); t.err != nil {
		return nil
	}
	return p
}

// Caption names the page for people.
func (p *Page) Caption() string { return fmt.Sprintf("%s, page %d", p.Source, p.Number) }
