package ask

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
)

func TestCalmKeepsEveryByteInItsPlace(t *testing.T) {
	if got := calm("FIVE POUNDS Reward, by the NFL. RUN-AWAY, ÉCUS"); got != "Five Pounds Reward, by the Nfl. Run-Away, Écus" {
		t.Errorf("it gives %q", got)
	}
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ABİẞȺa -ſ"))).Draw(t, "text")
		if got := calm(text); len(got) != len(text) || !strings.EqualFold(got, text) {
			t.Fatalf("%q becomes %q", text, got)
		}
	})
}

func TestQuestionsComeFromTextFilesAndTables(t *testing.T) {
	for name, contents := range map[string]string{
		"list.txt": "\uFEFFWho, then?\r\n\r\n Where? \r\n", "wide": "\xff\xfeW\x00h\x00e\x00r\x00e\x00?\x00",
		"table.csv": "column;Question\nName;Who, then?\nPlace;Where?\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		testenv.Check(t, os.WriteFile(path, []byte(contents), 0o600))
		if got, err := Questions([]string{"Who,  then?"}, path); !slices.Equal(got, []string{"Who, then?", "Where?"}) {
			t.Errorf("%s has %q: %v", name, got, err)
		}
	}
	if _, err := Questions([]string{" "}, ""); err == nil {
		t.Error("an empty question is taken")
	}
}
