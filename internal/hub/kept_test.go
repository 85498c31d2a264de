package hub

import (
	"strings"
	"testing"

	"foxing/internal/testenv"
)

func TestADownloadShowsItselfAndIsThenKept(t *testing.T) {
	m := newMock(t)
	m.files["model.bin"] = strings.Repeat("w", 6*megabyte)
	wanted := []File{Required("config.json"), Required("model.bin"), Decisive("pooling.json")}
	var screen strings.Builder
	first := testenv.Must(Kept(Showing(t.Context(), &screen), "press/gazette", wanted...))
	if screen.String() != "downloading model.bin of press/gazette, 6 MB\n" {
		t.Errorf("the screen shows %q", screen.String())
	}
	m.requests, m.commit = nil, strings.Repeat("b", 40)
	if again := testenv.Must(Kept(t.Context(), "press/gazette", wanted...)); again != first || len(m.requests) > 0 {
		t.Errorf("the folder is %s, not %s, after the requests %q", again, first, m.requests)
	}
}

func TestOfflineTheErrorSaysWhatToFetch(t *testing.T) {
	newMock(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := Kept(t.Context(), "press/gazette", Required("config.json"), Required("model.bin"))
	if want := "hf download press/gazette --include config.json --include model.bin"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v", err)
	}
}
