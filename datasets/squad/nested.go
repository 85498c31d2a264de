package squad

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"foxing/internal/files"
	"foxing/internal/plural"
	"foxing/internal/table"
)

// errStop unwinds a reader whose consumer has had enough.
var errStop = errors.New("stopped")

// isNested reports whether a file is SQuAD's own JSON: one object with the array "data".
func isNested(path string) (bool, error) {
	if table.NameOf(path).Format != ".json" {
		return false, nil
	}
	err := table.ReadText(path, func(text io.Reader) error {
		decoder := jsontext.NewDecoder(text)
		return eachMember(decoder, func(name string) error {
			if name == "data" && decoder.PeekKind() == '[' {
				return errStop
			}
			return decoder.SkipValue()
		})
	})
	return errors.Is(err, errStop), files.Outage(err)
}

func eachMember(decoder *jsontext.Decoder, read func(name string) error) error {
	return each(decoder, '{', '}', func(int) error {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

func each(decoder *jsontext.Decoder, open, end jsontext.Kind, read func(i int) error) error {
	if token, err := decoder.ReadToken(); err != nil {
		return err
	} else if token.Kind() != open {
		return fmt.Errorf("expected %s at %q", open, decoder.StackPointer())
	}
	for i := 0; decoder.PeekKind() != end; i++ {
		if err := read(i); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// nestedReader streams SQuAD's JSON a paragraph at a time.
type nestedReader struct {
	path       string
	needsTitle bool
	emit       func(passage) error
}

func (r nestedReader) read() error {
	err := table.ReadText(r.path, func(text io.Reader) error {
		decoder := jsontext.NewDecoder(text)
		err := eachMember(decoder, func(name string) error {
			if name != "data" {
				return decoder.SkipValue()
			}
			return each(decoder, '[', ']', func(i int) error { return r.article(decoder, fmt.Sprintf("%s data[%d]", r.path, i)) })
		})
		if err == nil && decoder.PeekKind() != 0 {
			return fmt.Errorf("more JSON follows the dataset, after byte %d", decoder.InputOffset())
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	return nil
}

func (r nestedReader) article(decoder *jsontext.Decoder, place string) error {
	if decoder.PeekKind() != '{' {
		if err := decoder.SkipValue(); err != nil {
			return err
		}
		return r.emit(malformed(place, errors.New("an article must be an object")))
	}
	fields, streamed := map[string]jsontext.Value{}, false
	err := eachMember(decoder, func(name string) error {
		// Only a title that names the scan and comes last makes the paragraphs wait in memory.
		if name == "paragraphs" && decoder.PeekKind() == '[' && (!r.needsTitle || fields["title"] != nil) {
			streamed = true
			return r.paragraphs(decoder, place, table.JSONCell(fields["title"]))
		}
		value, err := decoder.ReadValue()
		fields[name] = value.Clone()
		return err
	})
	switch {
	case err != nil || streamed:
		return err
	case fields["paragraphs"].Kind() == '[':
		return r.paragraphs(jsontext.NewDecoder(bytes.NewReader(fields["paragraphs"])), place, table.JSONCell(fields["title"]))
	}
	// Hugging Face's example scripts keep flat rows under "data".
	columns := table.Columns(slices.Sorted(maps.Keys(fields)))
	if !isFlat(columns) {
		return r.emit(malformed(place, errors.New("the article has no list of paragraphs")))
	}
	var row table.Row
	for _, name := range columns {
		row.Cells = append(row.Cells, table.JSONCell(fields[name]))
	}
	return r.emit(flatPassage(columns, row, place))
}

func (r nestedReader) paragraphs(decoder *jsontext.Decoder, article, title string) error {
	return each(decoder, '[', ']', func(i int) error {
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		place := fmt.Sprintf("%s.paragraphs[%d]", article, i)
		var paragraph struct {
			Context   string           `json:"context"`
			Scan      string           `json:"scan"`
			Image     string           `json:"image"`
			Questions []jsontext.Value `json:"qas"`
		}
		if err := json.Unmarshal(value, &paragraph); err != nil {
			return r.emit(malformed(place, wrongType(err)))
		} else if paragraph.Questions == nil {
			return r.emit(malformed(place, errors.New("the paragraph has no qas")))
		}
		context := spellingsOf(paragraph.Context)
		p := passage{text: context.composed, scanName: cmp.Or(paragraph.Scan, paragraph.Image, title)}
		for n, value := range paragraph.Questions {
			p.questions = append(p.questions, nestedQuestion(value, fmt.Sprintf("%s.qas[%d]", place, n), context))
		}
		return r.emit(p)
	})
}

func nestedQuestion(value jsontext.Value, place string, context spellings) question {
	var stored struct {
		ID         jsontext.Value `json:"id"`
		Question   string         `json:"question"`
		Answers    jsontext.Value `json:"answers"`
		Impossible jsontext.Value `json:"is_impossible"`
	}
	err := json.Unmarshal(value, &stored)
	answers, fault := parseAnswers(table.JSONCell(stored.Answers), table.JSONCell(stored.Impossible))
	q := newQuestion(place, table.JSONCell(stored.ID), stored.Question, context, answers)
	q.fault = cmp.Or(wrongType(err), fault, q.fault)
	return q
}

// parseAnswers reads SQuAD's list of answers or Hugging Face's pair of lists. A question counts as
// unanswerable only where the source says so.
func parseAnswers(encoded, impossible string) (answers []gold, err error) {
	var list []struct {
		Text  jsontext.Value `json:"text"`
		Start jsontext.Value `json:"answer_start"`
	}
	var lists struct {
		Texts  []jsontext.Value `json:"text"`
		Starts []jsontext.Value `json:"answer_start"`
	}
	switch {
	case encoded == "" && strings.EqualFold(impossible, "true"):
	case json.Unmarshal([]byte(encoded), &list) == nil:
		for _, answer := range list {
			answers = append(answers, gold{table.JSONCell(answer.Text), table.JSONCell(answer.Start)})
		}
	case json.Unmarshal([]byte(encoded), &lists) == nil && lists.Texts != nil && len(lists.Texts) == len(lists.Starts):
		for i, text := range lists.Texts {
			answers = append(answers, gold{table.JSONCell(text), table.JSONCell(lists.Starts[i])})
		}
	default:
		return nil, errors.New(`answers must be JSON such as {"text": ["Paris"], "answer_start": [17]}, with empty lists for none`)
	}
	return answers, checkImpossible(impossible, answers)
}

func checkImpossible(stated string, answers []gold) error {
	if impossible, err := strconv.ParseBool(strings.TrimSpace(stated)); err == nil && impossible != (len(answers) == 0) {
		return fmt.Errorf("is_impossible is %t, but the question has %s", impossible, plural.Count(len(answers), "answers"))
	}
	return nil
}

// wrongType says which field of the JSON is of the wrong kind, without speaking of Go's types.
func wrongType(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s is not expected for %q", semantic.JSONKind, cmp.Or(semantic.JSONPointer.LastToken(), "it"))
	}
	return err
}
