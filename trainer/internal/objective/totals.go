package objective

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
)

// The results of every objective for pretraining.
const (
	PretrainingLoss = iota
	PretrainingTotals
	// PretrainingPatches, from a [Masked] that has a patch loss, are the masked patches in the order of their numbers.
	PretrainingPatches
)

// The columns of the totals, which are sums over one sample.
const (
	patchError = iota
	flatError  // of filling each patch with its own mean
	patchCount
	textLoss
	tokenCount
	letterLoss
	cellCount // that hold a letter
	namedCount
	letterCount
	totalColumns
)

// pretrainingResults returns the loss and the totals, of which those left nil are 0. As in the
// papers, each loss is a mean over all the batch's patches or tokens, not over its samples.
func pretrainingResults(sums [totalColumns]*model.Node) []*model.Node {
	present := cmp.Or(sums[tokenCount], sums[patchCount], sums[cellCount])
	zero := graph.ZerosLike(graph.ConvertDType(present, dtypes.Float32))
	for i, sum := range sums {
		sums[i] = zero
		if sum != nil {
			sums[i] = graph.ConvertDType(sum, dtypes.Float32)
		}
	}
	share := func(sum, count int) *model.Node {
		return graph.Div(sums[sum], graph.MaxScalar(graph.ReduceAllMean(sums[count]), 1e-6))
	}
	loss := graph.Add(graph.Add(share(textLoss, tokenCount), share(patchError, patchCount)), share(letterLoss, cellCount))
	return []*model.Node{PretrainingLoss: loss, PretrainingTotals: graph.Stack(sums[:], 1)}
}

// Totals adds up samples' totals. The zero value is empty.
type Totals struct {
	sums    [totalColumns]float64
	rows    float64
	tokens  map[int32]float64  // how often each is a target
	letters map[string]float64 // how often each is on a page
}

// Add counts one sample's results.
func (t *Totals) Add(sample feed.Sample, results [][]float32) {
	if t.tokens == nil {
		t.tokens, t.letters = map[int32]float64{}, map[string]float64{}
	}
	if sample.Lettering != nil {
		for _, letter := range sample.Lettering.Letters {
			t.letters[letter.Text]++
		}
	}
	for _, token := range sample.Tokens {
		t.tokens[token]++
	}
	for i, value := range results[PretrainingTotals] {
		t.sums[i] += float64(value)
	}
	t.rows++
}

// Scores returns the mean losses.
func (t *Totals) Scores() metric.Scores {
	scores := metric.Scores{"rows": t.rows, "loss": 0}
	if patches := t.sums[patchCount]; patches > 0 {
		scores["loss"], scores["patch_mean_loss"] = t.sums[patchError]/patches, t.sums[flatError]/patches
	}
	if t.sums[patchCount] > 0 && t.sums[tokenCount]+t.sums[cellCount] > 0 {
		scores["patch_loss"] = scores["loss"]
	}
	if cells := t.sums[cellCount]; cells > 0 {
		letter := t.sums[letterLoss] / cells
		scores["loss"], scores["letter_loss"] = scores["loss"]+letter, letter
		scores["letter_accuracy"] = t.sums[namedCount] / t.sums[letterCount]
		counts := slices.Collect(maps.Values(t.letters))
		scores[metric.Constant+"letter_accuracy"] = slices.Max(counts) / floats.Sum(counts)
	}
	if tokens := t.sums[tokenCount]; tokens > 0 {
		text := t.sums[textLoss] / tokens
		scores["loss"], scores["text_loss"], scores["perplexity"] = scores["loss"]+text, text, math.Exp(text)
		guess := metric.Entropy(slices.Collect(maps.Values(t.tokens)))
		scores[metric.Constant+"text_loss"], scores[metric.Constant+"perplexity"] = guess, math.Exp(guess)
	}
	return scores
}
