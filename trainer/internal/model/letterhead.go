package model

import (
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/reading"
	"foxing/page"
)

// A patch is cut into cells so small that two letters seldom have their middles in one.
const (
	CellWidth, CellHeight = 4, 8
	CellColumns           = page.PatchSide / CellWidth
	Cells                 = CellColumns * page.PatchSide / CellHeight
)

// letterHead names the letter in each cell of a patch. All cells share the last layer.
type letterHead struct{ cells, classes linear }

func newLetterHead(l *Layout, c Config) *letterHead {
	l.begin(letterLayers)
	features := c.Width / 2
	return &letterHead{
		cells:   newLinear(l, "letter_head.cells", c.Width, Cells*features),
		classes: newLetterClasses(l, "letter_head.classes", features, c.Alphabet),
	}
}

// newLetterClasses declares a layer with an output for each class of an alphabet that may grow.
func newLetterClasses(l *Layout, name string, width int, alphabet string) linear {
	classes := reading.NewAlphabet(alphabet).Size()
	m := linear{
		weight: l.add(name+".weight", Undecayed, normal(tokenDeviation), classes, width),
		bias:   l.add(name+".bias", Undecayed, constant(0), classes),
	}
	m.weight.refit, m.bias.refit = lengthened(classes*width, 0), lengthened(classes, unseenBias)
	return m
}

// unseenBias keeps the letters that an alphabet has gained from being read before they are learnt.
const unseenBias = -4

// lengthened refits the classes of an alphabet that has since had letters added.
func lengthened(size int, filling float32) func([]float32, []int) []float32 {
	return func(values []float32, _ []int) []float32 {
		if len(values) > size {
			return nil
		}
		for len(values) < size {
			values = append(values, filling)
		}
		return values
	}
}

// NameLetters returns logits [batch, visible × cell, class].
func (m *MAE) NameLetters(p *Pass, e Encoded) *Node {
	x := m.letterHead.cells.apply(p, rows(after(1)(unrows(e.states, e.batch))))
	x = graph.Reshape(gelu.apply(p, x), Cells*size(x, 0), -1)
	return unrows(m.letterHead.classes.apply(p, x), e.batch)
}
