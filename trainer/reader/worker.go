package reader

import (
	"cmp"
	"context"
	"iter"
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/lines"
	"foxing/internal/reading"
	"foxing/layout"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
)

// Lengths in frames.
const (
	// passFrames go through the network at once: so few that all stays in the CPU's cache.
	passFrames = 512
	// passStep keeps the lengths of passes to a few, each of which is compiled once.
	passStep = 64
	// margin is the part at either end of a pass that lacks too many neighbours to be used.
	margin = 12
	// groupFrames are scored before their lines are spelt, which bounds the memory of scores.
	groupFrames = 8 * (passFrames - 2*margin)
)

// A worker reads one page at a time.
type worker struct {
	*Model
	program        *device.Program
	finder         lines.Finder
	cutter, second reading.Cutter
	decoder        reading.Decoder
	patches        []uint8
}

func newWorker(m *Model) *worker {
	program := m.device.Program("letters", func(in []*model.Node) []*model.Node {
		pass := model.NewPass(m.network.Layout(), in[0], m.device.DType, nil)
		return []*model.Node{graph.LogSoftmax(m.network.Scores(pass, in[1]), 1)}
	})
	return &worker{Model: m, program: program, decoder: reading.Decoder{Alphabet: m.alphabet, Language: m.language}}
}

// scoredLine is a line of a layout on its way through the network. One without ink has an empty strip.
type scoredLine struct {
	*layout.Line
	outline  page.Line
	reversed bool
	strip    reading.Strip
	scores   reading.Scores
}

// read calls use with each line, in reading order, and the letters in it.
func (w *worker) read(ctx context.Context, grey page.Image, l *layout.Layout, use func(scoredLine, []reading.Letter)) error {
	w.finder.Fill(grey, l)
	w.decoder.NewPage()
	for group := range w.groups(grey, l) {
		if err := w.score(ctx, group); err != nil {
			return err
		}
		if err := w.lookAgain(ctx, grey, group); err != nil {
			return err
		}
		for _, line := range group {
			use(line, w.decoder.Letters(line.scores))
		}
	}
	return nil
}

// groups cuts the lines of a page, and hands them on a few at a time.
func (w *worker) groups(grey page.Image, l *layout.Layout) iter.Seq[[]scoredLine] {
	return func(yield func([]scoredLine) bool) {
		var group []scoredLine
		frames := 0
		for _, region := range l.TextRegions() {
			w.cutter.NewRegion()
			w.cutter.Reversed = region.Reversed
			for i := range region.Lines {
				line := scoredLine{Line: &region.Lines[i], outline: outline(region.Lines[i], cmp.Or(region.Skew, l.Skew), grey), reversed: region.Reversed}
				line.strip, _ = w.cutter.Cut(grey, line.outline, reading.Slip{})
				group, frames = append(group, line), frames+reading.Gap+line.strip.Frames()
				if frames < groupFrames {
					continue
				}
				if !yield(group) {
					return
				}
				group, frames = group[:0], 0
			}
		}
		yield(group)
	}
}

// lookAgain cuts the lines that read badly in other ways, and keeps what reads best.
func (w *worker) lookAgain(ctx context.Context, grey page.Image, group []scoredLine) error {
	const goodEnough = 0.8
	var looks []scoredLine
	var of []*scoredLine
	for i, line := range group {
		if line.strip.Width == 0 || reading.Confidence(line.scores.Likeliest()) >= goodEnough {
			continue
		}
		for _, slip := range reading.SecondLooks {
			w.second.NewRegion()
			w.second.Reversed = line.reversed
			line.strip, _ = w.second.Cut(grey, line.outline, slip)
			looks, of = append(looks, line), append(of, &group[i])
		}
	}
	if err := w.score(ctx, looks); err != nil {
		return err
	}
	for i, look := range looks {
		if reading.Confidence(look.scores.Likeliest()) > reading.Confidence(of[i].scores.Likeliest()) {
			*of[i] = look
		}
	}
	return nil
}

// outline returns a line within the page, with a baseline that runs from its left to its right.
func outline(line layout.Line, skew float32, im page.Image) (inside page.Line) {
	for _, p := range line.Polygon {
		inside.Polygon = append(inside.Polygon, page.Point{X: min(max(p.X, 0), float32(im.Width)), Y: min(max(p.Y, 0), float32(im.Height))})
	}
	sin, cos := math.Sincos(-float64(skew) * math.Pi / 180)
	along := page.Point{X: float32(cos), Y: float32(sin)}
	if n := len(line.Baseline); n > 1 {
		// Only its ends count: one drawn by hand wavers more than the type does.
		chord := page.Point{X: line.Baseline[n-1].X - line.Baseline[0].X, Y: line.Baseline[n-1].Y - line.Baseline[0].Y}
		backwards := chord.X*along.X+chord.Y*along.Y < 0
		if !backwards && chord != (page.Point{}) {
			along = chord
		}
	}
	inside.Baseline = []page.Point{{}, along}
	return inside
}

// score lays the lines' strips end to end, and gives each its scores.
func (w *worker) score(ctx context.Context, group []scoredLine) error {
	starts, frames, classes := make([]int, len(group)), 0, w.alphabet.Size()
	for i, line := range group {
		starts[i] = frames + reading.Gap
		frames = starts[i] + line.strip.Frames()
	}
	scores := make([]float32, 0, (frames+passStep)*classes)
	for first := 0; first < frames; first = len(scores) / classes {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		length := min((frames-first+2*margin+passStep-1)/passStep*passStep, passFrames)
		row := reading.NewRow(length)
		for i, line := range group {
			row.Lay(line.strip.Image, line.strip.Width, starts[i]-first+margin)
		}
		values, err := w.pass(row, length)
		if err != nil {
			return err
		}
		scores = append(scores, values[margin*classes:(length-margin)*classes]...)
	}
	for i, line := range group {
		group[i].scores = reading.Scores{Values: scores[starts[i]*classes:][:line.strip.Frames()*classes], Classes: classes}
	}
	return nil
}

func (w *worker) pass(row reading.Row, frames int) ([]float32, error) {
	w.patches = append(w.patches[:0], make([]uint8, frames*reading.FrameValues)...)
	row.Patches(w.patches)
	input, err := w.device.Copy(device.NewHost(w.patches, 1, frames, reading.FrameValues))
	if err != nil {
		return nil, err
	}
	defer device.Free(input)
	outputs, err := w.program.Run(w.weights, input)
	if err != nil {
		return nil, err
	}
	defer device.Free(outputs...)
	return device.Read[float32](outputs[0])
}
