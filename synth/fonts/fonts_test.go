package fonts_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifregular"

	"foxing/internal/testenv"
	"foxing/synth/fonts"
)

func open(t *testing.T, specs ...string) *fonts.Set {
	t.Helper()
	set, err := fonts.Open(specs)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFolderGivesEachFaceOnceWithItsHash(t *testing.T) {
	dir := t.TempDir()
	regular := write(t, dir, "a.TTF", liberationserifregular.TTF)
	write(t, dir, "b.ttf", liberationserifbold.TTF)
	write(t, dir, "._a.ttf", []byte("left by macOS"))
	write(t, dir, "OFL.txt", []byte("a licence"))
	set := open(t, dir, regular)
	if faces := set.Faces(); len(faces) != 2 || faces[0].Bold != faces[1] {
		t.Fatalf("faces %v", faces)
	}
	files, err := set.Files([]rune("abc"))
	want := fonts.File{Name: "Liberation Serif Regular", Path: regular, SHA256: fmt.Sprintf("%x", sha256.Sum256(liberationserifregular.TTF))}
	if err != nil || len(files) != 2 || files[0] != want {
		t.Errorf("files %v, error %v", files, err)
	}
}

func TestInstalledFontsAreListedOnlyWhereNeeded(t *testing.T) {
	set := open(t, "Liberation Sans Bold")
	testenv.Need(t, set.Covers('क'), "fonts-noto-core")
	for chars, want := range map[string]int{"abcЖ": 1, "aकख।": 2, "कก": 3} {
		files, err := set.Files([]rune(chars))
		if err != nil || len(files) != want {
			t.Errorf("%s: files %v, error %v; want %d", chars, files, err, want)
		}
	}
	if faces := open(t, "Noto Serif Devanagari").Faces(); faces[0].Name != "Noto Serif Devanagari Regular" {
		t.Errorf("the family begins with %s", faces[0].Name)
	}
}

func TestABadFontGivesOneClearMessage(t *testing.T) {
	dir := t.TempDir()
	whole := liberationserifregular.TTF
	for spec, want := range map[string]string{
		write(t, dir, "empty.ttf", nil):                       "not a usable font",
		write(t, dir, "page.otf", []byte("<html>404</html>")): "not a usable font",
		write(t, dir, "half.ttf", whole[:len(whole)/2]):       "cut short",
		write(t, dir, "nearly.ttf", whole[:len(whole)-100]):   "cut short",
		filepath.Join(dir, "absent.ttf"):                      "no such file",
		t.TempDir():                                           "holds no font",
		"Liberation Sherif":                                   "built in are DejaVu Sans",
	} {
		_, err := fonts.Open([]string{spec})
		if message := fmt.Sprint(err); !strings.Contains(message, spec) || !strings.Contains(message, want) || strings.Contains(message, "\n") {
			t.Errorf("%s: %v; want %q", spec, err, want)
		}
	}
}
