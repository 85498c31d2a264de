package ocr

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

const notice = "To be sold at the Wharf, 25 hogsheads of sugar & a quantity of <good> old rum, lately landed from Jamaica."

func typeset(t *testing.T, text string) *page.Page {
	t.Helper()
	set, err := fonts.Open([]string{"Liberation Serif"})
	if err != nil {
		t.Fatal(err)
	}
	p := new(page.Page)
	p.Reset(page.Side, 80)
	if _, err := synth.NewCompositor(set).Set(p, synth.Paragraph{Text: text, Face: set.Faces()[0], Size: 16, Left: 8, Right: 8, Top: 8}); err != nil {
		t.Fatal(err)
	}
	return p
}

// eachAdapter tests the program, its version 4 where `make test` could install that, and gosseract under its build tag.
func eachAdapter(t *testing.T, test func(*testing.T, adapter)) {
	testenv.Program(t, "tesseract")
	t.Run("program", func(t *testing.T) { test(t, adapter{describeProgram, startProgram}) })
	t.Run("version 4", func(t *testing.T) {
		folder := testenv.Must(filepath.Abs("../.tools/tesseract4/bin"))
		if _, err := os.Stat(folder); err != nil {
			t.Skip("Tesseract 4 comes from conda-forge; `make test` installs it where there is micromamba")
		}
		t.Setenv("PATH", folder)
		test(t, adapter{describeProgram, startProgram})
	})
	if reflect.ValueOf(builtIn.start).Pointer() != reflect.ValueOf(startProgram).Pointer() {
		t.Run("gosseract", func(t *testing.T) { test(t, builtIn) })
	}
}

func open(t *testing.T, a adapter, options Options) *Reader {
	t.Helper()
	reader, err := a.open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := reader.Close(); err != nil {
			t.Error(err)
		}
	})
	return reader
}

func TestReadsWordsWhereTheyWereSet(t *testing.T) {
	p := typeset(t, notice)
	eachAdapter(t, func(t *testing.T, a adapter) {
		reader := open(t, a, Options{Block: true})
		words, err := reader.Read(t.Context(), p.Image)
		if err != nil || Text(words) != p.Text() {
			t.Fatalf("read %q, %v", Text(words), err)
		}
		for i, word := range words {
			got, want := word.Box, p.Words[i].Box
			if d := (page.Box{X0: got.X0 - want.X0, Y0: got.Y0 - want.Y0, X1: got.X1 - want.X1, Y1: got.Y1 - want.Y1}); max(d.X0, d.Y0, d.X1, d.Y1) > 2 || min(d.X0, d.Y0, d.X1, d.Y1) < -2 {
				t.Errorf("%q is at %v, and was set at %v", word.Text, got, want)
			}
		}
		// Neither other images nor one that is refused change what is read next.
		if blank, err := reader.Read(t.Context(), page.NewImage(40, 1, 3)); err != nil || len(blank) > 0 {
			t.Errorf("a blank image gave %v, %v", blank, err)
		}
		if _, err := reader.Read(t.Context(), page.NewImage(1, 40000, 1)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("a tall image gave %v", err)
		}
		if again, err := reader.Read(t.Context(), p.Image); err != nil || !reflect.DeepEqual(again, words) {
			t.Errorf("read %q the second time, %v", Text(again), err)
		}
	})
}

func TestTheTimeLimitIsAnError(t *testing.T) {
	p := typeset(t, notice)
	eachAdapter(t, func(t *testing.T, a adapter) {
		reader := open(t, a, Options{Timeout: time.Microsecond})
		for range 2 {
			if words, err := reader.Read(t.Context(), p.Image); !errors.Is(err, context.DeadlineExceeded) || words != nil {
				t.Errorf("got %v, %v", words, err)
			}
		}
	})
}

func TestAMissingLanguageNamesItsPackage(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		if _, err := a.open(t.Context(), Options{Languages: []string{"eng+no_such"}}); err == nil ||
			!strings.Contains(err.Error(), "apt install tesseract-ocr-no-such") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAMissingProgramNamesItsPackage(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, _, err := describeProgram(t.Context()); err == nil || !strings.Contains(err.Error(), "apt install tesseract-ocr") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramThatDiesIsAnError(t *testing.T) {
	testenv.Program(t, "tesseract")
	reader := open(t, adapter{describeProgram, startProgram}, Options{})
	running, ok := reader.engine.(*program)
	if !ok {
		t.Skip("this Tesseract is started for each image")
	}
	running.kill()
	if _, err := reader.Read(t.Context(), typeset(t, notice).Image); err == nil || !strings.Contains(err.Error(), "tesseract stopped") {
		t.Errorf("got %v", err)
	}
}
