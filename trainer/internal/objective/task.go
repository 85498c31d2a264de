package objective

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/tokenizer"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
)

// The results of [Task], for each image.
const (
	TaskLoss = iota
	// TaskOutput is the probability of each class, the score, the probability that each of the
	// first patches holds the answer, or the embedding.
	TaskOutput
)

// Labelled is an objective with those results, for a dataset's labels.
type Labelled interface {
	Objective
	// Answer reads a sample's output, where the labels are answers.
	Answer(sample feed.Sample, output []float32) metric.Answer
}

// maxReadTokens is where the text-only model cuts a row's text, as BERT does.
const maxReadTokens = 511

// Task is everything that is asked of whole, unmasked images.
type Task struct {
	config    model.Config
	head      model.Head
	network   *model.TaskModel
	tokenizer *tokenizer.Tokenizer
	shapes    Shapes
}

// NewTask returns the objective for a head. Only words and a text-only model need the tokenizer.
func NewTask(config model.Config, head model.Head, t *tokenizer.Tokenizer, shapes Shapes) *Task {
	return &Task{config: config, head: head, network: model.NewTaskModel(config, head), tokenizer: t, shapes: shapes}
}

// Layout returns the network's tensors.
func (o *Task) Layout() *model.Layout { return &o.network.Layout }

// wholePages reports whether every patch counts, blank or not, as in PHD's embeddings.
func (o *Task) wholePages() bool { return o.head.Kind == model.Embeddings && !o.config.Strips() }

// Length returns how many of a sample's patches the network attends to.
func (o *Task) Length(sample feed.Sample) int {
	if o.wholePages() {
		return o.config.Patches(sample.Image)
	}
	return textPatches(o.config, sample)
}

// Check implements [Objective]. A sample may lack its label.
func (o *Task) Check(sample feed.Sample) error {
	if o.config.TextOnly && sample.Sentence1 == "" && sample.Sentence2 == nil {
		return errors.New("it has no sentence for a model that reads text only")
	}
	return cmp.Or(checkLabel(o.head, sample), o.config.CheckImage(sample.Image.Width, sample.Image.Height))
}

func checkLabel(head model.Head, sample feed.Sample) error {
	if head.Kind == model.Classes && sample.Label != nil {
		if label := *sample.Label; label < 0 || label >= float64(len(head.Classes)) || label != math.Trunc(label) {
			return fmt.Errorf("its label is %g, but there are %d classes", label, len(head.Classes))
		}
	}
	return nil
}

// Answer implements [Labelled].
func (o *Task) Answer(sample feed.Sample, output []float32) metric.Answer {
	return metric.NewAnswer(sample.AnswerPatches, output[:o.Length(sample)])
}

// taskBatch is the inputs of [Task].
type taskBatch[T any] struct {
	Inputs  T // uint8 [batch, patch, value], or for text only int32 [batch, 1 + token]
	Lengths T // int32 [batch]: what is not padding
	Labels  T // f32 [batch], or for answers [batch, patch]
}

// Pack implements [Objective]. It leaves out the patches past the longest
// text, which attention would ignore: most of a GLUE image.
func (o *Task) Pack(samples []feed.Sample) []device.Host {
	if o.config.TextOnly {
		texts := make([][]int32, len(samples))
		for i, sample := range samples {
			texts[i] = o.tokenizer.AppendPlain(nil, sample.Sentence1)
			if sample.Sentence2 != nil {
				texts[i] = o.tokenizer.AppendPlain(append(texts[i], o.config.Specials.End), *sample.Sentence2)
			}
			texts[i] = append(texts[i][:min(len(texts[i]), maxReadTokens-1)], o.config.Specials.End)
		}
		tokens, lengths := packTexts(o.config, texts, o.shapes)
		return device.Pack(taskBatch[device.Host]{Inputs: tokens, Lengths: lengths, Labels: o.packLabels(samples, 0)})
	}
	lengths, longest, step := make([]int32, len(samples)), 0, o.config.Grid().Columns
	for i, sample := range samples {
		lengths[i], longest = int32(o.Length(sample)), max(longest, o.Length(sample))
	}
	if o.config.Strips() {
		step = 2 * lengthStep
	}
	count := o.shapes.fit(longest, step, o.config.Grid().Patches())
	return device.Pack(taskBatch[device.Host]{
		Inputs: packPatches(o.config, samples, count, inOrder), Lengths: device.NewHost(lengths, len(samples)), Labels: o.packLabels(samples, count),
	})
}

func packLabels(samples []feed.Sample) device.Host {
	labels := make([]float32, len(samples))
	for i, sample := range samples {
		if sample.Label != nil {
			labels[i] = float32(*sample.Label)
		}
	}
	return device.NewHost(labels, len(samples))
}

func (o *Task) packLabels(samples []feed.Sample, patches int) device.Host {
	if o.head.Kind != model.Answers {
		return packLabels(samples)
	}
	labels := make([]float32, len(samples)*patches)
	for i, sample := range samples {
		for _, patch := range sample.AnswerPatches {
			if patch >= 0 && int(patch) < patches {
				labels[i*patches+int(patch)] = 1
			}
		}
	}
	return device.NewHost(labels, len(samples), patches)
}

// Compute returns the results listed at [TaskLoss].
func (o *Task) Compute(p *model.Pass, nodes []*model.Node) []*model.Node {
	batch := device.Unpack[taskBatch[*model.Node]](nodes)
	inputs, lengths, labels := batch.Inputs, batch.Lengths, batch.Labels
	if o.head.Words != nil {
		return o.decodeLabel(p, inputs, lengths, labels)
	}
	if o.wholePages() {
		lengths = nil
	}
	out, classes := o.network.Forward(p, inputs, lengths), graph.ConvertDType(labels, dtypes.Int32)
	switch o.head.Kind {
	case model.Embeddings:
		return []*model.Node{labels, out}
	case model.Score, model.Classes:
		return judge(o.head, out, labels)
	}
	loss := graph.Div(sumWithin(model.CrossEntropy(out, classes), lengths), model.CastF32(lengths))
	return []*model.Node{loss, graph.SliceAxis(graph.Softmax(out, -1), 2, graph.AxisElem(1))}
}

// judge returns the results for logits [batch, class] or scores [batch, 1].
func judge(head model.Head, out, labels *model.Node) []*model.Node {
	if head.Kind == model.Score {
		return []*model.Node{graph.Square(graph.Sub(graph.Squeeze(out, 1), labels)), out}
	}
	return []*model.Node{model.CrossEntropy(out, graph.ConvertDType(labels, dtypes.Int32)), graph.Softmax(out, -1)}
}
