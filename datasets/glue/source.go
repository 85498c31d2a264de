package glue

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/chance"
	"foxing/internal/table"
)

// example is one row of the source.
type example struct {
	place   string // file and line
	split   string
	row     int64
	texts   []string
	label   string
	testSet bool
	fault   error
}

// source is a task's files with their columns found.
type source struct {
	files      []file
	validation float64
	own        bool // a user's table, which may come from a spreadsheet
}

type file struct {
	*table.Table
	positions
	split string
	// In a semicolon file that shows no decimal point, 1.204 may be a whole number.
	doubtfulPoints bool
}

func openSource(inputs []input, finder columnFinder, validation float64) (*source, error) {
	s := &source{validation: validation, own: finder.own}
	for _, in := range inputs {
		labelled := !strings.HasPrefix(in.split, store.Test)
		opened, err := table.Open(in.path, finder.header(labelled))
		if err != nil {
			return nil, err
		}
		at, _ := finder.find(opened.Columns, labelled)
		f := file{Table: opened, positions: at, split: in.split}
		f.doubtfulPoints = finder.own && f.DecimalComma && !f.hasDecimalPoints()
		f.DecimalComma = f.DecimalComma || !finder.own // STS-B's scores have no thousands
		if finder.own && at.label >= 0 {               // what was worked out here holds for the later splits
			finder.textColumns, finder.labelColumn = f.textColumns(), f.Columns[at.label]
		}
		if len(s.files) > 0 && (at.second < 0) != (s.files[0].second < 0) {
			return nil, fmt.Errorf("of %s and %s, one has two text columns and the other one", s.files[0].Path, in.path)
		}
		s.files = append(s.files, f)
	}
	return s, nil
}

func (f file) textColumns() []string {
	if f.second < 0 {
		return []string{f.Columns[f.first]}
	}
	return []string{f.Columns[f.first], f.Columns[f.second]}
}

// examples reads all the files. Rows are numbered within their split, the malformed ones too, so
// that predictions line up with the source.
func (s *source) examples() iter.Seq2[example, error] {
	return func(yield func(example, error) bool) {
		rows := map[string]int64{}
		for _, f := range s.files {
			examples := f.examples
			if s.own {
				examples = markTotals(examples)
			}
			for e, err := range examples {
				if err != nil {
					yield(example{}, err)
					return
				}
				e.row = rows[f.split]
				rows[f.split]++
				// By the first text, so that a premise with several hypotheses stays on one side.
				if e.fault == nil && e.split == store.Train && s.validation > 0 && chance.Fraction(e.texts[0]) < s.validation {
					e.split = store.Validation
				}
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

func (f file) examples(yield func(example, error) bool) {
	for row, err := range f.Rows() {
		if err != nil {
			yield(example{}, err)
			return
		}
		if !yield(f.example(row), nil) {
			return
		}
	}
}

func (f file) example(row table.Row) example {
	e := example{place: f.Path + " " + row.Place, split: f.split, testSet: strings.HasPrefix(f.split, store.Test)}
	if row.Fault != "" {
		e.fault = errors.New(row.Fault)
		return e
	}
	e.texts = []string{strings.TrimSpace(row.Cell(f.first))}
	if f.second >= 0 {
		e.texts = append(e.texts, strings.TrimSpace(row.Cell(f.second)))
	}
	if strings.Join(e.texts, "") == "" { // QQP has pairs with one empty question, which GLUE counts
		e.fault = errors.New("the text is empty")
	}
	e.label = plainNumber(strings.TrimSpace(row.Cell(f.label)))
	if f.doubtfulPoints && e.fault == nil {
		e.fault = checkGrouping(e.label)
	}
	// Outside semicolon files a comma may separate thousands, and such a label is refused.
	if f.DecimalComma {
		e.label = withPoint(e.label)
	}
	return e
}

// storedClasses returns the class names that came with a Parquet file, if any did.
func (s *source) storedClasses() []string {
	for _, f := range s.files {
		if f.label >= 0 && f.Classes[f.Columns[f.label]] != nil {
			return f.Classes[f.Columns[f.label]]
		}
	}
	return nil
}
