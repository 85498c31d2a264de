package objective

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/reading"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// packCells returns, for the cells of each sample's visible patches, the class of the letter whose
// middle lies there, and how many letters the patches hold. Of two in one cell, the first is asked
// for, and both count. Ranks say where each patch is in the order.
func (o *Masked) packCells(samples []feed.Sample, ranks []int32, visible int) (classes, counts device.Host) {
	cells, letters := make([]int32, len(samples)*visible*model.Cells), make([]int32, len(samples))
	grid := o.config.Grid()
	for i, sample := range samples {
		if sample.Lettering == nil {
			continue
		}
		for _, letter := range sample.Lettering.Letters {
			parts := o.alphabet.FromLeft(letter.Text)
			for k, class := range parts {
				x, y := int(letter.X0)+int(letter.X1-letter.X0)*(2*k+1)/(2*len(parts)), int(letter.Y0+letter.Y1)/2
				if uint(x) >= uint(o.config.ImageSide) || uint(y) >= uint(o.config.ImageSide) {
					continue
				}
				rank := int(ranks[i*grid.Patches()+y/page.PatchSide*grid.Columns+x/page.PatchSide])
				if rank >= visible {
					continue
				}
				letters[i]++
				cell := y%page.PatchSide/model.CellHeight*model.CellColumns + x%page.PatchSide/model.CellWidth
				if at := (i*visible+rank)*model.Cells + cell; cells[at] == reading.Blank {
					cells[at] = class
				}
			}
		}
	}
	return device.NewHost(cells, len(samples), visible*model.Cells), device.NewHost(letters, len(samples))
}

// sumLetters adds up each sample's loss over the cells that hold a letter, and outside training
// the letters that are named rightly. One that the alphabet lacks cannot be.
func sumLetters(p *model.Pass, scores, classes *model.Node, sums *[totalColumns]*model.Node) {
	above := func(class reading.Class) *model.Node {
		return model.CastF32(graph.GreaterThan(classes, graph.Const(classes.Graph(), class)))
	}
	asked := above(reading.Blank)
	sums[letterLoss], sums[cellCount] = graph.ReduceSum(graph.Mul(model.CrossEntropy(scores, classes), asked), 1), graph.ReduceSum(asked, 1)
	if !p.Training() {
		named := model.CastF32(graph.Equal(graph.ArgMax(scores, 2, dtypes.Int32), classes))
		sums[namedCount] = graph.ReduceSum(graph.Mul(named, above(reading.Unknown)), 1)
	}
}
