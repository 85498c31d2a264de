package squad

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"foxing/internal/table"
)

// maxMerged bounds the questions of one unit. A context with more is read again for the rest.
const maxMerged = 500

// source is the input files.
type source struct {
	files   []file
	leftOut []string    // of the folders
	scans   *scanFolder // nil for rendered text
}

type file struct {
	path, split string
	table       *tableReader // nil for SQuAD's own JSON
}

func openSource(paths []string, attributes []Attribute) (*source, error) {
	s := &source{}
	for _, path := range paths {
		found, leftOut, err := table.Find(path)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, fmt.Errorf("%s has no SQuAD files and no tables", path)
		}
		s.leftOut = append(s.leftOut, leftOut...)
		for _, in := range found {
			f := file{path: in.Path, split: in.Split}
			nested, err := isNested(f.path)
			if err == nil && !nested {
				f.table, err = openTable(f.path, attributes)
			}
			if err != nil {
				return nil, err
			}
			s.files = append(s.files, f)
		}
	}
	return s, nil
}

// passages reads all the files. Neighbouring rows with one context become one passage.
func (s *source) passages() iter.Seq2[passage, error] {
	return func(yield func(passage, error) bool) {
		var held passage
		flush := func() error {
			if len(held.questions) > 0 && !yield(s.complete(held), nil) {
				return errStop
			}
			return nil
		}
		for _, f := range s.files {
			emit := func(next passage) error {
				next.split = f.split
				sameScan := s.scans == nil || next.scanName == held.scanName
				if next.text == held.text && next.split == held.split && sameScan &&
					next.fault == nil && held.fault == nil && len(held.questions) < maxMerged {
					held.questions = append(held.questions, next.questions...)
					return nil
				}
				err := flush()
				held = next
				return err
			}
			read := nestedReader{f.path, s.scans != nil, emit}.read
			if f.table != nil {
				read = func() error { return f.table.read(emit) }
			}
			if err := read(); errors.Is(err, errStop) {
				return
			} else if err != nil {
				yield(passage{}, err)
				return
			}
		}
		_ = flush() // the sequence ends either way
	}
}

// complete checks a passage, and finds its scan.
func (s *source) complete(p passage) passage {
	switch {
	case p.fault != nil:
	case strings.TrimSpace(p.text) == "":
		p.fault = errors.New("the context is empty")
	case s.scans != nil:
		p.scan, p.fault = s.scans.find(p.scanName)
	}
	return p
}
