package ask

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"foxing/internal/testenv"
)

func FuzzQuestions(f *testing.F) {
	f.Add(false, []byte("\uFEFFWho?\r\n\r\n  How  old?"))
	f.Add(true, []byte("id;Question\n1;\"Who,\nand where?\"\n"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, isTable bool, data []byte) {
		path := filepath.Join(folder, map[bool]string{false: "questions.txt", true: "questions.csv"}[isTable])
		testenv.Check(t, os.WriteFile(path, data, 0o600))
		questions, err := Questions(nil, path)
		if err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("%q does not name the file", err)
		}
		for _, question := range questions {
			if question == "" || !utf8.ValidString(question) || strings.ContainsAny(question, "\r\n") {
				t.Errorf("got the question %q", question)
			}
		}
	})
}
