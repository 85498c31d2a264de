package squad

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foxing/internal/option"
	"foxing/internal/table"
)

// The names that columns go by, in order of preference.
var (
	contextNames = []string{"context", "transcription", "transcript", "content", "text"}
	scanNames    = []string{"scan", "image", "file", "filename", "file_name"}
	answerNames  = []string{"answer", "answer_text"}
)

// Attribute is a column of a table of transcriptions, with the question that its cells answer.
type Attribute struct{ Column, Question string }

// ReadAttributes reads a table with the columns "column" (or "attribute") and "question".
func ReadAttributes(path string) ([]Attribute, error) {
	names := []string{"column", "attribute"}
	opened, err := table.Open(path, table.Header{
		Matches: func(c table.Columns) bool { return c.Find(names...) >= 0 && c.Find("question") >= 0 },
		Wanted:  `the columns "column" and "question"`,
	})
	if err != nil {
		return nil, err
	}
	var attributes []Attribute
	for row, err := range opened.Rows() {
		if err != nil {
			return nil, err
		} else if row.Fault != "" {
			return nil, fmt.Errorf("%s %s: %s", path, row.Place, row.Fault)
		}
		attributes = append(attributes, Attribute{row.Cell(opened.Columns.Find(names...)), row.Cell(opened.Columns.Find("question"))})
	}
	if len(attributes) == 0 {
		return nil, fmt.Errorf("%s: there are no questions", path)
	}
	return attributes, nil
}

// isFlat reports whether a table has a row for each question, and not one for each transcription.
func isFlat(columns table.Columns) bool {
	return columns.Find(contextNames...) >= 0 && columns.Find("question") >= 0
}

// tableReader reads Hugging Face's flat form, or transcriptions with their attributes.
type tableReader struct {
	*table.Table
	attributes []Attribute
}

func openTable(path string, attributes []Attribute) (*tableReader, error) {
	opened, err := table.Open(path, table.Header{
		Matches: func(c table.Columns) bool { return len(c) > 1 && c.Find(contextNames...) >= 0 },
		Wanted:  "the columns context, question and answers, or the column transcription and one for each attribute",
	})
	if err != nil {
		return nil, err
	}
	columns := opened.Columns
	if isFlat(columns) {
		switch {
		case columns.Find("answers") < 0 && columns.Find(answerNames...) < 0:
			return nil, fmt.Errorf("%s: there is no column answers or answer", path)
		case len(attributes) > 0:
			return nil, option.Errorf("%s has questions of its own; {Attributes|--question and --questions} are for tables of attributes", path)
		}
		return &tableReader{Table: opened}, nil
	}
	if len(attributes) == 0 {
		attributes = allAttributes(columns)
	}
	for _, attribute := range attributes {
		if columns.Find(attribute.Column) < 0 {
			return nil, fmt.Errorf("%s: there is no column %q; the columns are %q", path, attribute.Column, []string(columns))
		}
	}
	if len(attributes) == 0 {
		return nil, fmt.Errorf("%s: there is no column of questions, and none of attributes", path)
	}
	return &tableReader{opened, attributes}, nil
}

// allAttributes asks for every column that has no other use. A heading may be a question itself.
func allAttributes(columns table.Columns) (attributes []Attribute) {
	taken := []int{columns.Find(contextNames...), columns.Find(scanNames...), columns.Find("id")}
	for i, name := range columns {
		switch {
		case name == "" || slices.Contains(taken, i):
		case strings.HasSuffix(name, "?"):
			attributes = append(attributes, Attribute{name, name})
		default:
			attributes = append(attributes, Attribute{name, "What is the " + strings.ReplaceAll(strings.ToLower(name), "_", " ") + "?"})
		}
	}
	return attributes
}

func (r *tableReader) read(emit func(passage) error) error {
	number := 0
	for row, err := range r.Rows() {
		if err != nil {
			return err
		}
		place := r.Path + " " + row.Place
		switch {
		case row.Fault != "":
			err = emit(malformed(place, errors.New(row.Fault)))
		case row.Nested(r.Columns.Find(contextNames...)), row.Nested(r.Columns.Find("question")):
			err = emit(malformed(place, errors.New("the context or the question is a list or an object, not a text")))
		case r.attributes == nil:
			err = emit(flatPassage(r.Columns, row, place))
		default:
			err = emit(r.attributePassage(row, place, number))
		}
		if err != nil {
			return err
		}
		number++
	}
	return nil
}

func flatPassage(columns table.Columns, row table.Row, place string) passage {
	cell := func(names ...string) string { return row.Cell(columns.Find(names...)) }
	context := spellingsOf(row.Cells[columns.Find(contextNames...)])
	p := passage{text: context.composed, scanName: cmp.Or(cell(scanNames...), cell("title"))}
	var answers []gold
	var fault error
	if columns.Find(answerNames...) < 0 || columns.Find("answers") >= 0 {
		answers, fault = parseAnswers(cell("answers"), cell("is_impossible"))
	} else {
		if text := cell(answerNames...); strings.TrimSpace(text) != "" {
			answers = []gold{{text, cell("answer_start")}}
		}
		fault = checkImpossible(cell("is_impossible"), answers)
	}
	q := newQuestion(place, cell("id"), cell("question"), context, answers)
	q.fault = cmp.Or(fault, q.fault)
	p.questions = []question{q}
	return p
}

// attributePassage takes an empty cell to mean that the text does not say.
func (r *tableReader) attributePassage(row table.Row, place string, number int) passage {
	cell := func(names ...string) string { return strings.TrimSpace(row.Cell(r.Columns.Find(names...))) }
	context := spellingsOf(cell(contextNames...))
	p := passage{text: context.composed, scanName: cmp.Or(cell(scanNames...), cell("id"))}
	name := cmp.Or(cell("id"), fmt.Sprintf("%s-%d", table.NameOf(r.Path).Stem, number))
	for _, attribute := range r.attributes {
		var answers []gold
		column := strings.ToLower(strings.TrimSpace(attribute.Column))
		if text := cell(column); text != "" {
			answers = []gold{{text: text}}
		}
		p.questions = append(p.questions, newQuestion(place, name+"/"+column, attribute.Question, context, answers))
	}
	return p
}
