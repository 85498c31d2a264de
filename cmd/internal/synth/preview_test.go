package synth

import (
	"os"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

func TestPreviewRefusesAHugeSheetBeforeMakingItsPages(t *testing.T) {
	t.Chdir(t.TempDir())
	// The text is not there, so a run that had begun would fail in another way.
	if _, said := execute(t, 1, self, "preview", "--recipe=broadsheet", "--count=100", "--text=absent.txt"); !strings.Contains(said, "lower --count") {
		t.Errorf("it said %s", said)
	}
}

func TestPreviewReplacesOnlyItsOwnSheets(t *testing.T) {
	t.Chdir(t.TempDir())
	const precious = "the only scan of a page"
	testenv.Check(t, os.WriteFile("scan.png", []byte(precious), 0o666))
	execute(t, 1, self, "preview", "--count=1", "--out=scan.png")
	if string(testenv.Must(os.ReadFile("scan.png"))) != precious {
		t.Error("the scan was replaced")
	}
	execute(t, 0, self, "preview", "--count=1")
	execute(t, 0, self, "preview", "--count=2")
}
