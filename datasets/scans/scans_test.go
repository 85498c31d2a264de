package scans

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/page"
	"foxing/scan"
)

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	testenv.Check(t, files.WriteWhole(path, data))
}

// addPage writes a page of small squares in rows, which pass for text, with a layout file if it has text.
func addPage(t *testing.T, stem, text string) {
	testenv.Need(t, vips.Available() == nil, "libvips")
	im := page.NewImage(500, 700, 1)
	for y := 50; y < 650; y++ {
		for x := 50; x < 450 && y%20 < 10; x++ {
			if along := x + (y/20)*(y/20)*7; along%11 < 8 && along/11%6 > 0 { // without word spaces they are ornaments
				im.Row(y)[x] = 0
			}
		}
	}
	copy(im.Row(0), stem[len(stem)-12:]) // so that no two are copies
	write(t, stem+".png", new(png.Encoder).Encode(nil, im))
	if text != "" {
		outline := page.Box{X0: 50, Y0: 50, X1: 418, Y1: 600}.Quad()
		l := layout.Layout{Width: 500, Height: 700, Regions: []layout.Region{{Polygon: outline[:], Text: text}}}
		write(t, stem+".xml", markup.MarshalPAGE(&l, "", time.Time{}))
	}
}

type splitRow struct {
	Row
	split string
}

// crop returns the rows of a streamed dataset, and its warnings.
func cropped(t *testing.T, options CropOptions, paths ...string) (rows []splitRow, warnings string) {
	t.Helper()
	var stream, warned bytes.Buffer
	options.Paths = paths
	_, err := Crop(t.Context(), options, datasets.Output{Stream: &stream, Warnings: &warned, Channels: 1})
	testenv.Check(t, err)
	reader, err := store.ReadStream(&stream)
	testenv.Check(t, err)
	for {
		next, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return rows, warned.String()
		}
		testenv.Check(t, err)
		row := splitRow{split: strings.Clone(next.Split)}
		testenv.Check(t, reader.Scan(&row.Row))
		rows = append(rows, row)
	}
}

func TestLayoutSources(t *testing.T) {
	folder := t.TempDir()
	addPage(t, folder+"/a", "given")
	addPage(t, folder+"/b", "")
	for source, want := range map[scan.LayoutSource]map[string]bool{
		scan.Auto: {"a.png": true, "b.png": false}, scan.Detect: {"a.png": false, "b.png": false}, scan.Files: {"a.png": true},
	} {
		rows, warnings := cropped(t, CropOptions{Input: scan.Input{Layout: source}}, folder)
		hasText := map[string]bool{}
		for _, row := range rows {
			hasText[row.Source] = row.Text != nil && *row.Text == "given"
		}
		if !maps.Equal(hasText, want) || strings.Contains(warnings, "b.png: no PAGE, ALTO or hOCR file") != (source == scan.Files) {
			t.Errorf("%s: got %v and %q", source, hasText, warnings)
		}
	}
}

func TestIssuesStayWholeAndStayPut(t *testing.T) {
	splits := map[string]string{}
	for _, issues := range []int{10, 20} {
		folder := t.TempDir()
		for i := range 2 * issues {
			addPage(t, fmt.Sprintf("%s/issue %d/%d", folder, 20-i/2, i%2), "text")
		}
		rows, _ := cropped(t, CropOptions{Validation: 0.4}, folder)
		held := 0
		for _, row := range rows {
			if before, seen := splits[row.Issue]; seen && before != row.split || filepath.Dir(row.Source) != row.Issue {
				t.Fatalf("%s of %s is in %s, and was in %s", row.Source, row.Issue, row.split, before)
			}
			if splits[row.Issue] = row.split; row.split == "validation" {
				held++
			}
		}
		if len(splits) != issues || held == 0 || held == len(rows) {
			t.Errorf("%d issues, and %d of %d crops held out", len(splits), held, len(rows))
		}
	}
}

