package render

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/text/unicode/norm"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/table"
)

// unit is one row of the source.
type unit struct {
	table.Record
	split string
	row   int64
	texts []any
}

type source struct {
	*table.Records
	splits []string // of each file
	texts  []int    // the columns to draw
	inputs []store.Input
	once   bool // a stream that cannot be read again
	close  func()
}

func openSource(ctx context.Context, options Options, output datasets.Output) (*source, error) {
	s := &source{close: func() {}}
	header := table.Header{
		Wanted: "the column " + strings.Join(options.TextColumns, " and the column "),
		Matches: func(columns table.Columns) bool {
			return !slices.ContainsFunc(options.TextColumns, func(name string) bool { return columns.Find(name) < 0 })
		},
	}
	var err error
	if options.Stream != nil {
		err = s.openStream(ctx, options.Stream, header, output.Stream == nil)
	} else {
		err = s.openTables(options.Tables, header, output.Warnings)
	}
	if err == nil {
		err = s.findTexts(options.TextColumns)
	}
	if errors.Is(err, table.ErrColumns) {
		err = option.Errorf("%w; name the text's column with {TextColumns|--text-column}", err)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *source) openTables(names []string, header table.Header, warnings io.Writer) (err error) {
	var paths []string
	for _, name := range names {
		found, leftOut, err := table.Find(name)
		if err != nil {
			return err
		} else if len(found) == 0 {
			return fmt.Errorf("%s holds no table", name)
		}
		table.NoteLeftOut(warnings, leftOut)
		for _, file := range found {
			hash, err := files.At(file.Path).Hash()
			if err != nil {
				return err
			}
			paths, s.splits = append(paths, file.Path), append(s.splits, file.Split)
			s.inputs = append(s.inputs, store.Input{Name: file.Split + ": " + filepath.Base(file.Path), SHA256: hash})
		}
	}
	if len(paths) == 0 {
		return errors.New("there is no table to draw")
	}
	s.Records, err = table.OpenRecords(paths, header)
	return err
}

// openStream keeps a copy for a folder, which must know its input to be resumed.
func (s *source) openStream(ctx context.Context, stream io.Reader, header table.Header, keep bool) (err error) {
	const name = "stdin"
	// A pipe of our own can be closed while the stream's writer is silent.
	from, to := io.Pipe()
	go func() {
		_, err := io.Copy(to, stream)
		to.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { to.CloseWithError(context.Cause(ctx)) })
	s.splits, s.once, s.close = []string{store.Train}, !keep, func() { _ = from.Close() }
	open := func() io.Reader { return from }
	if keep {
		var scratch *os.File
		if scratch, err = files.Scratch(); err != nil {
			return err
		}
		s.close = func() { _, _ = from.Close(), scratch.Close() }
		hash := sha256.New()
		size, err := io.Copy(io.MultiWriter(scratch, hash), from)
		if err != nil {
			return err
		}
		s.inputs = []store.Input{{Name: name, SHA256: fmt.Sprintf("%x", hash.Sum(nil))}}
		open = func() io.Reader { return io.NewSectionReader(scratch, 0, size) }
	}
	s.Records, err = table.StreamRecords(name, open, header)
	return err
}

func (s *source) findTexts(names []string) error {
	isText := func(t arrow.DataType) bool { return t.ID() == arrow.STRING || t.ID() == arrow.BINARY }
	for _, name := range names {
		at := table.ColumnsIn(s.Fields).Find(name)
		kind := s.Fields[at].Type
		list, isList := kind.(*arrow.ListType)
		if !isText(kind) && (!isList || !isText(list.Elem()) || len(names) > 1) {
			return fmt.Errorf("the column %q is %s; draw a column of texts, two of them, or one of lists of words", name, kind)
		}
		s.texts = append(s.texts, at)
	}
	return nil
}

// units numbers the rows within their splits, those that are set aside too.
func (s *source) units(yield func(unit, error) bool) {
	rows := map[string]int64{}
	for record, err := range s.All() {
		u := unit{Record: record, split: s.splits[record.File]}
		u.row = rows[u.split]
		rows[u.split]++
		for i := 0; i < len(s.texts) && err == nil && record.Fault == nil; i++ {
			u.texts = append(u.texts, record.Values[s.texts[i]])
		}
		if !yield(u, err) {
			return
		}
	}
}

// survey counts the rows, and notes their characters, which decide the fonts.
func (s *source) survey(ctx context.Context, l *look.Look) (count int64, _ error) {
	var note func(value any)
	note = func(value any) {
		switch value := value.(type) {
		case string:
			l.Note(norm.NFC.String(value))
		case []any:
			for _, element := range value {
				note(element)
			}
		}
	}
	for u, err := range s.units {
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return 0, err
		}
		note(u.texts)
		count++
	}
	return count, nil
}

// classNames keeps those of the column from which the trainer learns.
func (s *source) classNames() map[string][]string {
	if names := s.Classes["label"]; names != nil {
		return map[string][]string{"label": names}
	}
	return nil
}
