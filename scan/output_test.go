package scan

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/files"
	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/page"
)

func write(t *testing.T, path, contents string) {
	t.Helper()
	testenv.Check(t, files.WriteWhole(path, []byte(contents)))
}

func blank(width int) string { return string(new(png.Encoder).Encode(nil, page.NewImage(width, 9, 1))) }

// measure runs a job that writes a label and each page's width, and one more file for a wide page.
// It tells what the folder then holds, and the summary.
func measure(t *testing.T, in string, out Output, label string) string {
	t.Helper()
	testenv.Need(t, vips.Available() == nil, "libvips")
	input := Input{Paths: []string{in}}
	makeFiles := func(_ context.Context, p *Page, save saver) error {
		made := []file{{".txt", fmt.Append(nil, label, p.Image.Width)}}
		if p.Image.Width > 20 {
			made = append(made, file{"-wide.txt", []byte("wide")})
		}
		return save(made...)
	}
	summary := testenv.Must(out.run(t.Context(), job{
		noun: "widths", settings: label, reader: Reader{Input: input}, scans: testenv.Must(input.Find()),
		newMaker: func() (maker, error) { return makeFiles, nil },
	}))
	var held []string
	for _, path := range testenv.Must(filepath.Glob(out.Folder + "/*.txt")) {
		held = append(held, string(testenv.Must(os.ReadFile(path))))
	}
	return fmt.Sprint(held, summary)
}

func TestFilesFollowTheirScanAndSpareTheUsers(t *testing.T) {
	in, other, out := t.TempDir(), t.TempDir(), t.TempDir()
	write(t, other+"/a.png", blank(15))
	for i, step := range []struct {
		edit, contents string
		from, label    string
		overwrite      bool
		want           string // the files, then pages done, kept, set aside and replaceable
	}{
		{in + "/a.png", blank(30), in, "x", false, "[wide x30] {1 0 0 0}"},
		{"", "", in, "x", false, "[wide x30] {1 1 0 0}"},
		{out + "/a.txt", "", in, "x", false, "[wide x30] {1 0 0 0}"}, // a power cut
		{in + "/a.png", blank(10), in, "x", false, "[x10] {1 0 0 0}"},
		{"", "", in, "y", false, "[x10] {0 0 1 1}"},
		{"", "", in, "y", false, "[x10] {0 0 1 1}"},
		{"", "", other, "x", false, "[x10] {0 0 1 1}"},
		{"", "", in, "y", true, "[y10] {1 0 0 0}"},
		{out + "/a.txt", "corrected", in, "y", false, "[corrected] {1 1 0 0}"},
		{in + "/a.png", blank(11), in, "y", false, "[corrected] {0 0 1 1}"},
		{"", "", in, "y", true, "[y11] {1 0 0 0}"},
		{in + "/a.png", "no image now", in, "y", false, "[] {0 0 1 0}"},
		{in + "/b.png", blank(12), in, "y", false, "[y12] {1 0 1 0}"},
		{out + "/c.txt", "mine", in, "y", false, "[y12 mine] {1 1 1 0}"},
		{in + "/c.png", blank(13), in, "y", true, "[y12 mine] {1 0 2 0}"},
	} {
		if step.edit != "" {
			write(t, step.edit, step.contents)
		}
		if got := measure(t, step.from, Output{Folder: out, Overwrite: step.overwrite}, step.label); got != step.want {
			t.Fatalf("step %d: got %s, want %s", i, got, step.want)
		}
	}
}

func TestReceiptsHoldNoPaths(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	write(t, in+"/a.png", blank(10))
	measure(t, in, Output{Folder: out}, "x")
	if text := string(testenv.Must(os.ReadFile(out + "/.foxing-pages/widths/a.png.1"))); strings.Contains(text, "/") {
		t.Error(text)
	}
}
