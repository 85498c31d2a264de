package squad_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/internal/buildtest"
	"foxing/datasets/squad"
	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/internal/window"
	"foxing/page"
)

// cutting returns a white scan of 736 by 2000 pixels, and hOCR that puts a word on each 40 rows.
func cutting(t *testing.T, text string) (image, hocr string) {
	t.Helper()
	testenv.Need(t, vips.Available() == nil, "libvips")
	var encoded bytes.Buffer
	testenv.Check(t, png.Encode(&encoded, page.NewImage(736, 2000, 1).Std()))
	hocr = "<html><body><div class='ocr_page' title='bbox 0 0 736 2000'>"
	for i, word := range strings.Fields(text) {
		box := fmt.Sprintf("title='bbox 100 %d 500 %d'", 40*i, 40*i+30)
		hocr += "<span class='ocr_line' " + box + "><span class='ocrx_word' " + box + ">" + word + "</span></span>"
	}
	return encoded.String(), hocr + "</div></body></html>"
}

func TestScansWithLayoutFiles(t *testing.T) {
	text := filler(40) + "bound for Kingston"
	image, hocr := cutting(t, strings.Replace(text, "Kingston", "Kingfton", 1))
	files, table := []string{"bare.png", image, "broken.png", "junk"}, "scan,transcription,port,ship\n"
	for i := range 20 {
		files = append(files, fmt.Sprintf("1760/ad%d.png", i), image, fmt.Sprintf("1760/ad%d.hocr", i), hocr)
		table += fmt.Sprintf("ad%d,%s %d,Kingston,\n", i, text, i/2) // each was printed twice
	}
	table += "ad0.png,Whereas a meeting of the vestry was adjourned,vestry,\nbare,a b,a,\nbroken,a b,a,\nabsent,a b,a,\n"
	splits, warnings := build(t, squad.Options{Scans: buildtest.Files(t, files...), Align: squad.Files, Test: 0.3}, "ads.csv", table)

	composer, err := window.NewComposer(page.Side, page.Side)
	testenv.Check(t, err)
	asked, err := composer.OverScan(page.NewImage(736, 2000, 1), "What is the port?")
	testenv.Check(t, err)
	sides, found := map[string]string{}, map[string]bool{}
	for split, rows := range splits {
		for _, r := range rows {
			scan, _, _ := strings.Cut(r.ID, "/")
			if side, seen := sides[r.ContextID]; seen && side != split {
				t.Errorf("%s is in both splits", scan)
			}
			sides[r.ContextID] = split
			if !r.HasAnswer {
				continue
			}
			w := asked[r.Window]
			found[scan] = w.OnScan(r.AnswerBoxes[0]) == page.Box{X0: 100, Y0: 1680, X1: 500, Y1: 1710}
			if !found[scan] || !bytes.Equal(r.pixels(t).Pix, w.Pix) || int(r.TextPatches) != w.TextPatches {
				t.Errorf("%s: the answer is at %v, or the image is not what inference would make", r.ID, w.OnScan(r.AnswerBoxes[0]))
			}
		}
	}
	if len(found) != 20 || len(sides) != 10 || len(splits["test"]) == 0 || len(splits["test"]) > len(splits["train"]) {
		t.Errorf("%d answers on %d scans; %d rows for training and %d for testing", len(found), len(sides), len(splits["train"]), len(splits["test"]))
	}
	for _, want := range []string{"is it the right scan", "bare.png has no PAGE", "broken.png", `no scan called "absent"`} {
		if strings.Count(warnings, want) != 2 {
			t.Errorf("%q is not given for both questions in\n%s", want, warnings)
		}
	}
}

func TestAScanThatCannotBeReadEndsTheRun(t *testing.T) {
	image, hocr := cutting(t, "one two three")
	folder := buildtest.Files(t, "ads.csv", "scan,transcription,first\na,one two three,one\n", "scans/a.png", image, "scans/a.hocr", hocr)
	options := squad.Options{Data: []string{folder}, Scans: filepath.Join(folder, "scans")}
	// The note on what was left out of the folder comes after the survey, and before the first scan is opened.
	away := writerFunc(func() { _ = os.Rename(options.Scans, options.Scans+"-away") })
	if summary, err := squad.Build(t.Context(), options, datasets.Output{Folder: t.TempDir(), Warnings: away}); !errors.Is(err, fs.ErrNotExist) || summary.Rejects > 0 {
		t.Errorf("got %v and %d rejects", err, summary.Rejects)
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestAContextIsCutOutOfItsPage(t *testing.T) {
	const advert = "Wanted immediately, a journeyman cooper"
	image, hocr := cutting(t, filler(20)+advert+" "+filler(20))
	splits, warnings := build(t, squad.Options{Scans: buildtest.Files(t, "pa\u0300ge.png", image, "pa\u0300ge.hocr", hocr)},
		"a.json", `{"data": [{"paragraphs": [{"context": "`+advert+`", "qas": [{"question": "Who?", "answers": [{"text": "Wanted", "answer_start": 0}]}]}], "title": "pàge"}]}`)
	if r := splits["train"]; len(r) != 1 || r[0].AnswerBoxes[0].X1 < 350 || r[0].AnswerBoxes[0].Y0 > r[0].StripHeight+16 {
		t.Errorf("got %d rows; %s", len(r), warnings)
	}
}
