package objective

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/tokenizer"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/tokens"
)

// Text is [Task] for a text model, which gets what the images are read to say. For answers, its
// [TaskOutput] is the logits of starting and of ending at each token.
type Text struct {
	head    model.Head
	network *model.TextModel
	framer  tokens.Framer
	shares  bool // texts share rows
	read    func(*feed.Sample) error
}

// NewText returns the objective for a head. Read gives a sample its wording.
func NewText(c model.Config, head model.Head, t *tokenizer.Tokenizer, shapes Shapes, read func(*feed.Sample) error) *Text {
	return &Text{head, model.NewTextModel(c, head), tokens.Framer{Tokenizer: t, Limit: c.MaxTokens()}, shapes == Exact, read}
}

// Layout returns the network's tensors.
func (o *Text) Layout() *model.Layout { return &o.network.Layout }

// Check implements [Objective].
func (o *Text) Check(sample feed.Sample) error { return checkLabel(o.head, sample) }

// textLabels is f32 [text], or for answers [text, 2]: the places of the first and the last token.
type textLabels[T any] struct{ Labels T }

// Pack implements [Objective].
func (o *Text) Pack(samples []feed.Sample) []device.Host {
	sequences, places := make([]tokens.Sequence, len(samples)), make([]float32, 0, 2*len(samples))
	for i, sample := range samples {
		switch w := sample.Wording; {
		case o.head.Kind == model.Answers:
			window := o.window(w)
			first, last := window.Places(marked(sample))
			sequences[i], places = window.Sequence, append(places, float32(first), float32(last))
		case w.Paired:
			sequences[i] = o.framer.Pair(tokens.Fold(w.First), tokens.Fold(w.Second.Text))
		default:
			sequences[i] = o.framer.Single(tokens.Fold(w.First))
		}
	}
	labels := packLabels(samples)
	if o.head.Kind == model.Answers {
		labels = device.NewHost(places, len(samples), 2)
	}
	return append(device.Pack(textLabels[device.Host]{labels}), device.Pack(o.framer.Pack(sequences, o.shares))...)
}

// window returns as much of an image's context as the model can read.
func (o *Text) window(w *feed.Wording) tokens.Window {
	return o.framer.Context(w.Second.Text).Windows(w.First)[0]
}

// marked returns the bytes of the words that were read in the boxes of a sample's answer.
func marked(sample feed.Sample) (start, end int) {
	for _, word := range sample.Wording.Second.Words {
		for _, box := range sample.AnswerBoxes {
			both := box.Intersect(word.Box)
			if 2*(both.X1-both.X0) > min(box.X1-box.X0, word.Box.X1-word.Box.X0) && 2*(both.Y1-both.Y0) > word.Box.Y1-word.Box.Y0 {
				if end == 0 {
					start = word.Start
				}
				end = word.End
			}
		}
	}
	return start, end
}

// Compute returns the results listed at [TaskLoss].
func (o *Text) Compute(p *model.Pass, nodes []*model.Node) []*model.Node {
	labels, texts := nodes[0], device.Unpack[model.Texts[*model.Node]](nodes[1:])
	out := o.network.Forward(p, texts)
	if o.head.Kind != model.Answers {
		return judge(o.head, out, labels)
	}
	own := graph.InsertAxes(model.Attended(texts.Lengths, out.Shape().Dim(1)), 1)
	scores := graph.Add(graph.Transpose(out, 1, 2), graph.MulScalar(graph.OneMinus(own), model.HiddenScore))
	return []*model.Node{graph.ReduceMean(model.CrossEntropy(scores, graph.ConvertDType(labels, dtypes.Int32)), 1), out}
}

// Answer implements [Labelled]: the patches are those that the boxes of the answer's words touch.
func (o *Text) Answer(sample feed.Sample, output []float32) metric.Answer {
	found, context := o.window(sample.Wording).Answer(output), sample.Wording.Second
	answer := metric.Answer{Gold: sample.AnswerPatches, Predicted: []int32{}, Confidence: found.Confidence, Text: new("")}
	if !found.Found {
		return answer
	}
	*answer.Text = context.Text[found.Start:found.End]
	grid, words := page.GridOf(int(context.Width), int(context.Height)), context.Within(found.Start, found.End)
	for patch := range grid.Patches() {
		for _, word := range words {
			if !grid.Box(patch).Intersect(word.Box).Empty() {
				answer.Predicted = append(answer.Predicted, int32(patch))
				break
			}
		}
	}
	return answer
}
