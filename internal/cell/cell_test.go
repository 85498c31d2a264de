package cell_test

import (
	"testing"

	"foxing/internal/cell"
	"foxing/scan/archive"
)

func TestNoFileCellIsAFormulaOrAFullPath(t *testing.T) {
	for path, want := range map[string]string{
		"adverts/1.png": "adverts/1.png", "../é.png": "../é.png", "/home/me/adverts/=1.png": "./=1.png",
		"=1+1.png": "./=1+1.png", "+1.png": "./+1.png", "-1.png": "./-1.png", "@A1.png": "./@A1.png", " =1.png": "./ =1.png",
		"\t=1.png": "\"./\t=1.png\"", "a;=1.png": `"a;=1.png"`, `a,"b".png`: `"a,""b"".png"`,
	} {
		if got := cell.File(archive.Scan{Path: path, Name: "=1.png"}); got != want {
			t.Errorf("%q is written %q, want %q", path, got, want)
		}
	}
}

func TestNoTextCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"£5": "£5", "": "", "=1+1": "'=1+1", " @A1": "' @A1", "-5, or 6": `"'-5, or 6"`, "a;=1": `"a;=1"`,
	} {
		if got := cell.Text(text); got != want {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}
