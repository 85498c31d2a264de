package sheet_test

import (
	"fmt"
	"image"
	"testing"

	"foxing/internal/sheet"
	"foxing/internal/testenv"
	"foxing/synth/fonts"
)

func ExampleDraw() {
	tile := sheet.Tile{Image: image.NewGray(image.Rect(0, 0, 100, 50)), Caption: "a caption that is too wide for its picture"}
	picture, err := sheet.Draw([]sheet.Tile{tile, tile, tile}, 2)
	fmt.Println(picture.Bounds().Size(), err)
	// Output: (224,156) <nil>
}

// A font that lacked these letters would draw the same box for all of them.
func TestCaptionsTellLettersBeyondASCIIApart(t *testing.T) {
	letters := "äüſéжλ"
	if set := testenv.Must(fonts.Open(nil)); set.Covers('人') && set.Covers('क') {
		letters += "人权कखกขאבعب"
	}
	seen := map[string]rune{}
	for _, letter := range letters {
		picture, err := sheet.Draw([]sheet.Tile{{Image: image.NewGray(image.Rect(0, 0, 32, 8)), Caption: string(letter)}}, 0)
		if err != nil {
			t.Fatal(err)
		}
		if other, same := seen[string(picture.Pix)]; same {
			t.Errorf("%c looks like %c", letter, other)
		}
		seen[string(picture.Pix)] = letter
	}
}
