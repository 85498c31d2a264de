package files_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"foxing/internal/files"
)

func TestAGuardReplacesOnlyWhatFoxingWrote(t *testing.T) {
	ways := map[string]func(g *files.Guard, name, text string) error{
		"Write": func(g *files.Guard, name, text string) error { return g.Write(name, []byte(text)) },
		"Replace": func(g *files.Guard, name, text string) error {
			return g.Replace(name, func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
		},
	}
	for way, write := range ways {
		t.Run(way, func(t *testing.T) {
			folder := t.TempDir()
			ours, theirs := filepath.Join(folder, "new", "a \"b\"\n.png"), filepath.Join(folder, "new", "theirs.png")
			expect := func(err, wanted error, name, text string) {
				t.Helper()
				if data, _ := os.ReadFile(name); !errors.Is(err, wanted) || string(data) != text {
					t.Fatalf("got %v and %q, want %v and %q", err, data, wanted, text)
				}
			}
			expect(write(&files.Guard{}, ours, "first"), nil, ours, "first")
			expect(write(&files.Guard{}, ours, "2nd"), nil, ours, "2nd")

			expect(os.WriteFile(theirs, []byte("mine"), 0o600), nil, theirs, "mine")
			expect(write(&files.Guard{ReplaceEdited: true}, theirs, "new"), files.ErrInTheWay, theirs, "mine")
			expect((&files.Guard{ReplaceEdited: true}).Remove(theirs), files.ErrInTheWay, theirs, "mine")

			link := filepath.Join(folder, "link.png")
			expect(os.Symlink(ours, link), nil, link, "2nd")
			expect(write(&files.Guard{Inputs: []string{link}, ReplaceEdited: true}, ours, "new"), files.ErrInTheWay, ours, "2nd")

			expect(os.WriteFile(ours, []byte("edited"), 0o600), nil, ours, "edited")
			expect(write(&files.Guard{}, ours, "new"), files.ErrEdited, ours, "edited")
			expect(write(&files.Guard{ReplaceEdited: true}, ours, "new"), nil, ours, "new")
			expect((&files.Guard{}).Remove(ours), nil, ours, "")
			expect(write(&files.Guard{}, os.DevNull, "gone"), nil, os.DevNull, "")
		})
	}
}