func TestBadFilesAreSetAsideAndTheRunGoesOn(t *testing.T) {
	folder := t.TempDir()
	addPage(t, folder+"/good", "")
	addPage(t, folder+"/bad layout", "")
	write(t, folder+"/bad layout.xml", []byte("<alto>\n<Page>"))
	whole, err := os.ReadFile(folder + "/good.png")
	testenv.Check(t, err)
	write(t, folder+"/cut.png", whole[:len(whole)/2])
	write(t, folder+"/empty.tif", nil)
	write(t, folder+"/error page.jpg", []byte("<html>404</html>"))
	write(t, folder+"/blank.png", new(png.Encoder).Encode(nil, page.NewImage(300, 300, 1)))
	write(t, folder+"/huge.png", new(png.Encoder).Encode(nil, page.NewImage(1000, 1100, 1)))
	input := scan.Input{Paths: []string{folder}, MaxMegapixels: 1}

	rows, fromCrop := cropped(t, CropOptions{Input: input}, folder)
	var fromLayout strings.Builder
	summary, err := scan.WriteLayouts(t.Context(), scan.LayoutOptions{Input: input, Output: scan.Output{Folder: t.TempDir(), Warnings: &fromLayout}})
	if err != nil || summary != (scan.Summary{Pages: 2, Rejects: 5}) || len(rows) == 0 || !strings.Contains(fromCrop, "bad layout.xml: line 2: the file is truncated") {
		t.Errorf("%+v, %v, %d rows, %s", summary, err, len(rows), fromCrop)
	}
	if strings.Contains(fromCrop, folder) {
		t.Errorf("a reason holds an absolute path: %s", fromCrop)
	}
	for _, want := range []string{
		"cut.png: corrupt or truncated", "empty.tif: the file is empty", "error page.jpg: not a JPEG", "blank.png: blank",
		"huge.png: 1000×1100 is 1.1 megapixels, over the limit of 1",
	} {
		if !strings.Contains(fromCrop, want) || !strings.Contains(fromLayout.String(), want) {
			t.Errorf("%q is not in both\n%s\nand\n%s", want, fromCrop, &fromLayout)
		}
	}
}

func TestResumingNeedsTheSameLayouts(t *testing.T) {
	folder, out := t.TempDir(), datasets.Output{Folder: t.TempDir()}
	for i, text := range []string{"first", "first", "other"} {
		addPage(t, folder+"/a", text)
		summary, err := Crop(t.Context(), CropOptions{Input: scan.Input{Paths: []string{folder}}}, out)
		if (err != nil) != (text == "other") || i == 1 && summary.KeptShards != 1 {
			t.Errorf("run %d: %+v, %v", i, summary, err)
		}
	}
}

func TestAStreamHasAnIssueOnEachSide(t *testing.T) {
	folder := t.TempDir()
	addPage(t, folder+"/a", "text")
	addPage(t, folder+"/b", "text")
	for share, want := range map[float64]int{0: 1, 1e-9: 2, 1 - 1e-9: 2, 1: 1} {
		rows, _ := cropped(t, CropOptions{Validation: share}, folder)
		splits := map[string]bool{}
		for _, row := range rows {
			splits[row.split] = true
		}
		if len(splits) != want {
			t.Errorf("share %g: %v", share, splits)
		}
	}
}

func TestAScanEditedBetweenTheSampledBlocksIsCroppedAgain(t *testing.T) {
	testenv.Need(t, vips.Available() == nil, "libvips")
	folder, out := t.TempDir(), datasets.Output{Folder: t.TempDir(), ShardSize: 1}
	const before = 5 // so that the edit is not among the units that every run makes again
	for i := range before {
		addPage(t, fmt.Sprint(folder, "/", i), "text")
	}
	addPage(t, folder+"/z", "text")
	testenv.Check(t, os.Remove(folder+"/z.png"))
	pixels := append([]byte("P5 1000 1400 255\n\x00"), bytes.Repeat([]byte{255}, 1000*1400-1)...)
	for _, kept := range []int{0, before} {
		write(t, folder+"/z.pgm", pixels)
		summary, err := Crop(t.Context(), CropOptions{Input: scan.Input{Paths: []string{folder}}}, out)
		if err != nil || summary.KeptShards != kept {
			t.Errorf("%+v, %v", summary, err)
		}
		pixels[150_500] = 0
	}
}

// mover takes a folder away when a stream gets its first bytes.
type mover struct{ folder string }

func (m mover) Write(p []byte) (int, error) {
	_ = os.Rename(m.folder, m.folder+" away") // gone already, after the first time
	return len(p), nil
}

func TestAFolderThatGoesAwayEndsTheRun(t *testing.T) {
	for _, gone := range []string{"/scans", "/layouts"} {
		root := t.TempDir()
		for i := range 12 {
			addPage(t, fmt.Sprint(root, "/scans/", i), "")
			addPage(t, fmt.Sprint(root, "/layouts/", i), "text")
		}
		options := CropOptions{Input: scan.Input{Paths: []string{root + "/scans"}, LayoutFolder: root + "/layouts"}}
		summary, err := Crop(t.Context(), options, datasets.Output{Stream: mover{root + gone}, Workers: 1})
		if !errors.Is(err, os.ErrNotExist) || summary.Rejects > 0 || summary.Tallies["pages with a detected layout"] > 0 {
			t.Errorf("without %s: %+v, %v", gone, summary, err)
		}
	}
}
