package strip_test

import (
	"slices"
	"strings"
	"testing"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth/strip"
)

func inkOf(drawn strip.Strip) (sum int) {
	for _, level := range drawn.Image.Pix {
		sum += int(page.White - level)
	}
	return sum
}

func TestStackedMarksShow(t *testing.T) {
	testenv.Need(t, sans.Covers('ท'), "fonts-noto-core")
	style := builtIn
	style.Prefix, style.Em, style.Baseline = "", 13.3, 11
	printer, seen := strip.NewPrinter(style, sans), map[string]string{}
	for _, word := range strings.Fields("ที ที่ ที้ ที๊ ที๋ นำ น้ำ นัน นั้น นั่น ปู ปุ ปู่ कि किं र्कि कु कृ أَ أُ إِ إ Â Ấ Ầ U\u0364 U\u0366 U") {
		picture := string(testenv.Must(printer.Draw(word)).Image.Pix)
		if other, same := seen[picture]; same {
			t.Errorf("%s looks like %s", word, other)
		}
		seen[picture] = word
	}
}

func TestOverhangingLettersAreWholeAtBothEnds(t *testing.T) {
	style := builtIn
	style.Font, style.Prefix, style.EndPatch, style.Width = "STIX Two Text Italic", "", false, 256
	roomy := style
	roomy.Width, roomy.Margin = 512, 8
	for count := range 30 {
		drawn := testenv.Must(strip.Draw(style, "j"+strings.Repeat("i", count)+strings.Repeat(" f", 60)))
		if whole := testenv.Must(strip.Draw(roomy, drawn.Text)); inkOf(drawn) != inkOf(whole) {
			t.Errorf("%q has %d of its %d ink", drawn.Text, inkOf(drawn), inkOf(whole))
		}
	}
}

func TestAStripHasTheDirectionOfItsParagraph(t *testing.T) {
	style := builtIn
	style.Prefix = ""
	packer := strip.NewPacker(style, sans, openText(t, 0, strings.Repeat("בעיר London גר Paris ", 60)), nil)
	for index := range int64(12) {
		sample := testenv.Must(packer.Fill(0, index))
		marked := testenv.Must(strip.Draw(style, "\u200f"+sample.Text))
		if !slices.Equal(sample.Image.Pix, marked.Image.Pix) || marked.Text != sample.Text {
			t.Errorf("%+q does not run from the right as %+q", sample.Text, marked.Text)
		}
	}
}
