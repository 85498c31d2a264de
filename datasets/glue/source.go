package glue

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/option"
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
	files  []file
	own    bool // a user's table, which may come from a spreadsheet
	splits splitter
}

type file struct {
	*table.Table
	positions
	split string
	// In a semicolon file that shows no decimal point, 1.204 may be a whole number.
	doubtfulPoints bool
}

func openSource(inputs []table.File, finder columnFinder) (*source, error) {
	s := &source{own: finder.own, splits: splitter{heldOut: map[uint64]string{}}}
	for _, in := range inputs {
		labelled := !strings.HasPrefix(in.Split, store.Test)
		opened, err := table.Open(in.Path, finder.header(labelled))
		if errors.Is(err, table.ErrColumns) {
			return nil, option.Errorf("%w; name others with {TextColumns|--text-column} and {LabelColumn|--label-column}", err)
		} else if err != nil {
			return nil, err
		}
		at, _ := finder.find(opened.Columns, labelled)
		f := file{Table: opened, positions: at, split: in.Split}
		f.Only = []int{at.first, at.second, at.label}
		f.doubtfulPoints = finder.own && f.DecimalComma && !f.hasDecimalPoints()
		f.DecimalComma = f.DecimalComma || !finder.own // STS-B's scores have no thousands
		if finder.own && at.label >= 0 {               // what was worked out here holds for the later splits
			finder.textColumns, finder.labelColumn = f.textColumns(), f.Columns[at.label]
		}
		if len(s.files) > 0 && (at.second < 0) != (s.files[0].second < 0) {
			return nil, fmt.Errorf("of %s and %s, one has two text columns and the other one", s.files[0].Path, in.Path)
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
		rows, number := map[string]int64{}, int64(0)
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
				s.splits.apply(number, &e)
				number++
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
	if err := f.checkLists(row); err != nil {
		e.fault = err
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

// listed matches a list or a dictionary as pandas writes it into a CSV file, but not the class [deleted].
var listed = regexp.MustCompile(`(?s)^\s*(\[\s*([-\d"'\[{].*)?\]|\{["'].*\})\s*$`)

// checkLists refuses the rows of tasks that label each word, or give a text several labels.
func (f file) checkLists(row table.Row) error {
	for _, column := range []int{f.first, f.second} {
		if row.Nested(column) {
			return fmt.Errorf("the column %q holds a list or an object, not a text", f.Columns[column])
		}
	}
	if row.Nested(f.label) || listed.MatchString(row.Cell(f.label)) {
		return fmt.Errorf("the column %q holds a list of labels, and a row can have only one", f.Columns[f.label])
	}
	return nil
}

// storedClasses returns the class names that came with a Parquet or Arrow file, if any did.
func (s *source) storedClasses() []string {
	for _, f := range s.files {
		if f.label >= 0 && f.Classes[f.Columns[f.label]] != nil {
			return f.Classes[f.Columns[f.label]]
		}
	}
	return nil
}
