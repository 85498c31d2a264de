package objective

import (
	"fmt"
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/model"
)

// The results of [Reading], for each image.
const (
	ReadingLoss = iota
	// ReadingOutput is the probability of each class, the score, the probability that each of the
	// first patches holds the answer, or the embedding.
	ReadingOutput
)

// xlaRows is the step in which a batch's height grows under XLA, which compiles for each height.
const xlaRows = 8

// Reading is everything that is asked of whole, unmasked images.
type Reading struct {
	config  model.Config
	head    model.Head
	network *model.Reader
	step    int // a batch's patches are a multiple of this, or all
}

// NewReading returns the objective for a head.
func NewReading(config model.Config, head model.Head, d *device.Device) *Reading {
	o := &Reading{config: config, head: head, network: model.NewReader(config, head), step: config.Grid().Columns}
	if !d.CompilesQuickly() {
		o.step *= xlaRows
	}
	return o
}

// Layout returns the network's tensors.
func (o *Reading) Layout() *model.Layout { return &o.network.Layout }

// Length returns how many of a sample's patches the network attends to.
func (o *Reading) Length(sample feed.Sample) int {
	patches := o.config.Grid().Patches()
	if sample.TextPatches <= 0 || o.head.Kind == model.Embeddings {
		return patches
	}
	return min(int(sample.TextPatches), patches)
}

// Check reports a sample that lacks a label to learn from.
func (o *Reading) Check(sample feed.Sample) error {
	if o.head.Kind == model.Answers {
		return nil
	}
	if sample.Label == nil {
		return fmt.Errorf("%s has no label", sample)
	}
	label := *sample.Label
	if o.head.Kind == model.Classes && (label < 0 || label >= float64(len(o.head.Classes)) || label != math.Trunc(label)) {
		return fmt.Errorf("%s has label %g, but there are %d classes", sample, label, len(o.head.Classes))
	}
	return nil
}

// Pack returns the patches, the lengths and the labels. It leaves out the rows of patches below
// the longest text, which attention would ignore: most of a GLUE image.
func (o *Reading) Pack(samples []feed.Sample) []device.Host {
	batch, count := len(samples), 0
	lengths := make([]int32, batch)
	for i, sample := range samples {
		lengths[i], count = int32(o.Length(sample)), max(count, o.Length(sample))
	}
	count = min((count+o.step-1)/o.step*o.step, o.config.Grid().Patches())
	labelsEach := 1
	if o.head.Kind == model.Answers {
		labelsEach = count
	}
	pixels, labels := make([]uint8, batch*count*model.PatchValues), make([]float32, batch*labelsEach)
	for i, sample := range samples {
		for patch := range count {
			copyPatch(pixels[(i*count+patch)*model.PatchValues:], sample.Image, patch)
		}
		if o.head.Kind == model.Answers {
			for _, patch := range sample.AnswerPatches {
				if patch >= 0 && int(patch) < count {
					labels[i*count+int(patch)] = 1
				}
			}
		} else if sample.Label != nil {
			labels[i] = float32(*sample.Label)
		}
	}
	return []device.Host{
		device.NewHost(pixels, batch, count, model.PatchValues),
		device.NewHost(lengths, batch), device.NewHost(labels, batch, labelsEach),
	}
}

// Compute returns the results listed at [ReadingLoss].
func (o *Reading) Compute(p *model.Pass, batch []*model.Node) []*model.Node {
	patches, lengths, labels := batch[0], batch[1], batch[2]
	if o.head.Kind == model.Embeddings {
		return []*model.Node{graph.ZerosLike(labels), o.network.Apply(p, patches, nil)}
	}
	out := o.network.Apply(p, patches, lengths)
	switch o.head.Kind {
	case model.Score:
		return []*model.Node{graph.Square(graph.Sub(out, labels)), out}
	case model.Classes:
		return []*model.Node{crossEntropy(out, graph.Squeeze(labels, 1)), graph.Softmax(out, -1)}
	}
	loss := model.MeanOverPatches(graph.InsertAxes(crossEntropy(out, labels), -1), lengths)
	return []*model.Node{loss, graph.SliceAxis(graph.Softmax(out, -1), 2, graph.AxisElem(1))}
}

// crossEntropy scores logits [..., class] against the numbers of the right classes [...].
func crossEntropy(logits, labels *model.Node) *model.Node {
	right := graph.OneHot(graph.ConvertDType(labels, dtypes.Int32), logits.Shape().Dim(-1), dtypes.Float32)
	return graph.Neg(graph.ReduceSum(graph.Mul(graph.LogSoftmax(logits, -1), right), -1))
}
