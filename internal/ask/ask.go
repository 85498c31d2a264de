// Package ask puts questions to scans. Pages and questions go in, and out come a table of the
// answers and a picture of each.
package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"foxing/internal/files"
	"foxing/internal/passage"
	"foxing/internal/transcript"
	"foxing/ocr"
	"foxing/page"
	"foxing/scan"
	"foxing/trainer/text"
)

// Options say which scans to ask, what, and where the answers go.
type Options struct {
	scan.Input
	scan.Output
	Questions []string
	Reader    ocr.Model // for pages that have no text in a layout file
	Model     *text.Answerer
}

// wholeText is the longest that is asked as one: a long advert. The model then gives its one best
// answer. A longer text is a page of many items, each of which may have an answer of its own.
const wholeText = 2000 // bytes

// answersSuffix ends the name of the file in which a page's answers are kept.
const answersSuffix = ".answers.json"

// answer is an entry of that file. A question to which the page has none has one with no text.
type answer struct {
	Question   string     `json:"question"`
	Text       string     `json:"answer"`
	Boxes      [][4]int32 `json:"boxes"` // one for each line
	Confidence float32    `json:"confidence"`
	Picture    string     `json:"picture,omitempty"` // its name after the page's stem
}

// Scans answers the questions on every page that an earlier run has not done, and writes the table of all.
func Scans(ctx context.Context, o Options) (scan.Summary, error) {
	t := gathering{folder: o.Folder, path: files.Join(o.Folder, tableName(o.Part)), guard: &files.Guard{ReplaceEdited: o.Overwrite}}
	if err := t.guard.Check(t.path); err != nil {
		return scan.Summary{}, err
	}
	var mutex sync.Mutex
	summary, err := o.Do(ctx, scan.Work{
		Input: o.Input, Noun: "answers", Settings: []any{o.Questions, o.Reader.ID(), o.Model.ID()}, Make: o.page,
		Done: func(p *scan.Page, stem string) {
			mutex.Lock()
			defer mutex.Unlock()
			t.pages = append(t.pages, askedPage{p.Scan, p.Index + 1, stem})
		},
	})
	if err != nil || summary.Replaceable > 0 && summary.Pages == 0 { // the table is that of the other questions
		return summary, err
	}
	answered, err := t.write()
	if err == nil && o.Progress != nil {
		fmt.Fprintf(o.Progress, "%d of %d pages have an answer; see %s\n", answered, len(t.pages), t.path)
	}
	return summary, err
}

func (o Options) page(ctx context.Context, p *scan.Page) (map[string][]byte, error) {
	words, err := transcript.OfPage(ctx, o.Reader, p)
	if err != nil {
		return nil, err
	}
	var answers []answer
	made := map[string][]byte{}
	for number, question := range o.Questions {
		found, rejected, err := o.find(ctx, question, calm(words.Text))
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			answers = append(answers, answer{Question: question, Boxes: [][4]int32{}, Confidence: rejected})
		}
		for rank, f := range found {
			a := answer{
				Question: question, Text: strings.ReplaceAll(words.Text[f.Start:f.End], "\n", " "), Confidence: f.Confidence,
				Picture: fmt.Sprintf(".answer-%d-%d.png", number+1, rank+1),
			}
			for _, box := range words.Boxes(f.Start, f.End) {
				box = p.UnstretchBox(box)
				a.Boxes = append(a.Boxes, [4]int32{box.X0, box.Y0, box.X1, box.Y1})
			}
			made[a.Picture], err = picture(p.Image, words, f, question+"  "+a.Text)
			if err != nil {
				return nil, err
			}
			answers = append(answers, a)
		}
	}
	made[answersSuffix], err = json.MarshalIndent(answers, "", "  ")
	return made, err
}

// find returns a text's answers, the surest first, and the confidence of the best guess that is none.
func (o Options) find(ctx context.Context, question, all string) (found []text.Answer, rejected float32, _ error) {
	passages := []string{all}
	if len(all) > wholeText {
		passages = passage.Split(all)
	}
	guesses, err := o.Model.Ask(ctx, question, passages)
	before := 0
	for i, guess := range guesses {
		guess.Start, guess.End, before = before+guess.Start, before+guess.End, before+len(passages[i])
		if guess.Found {
			found = append(found, guess)
		} else {
			rejected = max(rejected, guess.Confidence)
		}
	}
	slices.SortStableFunc(found, func(a, b text.Answer) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return found, rejected, err
}

func (a answer) box() (whole page.Box) {
	for _, b := range a.Boxes {
		whole = whole.Union(page.Box{X0: b[0], Y0: b[1], X1: b[2], Y1: b[3]})
	}
	return whole
}
