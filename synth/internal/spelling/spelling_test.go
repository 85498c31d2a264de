package spelling_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"foxing/internal/testenv"
	"foxing/synth/fonts"
	"foxing/synth/internal/spelling"
)

func installed(t *testing.T, language, file string) spelling.Rules {
	t.Helper()
	path := fonts.Beside("hyphenation/hyph-" + file + ".pat.txt")
	testenv.Need(t, path != "", "the hyphenation patterns of `make fonts`")
	return spelling.Rules{Language: language, Patterns: testenv.Must(spelling.ParsePatterns(string(testenv.Must(os.ReadFile(path)))))}
}

// parted returns a word with a hyphen wherever it may have one.
func parted(rules spelling.Rules, word string) (all string) {
	letters := []rune(word)
	for at, letter := range letters {
		if at > 0 && rules.LastParting(letters, at) == at {
			all += "-"
		}
		all += string(letter)
	}
	return all
}

func checkParting(t *testing.T, rules spelling.Rules, words string) {
	t.Helper()
	for want := range strings.FieldsSeq(words) {
		if got := parted(rules, strings.ReplaceAll(want, "-", "")); got != want {
			t.Errorf("got %s, not %s", got, want)
		}
	}
}

func TestTheExampleOfTheTeXbook(t *testing.T) {
	const file = "% Appendix H\r\\patterns{hy3ph he2n hena4 hen5at 1na n2at 1tio 2io o2n}\n\\hyphenation{ta-ble\nnation}"
	checkParting(t, spelling.Rules{Patterns: testenv.Must(spelling.ParsePatterns(file))}, "hy-phen-ation (Hy-phen-ation), ta-ble nation ра-бо-тать")
}

func TestWhatIsNoPatternFileIsRefused(t *testing.T) {
	for _, text := range []string{"", "Plain words only.", "# Notes 1", "UTF-8\nLEFTHYPHENMIN 2\n1ba", "\\input hyph-nl.tex", "1b\xe4"} {
		if _, err := spelling.ParsePatterns(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("\\patterns{hy3ph .a2b. 1}\\hyphenation{-ta--ble-}", "ta\u0364ble-ſs")
	f.Add("1s 2s. .aus1 -", "Ausssee")
	f.Fuzz(func(t *testing.T, file, word string) {
		patterns, _ := spelling.ParsePatterns(file)
		rules, letters := spelling.Rules{Language: spelling.German, Patterns: patterns}, []rune(word)
		if at := rules.LastParting(letters, len(letters)); at < 0 || at > 0 && at >= len(letters) {
			t.Fatalf("%q is parted at %d", word, at)
		}
		if round := strings.NewReplacer("ſ", "s").Replace; round(rules.WithLongS(string(letters))) != round(string(letters)) {
			t.Fatalf("%q becomes %q", word, rules.WithLongS(word))
		}
	})
}

func TestEachLanguageHasItsOwnRules(t *testing.T) {
	german, english, french := installed(t, "de", "de-1901"), installed(t, "en", "en-us"), installed(t, "fr", "fr")
	checkParting(t, german, "er-ſchrak Nacht-hemd Fen-ſter hin-un-ter Ba\u0364u-me")
	checkParting(t, english, "hy-phen-ation news-pa-per ta-ble")
	checkParting(t, french, "ré-pu-blique")
	for rules, words := range map[spelling.Rules]string{
		german:  "ausgebrochen, deshalb Waſſer Haustür Häuschen ausſagen dasſelbe Knoſpe Rathausſaal müſſen Donnerstag Staats-Schuld Geſchichte iſt Arbeitsamt",
		english: "poſſeſs ſatisfy huſband his",
		french:  "ſatisfait deshonneur auſſi",
	} {
		for want := range strings.FieldsSeq(words) {
			if got := rules.WithLongS(strings.ReplaceAll(want, "ſ", "s")); got != want {
				t.Errorf("got %s, not %s", got, want)
			}
		}
	}
}

func TestLanguagesAreToldApart(t *testing.T) {
	for file, want := range map[string]string{"eng": "en", "deu_1996": "de", "fra": "fr", "spa": "", "rus": ""} {
		paths := testenv.Must(filepath.Glob(filepath.Join(testenv.Data(t, "text/udhr"), "udhr_"+file[:3]+"*")))
		right, wrong := 0, 0
		for line := range strings.Lines(string(testenv.Must(os.ReadFile(paths[0])))) {
			if got := spelling.Guess(line); len(line) > 200 && got == want {
				right++
			} else if got != want && got != "" {
				wrong++
			}
		}
		if right < 10 || wrong > 0 {
			t.Errorf("%s: %d long paragraphs are right, and %d are taken for another language", file, right, wrong)
		}
	}
}

// transcribed returns the words of a PAGE file, with those parted at a line's end joined by a soft hyphen.
func transcribed(path string) []string {
	var file struct {
		Lines []string `xml:"Page>TextRegion>TextLine>TextEquiv>Unicode"`
	}
	if err := xml.Unmarshal(testenv.Must(os.ReadFile(path)), &file); err != nil {
		panic(err)
	}
	var text string
	for _, line := range file.Lines {
		if stem := strings.TrimRight(line, "-⸗¬"); stem != line && !strings.HasSuffix(stem, " ") {
			text += stem + "\u00ad"
		} else {
			text += line + " "
		}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\u00ad' && r != spelling.SmallE })
}

// The figures of docs/fraktur.md are those that -v prints.
func TestGermanAgreesWithTranscribedPages(t *testing.T) {
	rules := installed(t, "de", "de-1901")
	var words, withS, wrongS, breaks, wrongBreaks int
	for _, set := range []string{"austrian", "ocr-d", "nzz"} {
		for _, path := range testenv.Must(filepath.Glob(testenv.Data(t, "pages/"+set) + "/*.xml")) {
			all := transcribed(path)
			hasLongS := strings.Contains(strings.Join(all, ""), "ſ") // Bebel is in roman, and the NZZ is transcribed without it
			for _, word := range all {
				head, tail, broken := strings.Cut(word, "\u00ad")
				printed := head + tail
				if at := len([]rune(head)); broken && tail != "" && unicode.IsLower([]rune(tail)[0]) {
					if breaks++; rules.LastParting([]rune(printed), at) != at {
						wrongBreaks++
						t.Logf("%s-%s is parted %s", head, tail, parted(rules, printed))
					}
				}
				if typed := strings.ReplaceAll(printed, "ſ", "s"); hasLongS {
					if words++; strings.Contains(typed, "s") {
						withS++
					}
					if got := rules.WithLongS(typed); got != printed {
						wrongS++
						t.Logf("%s is spelt %s", printed, got)
					}
				}
			}
		}
		t.Logf("up to %s: long s wrong in %d of %d words, of which %d have an s; hyphens wrong in %d of %d", set, wrongS, words, withS, wrongBreaks, breaks)
	}
	if words < 600 || breaks < 200 || 50*wrongS > words || 50*wrongBreaks > breaks {
		t.Error("under 98% of the words agree in their s, or in their hyphens")
	}
}
