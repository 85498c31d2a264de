package pixel

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
)

func TestStampMatchesItsDefinition(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		width, height := rapid.IntRange(StampWidth, 50).Draw(t, "width"), rapid.IntRange(1, 50).Draw(t, "height")
		image := rapid.SliceOfN(rapid.Byte(), width*height, width*height).Draw(t, "image")
		marks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Mark {
			rows := rapid.IntRange(1, height).Draw(t, "rows")
			return Mark{
				Cover:  rapid.SliceOfN(rapid.Byte(), rows*StampWidth, rows*StampWidth).Draw(t, "cover"),
				Offset: rapid.IntRange(0, (height-rows+1)*width-StampWidth).Draw(t, "offset"),
			}
		}), 0, 20).Draw(t, "marks")
		want := slices.Clone(image)
		for _, mark := range marks {
			for i, ink := range mark.Cover {
				at := mark.Offset + i/StampWidth*width + i%StampWidth
				want[at] -= min(want[at], ink)
			}
		}
		got := agree(t, func() []uint8 {
			stamped := slices.Clone(image)
			Stamp(stamped, width, marks)
			return stamped
		})
		if !bytes.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTransposeMakesColumnsRows(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 100).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height")
		columns := drawLevels(t, width*height)
		rows := agree(t, func() []uint8 {
			rows := make([]uint8, len(columns))
			Transpose(rows, columns, height, width)
			return rows
		})
		for i, level := range rows {
			if want := columns[i%width*height+i/width]; level != want {
				t.Fatalf("pixel %d is %d, want %d", i, level, want)
			}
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
