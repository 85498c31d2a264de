package squad

import (
	"path/filepath"
	"testing"

	"foxing/datasets/internal/buildtest"
)

// FuzzSource passes if damage gives passages, faults or an error, and never a panic.
func FuzzSource(f *testing.F) {
	f.Add(true, `{"version": "v2.0", "data": [{"title": "T", "paragraphs": [{"context": "Sails é Monday.", "qas": [
		{"id": "1", "question": "When?", "is_impossible": false, "answers": [{"text": "Monday", "answer_start": 8}]}]}]}]}`)
	f.Add(true, `{"id": 1, "context": "Sails Monday.", "question": "When?", "answers": {"text": ["Monday"], "answer_start": [6]}}`)
	f.Add(false, "context,question,answer,answer_start\nSails Monday.,When?,Monday,6\n")
	f.Add(false, "transcription,Name,Age\nRan away Tom aged 20.,Tom,20\n")
	f.Fuzz(func(t *testing.T, json bool, text string) {
		name := map[bool]string{false: "dev.csv", true: "dev.json"}[json]
		s, err := openSource([]string{filepath.Join(buildtest.Files(t, name, text), name)}, nil)
		if err != nil {
			return
		}
		for p, err := range s.passages() {
			if err == nil && len(p.questions) == 0 {
				t.Fatal("a passage has no questions")
			}
		}
	})
}
