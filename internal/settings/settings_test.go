package settings_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"foxing/internal/settings"
)

type press struct {
	Name   string              `yaml:"name"`
	Copies int                 `yaml:"copies"`
	Ink    float64             `yaml:"ink" within:"0,1"`
	Sizes  settings.Range[int] `yaml:"sizes" within:"4,72"`
	Sheets []sheet             `yaml:"sheets"`
}

type sheet struct {
	Size   [2]int `yaml:"size"`
	Folded bool   `yaml:"folded"`
}

func (s sheet) Validate() error {
	if s.Folded && s.Size[0] < 2 {
		return errors.New("too small to fold")
	}
	return nil
}

func Example() {
	var p press
	fmt.Println(settings.Decode("press.yaml", []byte("name: Albion\ncopeis: 3\n"), &p))
	// Output: press.yaml line 2: unknown key "copeis"; did you mean "copies"?
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const source = "name: 1828\nsizes: 12\nsheets:\n  - &a {size: [2, 3], folded: true}\n  - *a\n"
	want := press{"1828", 7, 0, settings.Range[int]{Low: 12, High: 12}, []sheet{{[2]int{2, 3}, true}, {[2]int{2, 3}, true}}}
	for _, variant := range []string{source, "\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), "---\n" + source + "---\n"} {
		got := press{Copies: 7}
		if err := settings.Decode("f", []byte(variant), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", variant, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 25; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%[2]d, *a%[2]d]\n", i, i-1)
	}
	for source, want := range map[string]string{
		"# nothing":                   "f: the file holds no settings",
		"- 1":                         "f line 1: expected keys with values, found a list",
		"name: a\n\tink: 1":           "f line 2: found a tab character",
		"sheets:\n- Folded: true":     `f line 2: unknown key "Folded"; did you mean "folded"?`,
		"name:\u00a0a\nink: 1":        "line 1 has a tab or a no-break space",
		"watermark: 1":                "the choices are copies, ink, name, sheets, sizes",
		"ink: 0\n\nink: 1":            "f line 3: ink is already set on line 1",
		"ink:":                        "f line 1: ink: the value is missing",
		"ink: 0,5":                    `ink: expected a number such as 0.5, found "0,5"`,
		"ink: .nan":                   "ink: expected a number",
		"ink: '1'":                    `found "1" in quotes`,
		"ink: 30":                     "ink: 30 is out of range; it must be from 0 to 1",
		"copies: 1.5":                 `copies: expected a whole number, found "1.5"`,
		"sizes: [9, 80]":              "sizes: 80 is out of range; it must be from 4 to 72",
		"sizes: [9, 8]":               "write [8, 9]",
		"sizes: [~, 8]":               "expected a whole number",
		"sizes: [1, 2, 3]":            "found a list of 3",
		"sheets: [{size: [1]}]":       "size: expected 2 values, found 1",
		"sheets: [{folded: 2}]":       "folded: expected true or false",
		"sheets:\n- {}\n- folded: on": "f line 3: sheets: too small to fold",
		"ink: 0\n---\nink: 1":         "f line 2: a second document",
		"sheets: &a [*a]":             "nested more than 32 deep",
		bomb:                          "more than 100000 values",
		strings.Repeat("#", 2<<20):    "larger than 1 MiB",
	} {
		if err := settings.Decode("f", []byte(source), new(press)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", source, err, want)
		}
	}
}
