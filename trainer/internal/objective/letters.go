package objective

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/internal/reading"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// Letters teaches a reader to name the letters along a page's lines.
type Letters struct {
	network  *model.LetterNetwork
	alphabet *reading.Alphabet
	frames   int
	seed     uint64
	roughens bool
}

// NewLetters returns the objective of a reader.
func NewLetters(c model.Config, seed uint64) *Letters {
	return &Letters{model.NewLetterNetwork(c), reading.NewAlphabet(c.Alphabet), c.Frames, seed, false}
}

// Roughened has the rows that are trained on cut unevenly, and some mirrored.
func (o *Letters) Roughened() *Letters {
	o.roughens = true
	return o
}

// Layout implements [Objective].
func (o *Letters) Layout() *model.Layout { return o.network.Layout() }

// Check implements [Objective].
func (o *Letters) Check(sample feed.Sample) error {
	labels := sample.Lettering
	if labels == nil {
		return errors.New("it has no letters")
	}
	for _, letter := range labels.Letters {
		if uint(letter.Word) >= uint(len(labels.Words)) || uint(labels.Words[letter.Word].Line) >= uint(len(labels.Lines)) {
			return errors.New("it has a letter that is in none of its words or lines")
		}
	}
	return nil
}

// lesson returns what the network is shown of a sample. Validation rows are cut as scans are.
func (o *Letters) lesson(sample feed.Sample) reading.Lesson {
	var random *rand.Rand
	if o.roughens && sample.Draw >= 0 {
		random = chance.Stream(o.seed, sample.Draw, "lesson")
	}
	return new(reading.Cutter).NewLesson(pixel.Grey(sample.Image), *sample.Lettering, o.alphabet, o.frames, random)
}

// Describe returns a sample's row of ink and its targets, for JSON.
func (o *Letters) Describe(sample feed.Sample) any {
	lesson, targets := o.lesson(sample), reading.Targets{Classes: make([]int32, o.frames), Windows: make([]int32, o.frames)}
	targets.Set(lesson.Marks)
	return map[string]any{"ink": lesson.Row.Pix, "classes": targets.Classes, "windows": targets.Windows}
}

type lettersBatch[T any] struct {
	Patches          T // uint8 [sample, frame, value]
	Classes, Windows T // int32 [sample, frame], as in [reading.Targets]
}

// Pack implements [Objective].
func (o *Letters) Pack(samples []feed.Sample) []device.Host {
	count := len(samples)
	patches, classes, windows := make([]uint8, count*o.frames*reading.FrameValues), make([]int32, count*o.frames), make([]int32, count*o.frames)
	for i, sample := range samples {
		lesson, from, to := o.lesson(sample), i*o.frames, (i+1)*o.frames
		lesson.Row.Patches(patches[from*reading.FrameValues : to*reading.FrameValues])
		reading.Targets{Classes: classes[from:to], Windows: windows[from:to]}.Set(lesson.Marks)
	}
	return device.Pack(lettersBatch[device.Host]{
		Patches: device.NewHost(patches, count, o.frames, reading.FrameValues),
		Classes: device.NewHost(classes, count, o.frames), Windows: device.NewHost(windows, count, o.frames),
	})
}

// Compute returns the loss for each letter, and outside training the likeliest class of each frame.
func (o *Letters) Compute(p *model.Pass, inputs []*model.Node) []*model.Node {
	batch := device.Unpack[lettersBatch[*model.Node]](inputs)
	scores := o.network.Scores(p, batch.Patches)
	const framesToALetter = 3
	loss := graph.MulScalar(model.LetterLoss(scores, batch.Classes, batch.Windows), framesToALetter/float64(o.frames))
	if p.Training() {
		return []*model.Node{loss}
	}
	return []*model.Node{loss, graph.ConvertDType(graph.ArgMax(scores, 1), dtypes.Float32)}
}

// Spelt returns what a sample says, and what its results say.
func (o *Letters) Spelt(sample feed.Sample, results [][]float32) (truth, found []reading.Class) {
	for _, mark := range o.lesson(sample).Marks {
		truth = append(truth, mark.Class)
	}
	for _, class := range results[1] {
		found = append(found, reading.Class(class))
	}
	return truth, slices.DeleteFunc(slices.Compact(found), func(c reading.Class) bool { return c == reading.Blank })
}
