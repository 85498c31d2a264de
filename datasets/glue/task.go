package glue

import (
	"slices"
	"strings"
	"unicode"

	"foxing/internal/table"
)

// task says which columns hold a task's texts and labels. The names of its original files come
// first, then Hugging Face's.
type task struct {
	name          string
	first, second []string
	label         []string
	classes       []string // in the order of Hugging Face's glue; none for regression
	own           bool     // a user's table, whose columns and classes have to be found
}

var tasks = []task{
	{name: "cola", first: []string{"sentence"}, classes: []string{"unacceptable", "acceptable"}},
	{name: "sst2", first: []string{"sentence"}, classes: []string{"negative", "positive"}},
	{
		name: "mrpc", first: []string{"#1 String"}, second: []string{"#2 String"}, label: []string{"Quality"},
		classes: []string{"not_equivalent", "equivalent"},
	},
	{name: "stsb", second: []string{"sentence2"}, label: []string{"score"}},
	{
		name: "qqp", first: []string{"question1"}, second: []string{"question2"}, label: []string{"is_duplicate"},
		classes: []string{"not_duplicate", "duplicate"},
	},
	{
		name: "mnli", first: []string{"premise"}, second: []string{"hypothesis"}, label: []string{"gold_label"},
		classes: []string{"entailment", "neutral", "contradiction"},
	},
	{name: "qnli", first: []string{"question"}, second: []string{"sentence"}, classes: []string{"entailment", "not_entailment"}},
	{name: "rte", second: []string{"sentence2"}, classes: []string{"entailment", "not_entailment"}},
	{name: "wnli", second: []string{"sentence2"}, classes: []string{"not_entailment", "entailment"}},
}

// Any task's columns may also have these names.
var (
	firstNames  = []string{"sentence1", "text1", "text_a"}
	secondNames = []string{"sentence2", "text2", "text_b"}
	soleNames   = []string{"sentence", "text"}
	labelNames  = []string{"label", "labels", "class", "category", "target", "score"}
	// Columns that number the rows are never a user's text. pandas leaves its own unnamed.
	numberNames = table.Columns{"", "id", "idx", "index", "row"}
)

// Tasks returns the names of GLUE's nine tasks.
func Tasks() []string {
	names := make([]string, len(tasks))
	for i, t := range tasks {
		names[i] = t.name
	}
	return names
}

// taskNamed returns one of the nine, however it is spelt (SST-2, sst2), or else a user's own.
func taskNamed(name string) task {
	if at := slices.Index(Tasks(), plainName(name)); at >= 0 {
		return tasks[at]
	}
	return task{name: name, own: true}
}

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// positions are where a table has a task's columns, or -1.
type positions struct{ first, second, label int }

// columnFinder finds a task's columns, unless the user has named them.
type columnFinder struct {
	task
	textColumns []string
	labelColumn string
}

// header describes the header of a file. Only a test set may lack labels.
func (f columnFinder) header(labelled bool) table.Header {
	header := table.Header{Matches: func(columns table.Columns) bool {
		_, ok := f.find(columns, labelled)
		return ok
	}}
	texts, label := f.textColumns, f.labelNames()[0]
	switch {
	case len(texts) > 0:
	case f.own:
		texts = []string{"text (or sentence1 and sentence2)"}
	case f.second == nil:
		texts = f.first
	default:
		texts = []string{slices.Concat(f.first, firstNames)[0], f.second[0]}
	}
	header.Wanted = "the columns " + strings.Join(texts, ", ")
	if labelled {
		header.Wanted += " and " + label
	}
	if f.name == "cola" && labelled {
		header.Implied = table.Columns{"source", "label", "mark", "sentence"}
	}
	return header
}

func (f columnFinder) labelNames() []string {
	if f.labelColumn != "" {
		return []string{f.labelColumn}
	}
	return slices.Concat(f.label, labelNames)
}

func (f columnFinder) find(columns table.Columns, labelled bool) (at positions, ok bool) {
	at = f.findTexts(columns)
	at.label = columns.Find(f.labelNames()...)
	if f.own {
		// In a user's table, what has no known name is told by what is left.
		var left []int
		for i, name := range columns {
			if i != at.first && i != at.second && i != at.label && numberNames.Find(name) < 0 {
				left = append(left, i)
			}
		}
		switch {
		case at.label < 0 && at.first >= 0 && len(left) == 1 && labelled && f.labelColumn == "":
			at.label = left[0]
		case at.label >= 0 && at.first < 0 && (len(left) == 1 || len(left) == 2) && f.textColumns == nil:
			at.first, at.second = left[0], append(left, -1)[1]
		}
	}
	return at, at.first >= 0 && (at.label >= 0 || !labelled)
}

func (f columnFinder) findTexts(columns table.Columns) positions {
	none := positions{first: -1, second: -1}
	pair := func(first, second []string) positions {
		if at := (positions{first: columns.Find(first...), second: columns.Find(second...)}); min(at.first, at.second) >= 0 {
			return at
		}
		return none
	}
	switch {
	case len(f.textColumns) == 1:
		return positions{first: columns.Find(f.textColumns...), second: -1}
	case len(f.textColumns) == 2:
		return pair(f.textColumns[:1], f.textColumns[1:])
	}
	for _, t := range tasks {
		if t.second != nil && (f.own || t.name == f.name) {
			if at := pair(slices.Concat(t.first, firstNames), slices.Concat(t.second, secondNames)); at != none || !f.own {
				return at
			}
		}
	}
	return positions{first: columns.Find(slices.Concat(soleNames, firstNames)...), second: -1}
}
