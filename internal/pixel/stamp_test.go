package pixel

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestStampMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(StampWidth, 50).Draw(t, "width"), rapid.IntRange(1, 20).Draw(t, "height")
		got := rapid.SliceOfN(rapid.Byte(), width*height, width*height).Draw(t, "image")
		marks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Mark {
			rows := rapid.IntRange(1, height).Draw(t, "rows")
			return Mark{
				Cover:  rapid.SliceOfN(rapid.Byte(), rows*StampWidth, rows*StampWidth).Draw(t, "cover"),
				Offset: rapid.IntRange(0, (height-rows+1)*width-StampWidth).Draw(t, "offset"),
			}
		}), 0, 20).Draw(t, "marks")
		want := slices.Clone(got)
		stampEveryGo(want, width, marks, 1)
		if Stamp(got, width, marks); !bytes.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestStampRefusesAMarkOutsideTheImage(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Stamp(make([]uint8, 2*StampWidth), StampWidth, []Mark{{Cover: make([]uint8, 2*StampWidth), Offset: 1}})
}
