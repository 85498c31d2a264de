package objective

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"foxing/internal/option"
	"foxing/trainer/internal/model"
)

// STS-B's scores, from 0 to 5, are written in steps of a fifth, as T5 does.
const scoreStep, scoreWords = 0.2, 26

// classWords are the label texts of PTP's Table 10, by the names of GLUE's classes.
var classWords = map[string]string{
	"entailment": "yes", "neutral": "maybe", "contradiction": "no", "not_entailment": "no",
	"duplicate": "yes", "not_duplicate": "no", "equivalent": "yes", "not_equivalent": "no",
	"acceptable": "yes", "unacceptable": "no", "positive": "good", "negative": "bad",
}

// Words returns what a decoder of text is taught to write for each of a head's classes or scores.
// A user's own classes are written as they are named.
func Words(head model.Head) ([]string, error) {
	var words []string
	switch {
	case head.Kind == model.Classes:
		for _, class := range head.Classes {
			word := cmp.Or(classWords[class], class)
			if slices.Contains(words, word) {
				return head.Classes, nil
			}
			words = append(words, word)
		}
	case head.Task == "stsb":
		for i := range scoreWords {
			words = append(words, fmt.Sprintf("%.1f", scoreStep*float64(i)))
		}
	default:
		return nil, option.Errorf("{Sequence|--s2s} writes the name of a class or a score of STS-B, and is not for %s", head)
	}
	return words, nil
}

// decodeLabel trains on the right word. To predict, it weighs all the words, so that the result is always
// a label; the paper lets the model write freely.
func (o *Task) decodeLabel(p *model.Pass, inputs, lengths, labels *model.Node) []*model.Node {
	g, batch, choices := labels.Graph(), labels.Shape().Dim(0), len(o.head.Words)
	texts, counts, longest := make([][]int32, choices), make([]int32, choices), 0
	for i, word := range o.head.Words {
		texts[i] = append(o.tokenizer.AppendPlain([]int32{o.config.Specials.Begin}, word), o.config.Specials.End)
		counts[i], longest = int32(len(texts[i])-1), max(longest, len(texts[i]))
	}
	for i := range texts {
		texts[i] = append(texts[i], make([]int32, longest-len(texts[i]))...)
	}
	if o.head.Kind == model.Score {
		labels = graph.ClipScalar(graph.Round(graph.DivScalar(labels, scoreStep)), 0, scoreWords-1)
	}
	right := graph.ConvertDType(labels, dtypes.Int32)
	cost := func(words *model.Node) *model.Node { // int32 [text]
		words = graph.InsertAxes(words, -1)
		written := o.network.DecodeText(p, inputs, lengths, graph.Gather(graph.Const(g, texts), words))
		return sumWithin(written, graph.Gather(graph.Const(g, counts), words))
	}
	if p.Training() {
		return []*model.Node{cost(right)}
	}
	every := graph.Iota(g, shapes.Make(dtypes.Int32, batch, choices), 1)
	costs := graph.Reshape(cost(graph.Reshape(every, -1)), batch, choices)
	loss := graph.ReduceSum(graph.Mul(costs, graph.OneHot(right, choices, dtypes.Float32)), 1)
	if o.head.Kind == model.Score {
		return []*model.Node{loss, graph.MulScalar(model.CastF32(graph.ArgMin(costs, 1)), scoreStep)}
	}
	return []*model.Node{loss, graph.Softmax(graph.Neg(costs), 1)}
}
