package recipe_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"foxing/degrade"
	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
)

func TestThePresetsSpellOutTheDefaults(t *testing.T) {
	for _, name := range []string{"clean", "phd"} {
		r := testenv.Must(recipe.Load(name))
		r.Typesetting.Fonts = append([]string(nil), r.Typesetting.Fonts...)
		if !reflect.DeepEqual(r.Typesetting, synth.DefaultStyle()) {
			t.Errorf("%s: typesetting is %+v", name, r.Typesetting)
		}
		for _, step := range r.Degrade {
			step.Probability = 1
			if !reflect.DeepEqual(step, testenv.Must(degrade.NewStep(step.Name))) {
				t.Errorf("%s: %s differs from its defaults", name, step.Name)
			}
		}
	}
}

func TestAnEditedCopy(t *testing.T) {
	phd, path := testenv.Must(recipe.Load("phd")), filepath.Join(t.TempDir(), "mine.yaml")
	lineOf := func(text string) int { return 1 + strings.Count(phd.Source[:strings.Index(phd.Source, text)], "\n") }
	for _, c := range []struct{ from, to, want string }{
		{"darkness:", "darknes:", `unknown key "darknes"; did you mean "darkness"?`},
		{"effect: holes", "effect: hole", `unknown effect "hole"; did you mean "holes"?`},
		{"effect: blur", "efect: blur", `unknown key "efect"; did you mean "effect"?`},
		{"justify:", "justified:", `unknown key "justified"; did you mean "justify"?`},
		{"probability: 0.06", "probability: 6", "probability: 6 is out of range; it must be from 0 to 1"},
		{"width: 368", "width: 0", "typesetting: width and height must be from"},
	} {
		if err := os.WriteFile(path, []byte(strings.Replace(phd.Source, c.from, c.to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		want := fmt.Sprintf("%s line %d: %s", path, lineOf(c.from), c.want)
		if _, err := recipe.Load(path); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBorrowedStepsAreReplacedOrAddedTo(t *testing.T) {
	newsprint := testenv.Must(recipe.Load("newsprint"))
	const changes = `degrade:
  - {effect: holes}
  - {effect: paper_tone, probability: 0.7}
`
	own := testenv.Must(recipe.Parse("own", changes)).Degrade
	want := append(newsprint.Degrade, own[0])
	want[slices.IndexFunc(want, func(s degrade.Step) bool { return s.Name == "paper_tone" })] = own[1]
	if got := testenv.Must(recipe.Parse("mine", "degrade_as: newsprint\n"+changes)).Degrade; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if _, err := recipe.Parse("mine", "degrade_as: newprint"); err == nil || !strings.Contains(err.Error(), `did you mean "newsprint"?`) {
		t.Errorf("got %v", err)
	}
}

func TestACopySavedAsUTF16(t *testing.T) {
	phd, path := testenv.Must(recipe.Load("phd")), filepath.Join(t.TempDir(), "mine.yaml")
	saved := testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(phd.Source)))
	if err := os.WriteFile(path, saved, 0o600); err != nil {
		t.Fatal(err)
	}
	phd.Name, phd.Typesetting.Folder = path, filepath.Dir(path)
	if got := testenv.Must(recipe.Load(path)); !reflect.DeepEqual(got, phd) {
		t.Errorf("got %+v", got)
	}
}

func TestAMissingRecipe(t *testing.T) {
	for name, want := range map[string]string{"pdh": `did you mean "phd"?`, "absent.yaml": "open absent.yaml", ".": "is a directory"} {
		if _, err := recipe.Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", name, err, want)
		}
	}
}

// The hash holds with and without assembly and on every architecture. When it changes on purpose,
// stored datasets can no longer be made again from their seeds.
func TestDegradedFilesAreTheSameEverywhere(t *testing.T) {
	for name, want := range map[string]string{"phd": "9002d41de441d520", "newsprint": "14de977aafeb8943"} {
		if got := hashOf(testenv.Must(recipe.Load(name))); got != want {
			t.Errorf("the hash of %s is %s", name, got)
		}
	}
}

func hashOf(r *recipe.Recipe) string {
	var encoder png.Encoder
	degrader, hash := degrade.New(r.Degrade, 3), sha256.New()
	degrader.Verso = func(width, height int, _ float64, _ uint64) page.Image {
		back := page.NewImage(width, height, 1)
		clear(back.Row(height / 2))
		return back
	}
	for i := range int64(300) {
		p := page.Page{Image: page.NewImage(page.Side, page.Side, 1)}
		for at := 0; at < len(p.Pix); at += 11 {
			if at%page.Side > 10 && at/page.Side%20 > 4 {
				p.Pix[at] = uint8(at >> 2)
			}
		}
		degrader.Apply(&p, 0, i)
		hash.Write(fmt.Append(encoder.Encode(nil, p.Image), p.Effects))
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
