// Package textindex keeps the text of scans in one SQLite file, and finds passages in it by their
// wording and by their meaning. [Update] brings an index up to date with some scans, and [Open] opens
// one to be searched.
package textindex

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"foxing/internal/files"
)

const (
	// FileName is that of the one file in an index's folder.
	FileName = "passages.sqlite"
	// formatVersion changes with the schema, and with the grams that package passage finds in a text.
	formatVersion = 1
	applicationID = 0x466f7869 // "Foxi"
)

const schema = `
CREATE TABLE model (name TEXT NOT NULL, id TEXT NOT NULL); -- one row; its id is empty for no model
CREATE TABLE scans (
	id INTEGER PRIMARY KEY,
	source TEXT NOT NULL,
	folder TEXT NOT NULL, note TEXT NOT NULL, file TEXT NOT NULL, -- where it lies
	checksum TEXT NOT NULL, origin TEXT NOT NULL                  -- its bytes, and all else that decides its text
);
CREATE TABLE pages (
	id INTEGER PRIMARY KEY, scan INTEGER NOT NULL, number INTEGER NOT NULL,
	width INTEGER NOT NULL, height INTEGER NOT NULL, words BLOB NOT NULL,
	UNIQUE (scan, number)
);
CREATE TABLE passages (id INTEGER PRIMARY KEY, page INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX passages_of_page ON passages (page);
CREATE VIRTUAL TABLE wording USING fts5(grams, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_'");
INSERT INTO wording (wording, rank) VALUES ('hashsize', 32000000);
CREATE TABLE grams (gram TEXT PRIMARY KEY, passages INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE meanings (passage INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE signs (block INTEGER PRIMARY KEY, bits BLOB NOT NULL);`

// Exists reports whether a folder has the file of an index.
func Exists(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, FileName))
	return err == nil
}

// database is an index's file.
type database struct {
	*sql.DB
	folder string
}

// connect keeps SQLite's rollback journal, which unlike its write-ahead log works on network and
// read-only disks. Even a search asks to write, so that it can undo what a killed writer had begun.
func connect(folder, settings string) (database, error) {
	path, err := filepath.Abs(filepath.Join(folder, FileName))
	if err != nil {
		return database{}, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(600000)&_pragma=trusted_schema(off)&" + settings}
	db, err := sql.Open("sqlite", address.String())
	return database{db, folder}, err
}

var errEmpty = errors.New("nothing has been indexed yet")

// check fails unless the file is an index that this program understands.
func (d database) check(ctx context.Context) error {
	var application, version, tables int
	err := d.QueryRowContext(ctx, "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version").
		Scan(&application, &version, &tables)
	switch {
	case err == nil && application == 0 && version == 0 && tables == 0:
		return errEmpty
	case err == nil && application != applicationID, hasCode(err, codes.SQLITE_NOTADB):
		return fmt.Errorf("it %w: it is no index of Foxing's", files.ErrInTheWay)
	case err == nil && version != formatVersion:
		return fmt.Errorf("it has format version %d, and this release of Foxing reads version %d", version, formatVersion)
	}
	return err
}

func hasCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == code
}

var errDamaged = errors.New("it is damaged; delete it and index the scans again")

// blame puts the file's name before an error.
func (d database) blame(err error) error {
	if hasCode(err, codes.SQLITE_CORRUPT) {
		err = errDamaged
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Join(d.folder, FileName), err)
	}
	return err
}

// transaction sees one state of the index, and changes it wholly or not at all. After an error it does
// nothing more, so that its users need to look only once.
type transaction struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

// transact runs work to its end even if the context is cancelled, since no piece of it takes long.
func (d database) transact(ctx context.Context, work func(*transaction)) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := d.BeginTx(ctx, nil)
	if err != nil {
		return d.blame(err)
	}
	t := &transaction{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}}
	if work(t); t.err != nil {
		_ = tx.Rollback()
		return d.blame(t.err)
	}
	return d.blame(tx.Commit())
}

// ok notes the first error, and reports whether there has been none.
func (t *transaction) ok(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

func (t *transaction) prepare(query string) *sql.Stmt {
	if t.statements[query] == nil && t.err == nil {
		t.statements[query], t.err = t.tx.PrepareContext(t.ctx, query)
	}
	return t.statements[query]
}

// exec returns the id of the row that it inserted, if any.
func (t *transaction) exec(query string, args ...any) (id int64) {
	if statement := t.prepare(query); t.err == nil {
		if result, err := statement.ExecContext(t.ctx, args...); t.ok(err) {
			id, t.err = result.LastInsertId()
		}
	}
	return id
}

// rows is a query's result.
type rows func(yield func() bool)

// query reads each row in turn into the values, which are pointers.
func (t *transaction) query(query string, args []any, into ...any) rows {
	return func(yield func() bool) {
		statement := t.prepare(query)
		if t.err != nil {
			return
		}
		found, err := statement.QueryContext(t.ctx, args...)
		if !t.ok(err) {
			return
		}
		defer found.Close()
		for found.Next() && t.ok(found.Scan(into...)) {
			if !yield() {
				return
			}
		}
		t.ok(found.Err())
	}
}

// first reads one row, and reports whether there was one.
func (r rows) first() bool {
	for range r {
		return true
	}
	return false
}

func with(args ...any) []any { return args }

// list returns ids as an argument for json_each.
func list(ids []int64) string {
	text, _ := json.Marshal(append([]int64{}, ids...)) // cannot fail
	return string(text)
}
