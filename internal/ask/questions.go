package ask

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/internal/table"
)

// Limits far above any use, which catch a file that holds something else.
const mostQuestions, longestQuestion = 1000, 500

// Questions returns those given and those in a file, if one is named, each once. A text file has one
// on each line, and a table has them in its column question.
func Questions(given []string, path string) (questions []string, _ error) {
	if path != "" {
		more, err := readQuestions(path)
		if err != nil {
			return nil, err
		}
		given = slices.Concat(given, more)
	}
	source := cmp.Or(path, "the command")
	for _, question := range given {
		switch question = strings.Join(strings.Fields(question), " "); {
		case !utf8.ValidString(question):
			return nil, fmt.Errorf("%s: the question %.60q is not in UTF-8", source, question)
		case utf8.RuneCountInString(question) > longestQuestion:
			return nil, fmt.Errorf("%s: the question %.60q… has over %d characters", source, question, longestQuestion)
		case len(questions) > mostQuestions:
			return nil, fmt.Errorf("%s has over %d questions", source, mostQuestions)
		case question != "" && !slices.Contains(questions, question):
			questions = append(questions, question)
		}
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no question", source)
	}
	return questions, nil
}

func readQuestions(path string) (questions []string, _ error) {
	if table.NameOf(path).Format == ".txt" || !table.Readable(path) {
		err := table.ReadText(path, func(r io.Reader) error {
			all, err := io.ReadAll(io.LimitReader(r, mostQuestions*longestQuestion*utf8.UTFMax))
			questions = strings.FieldsFunc(string(all), func(r rune) bool { return r == '\n' || r == '\r' })
			return err
		})
		return questions, err
	}
	const column = "question"
	t, err := table.Open(path, table.Header{Wanted: "a column " + column, Matches: func(c table.Columns) bool { return c.Find(column) >= 0 }})
	if err != nil {
		return nil, err
	}
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		} else if row.Fault != "" {
			return nil, fmt.Errorf("%s, %s: %s", path, row.Place, row.Fault)
		}
		questions = append(questions, row.Cell(t.Columns.Find(column)))
	}
	return questions, nil
}
