package objective

import (
	"maps"
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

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
	totalColumns
)

// pretrainingResults returns the loss and the totals, of which those left nil are 0. As in the
// papers, each loss is a mean over all the batch's patches or tokens, not over its samples.
func pretrainingResults(sums [totalColumns]*model.Node) []*model.Node {
	present := sums[tokenCount]
	if present == nil {
		present = sums[patchCount]
	}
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
	loss := graph.Add(share(textLoss, tokenCount), share(patchError, patchCount))
	return []*model.Node{PretrainingLoss: loss, PretrainingTotals: graph.Stack(sums[:], 1)}
}

// Totals adds up samples' totals. The zero value is empty.
type Totals struct {
	sums   [totalColumns]float64
	rows   float64
	tokens map[int32]float64 // how often each is a target
}

// Add counts one sample's results.
func (t *Totals) Add(sample feed.Sample, results [][]float32) {
	if t.tokens == nil {
		t.tokens = map[int32]float64{}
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
	if tokens := t.sums[tokenCount]; tokens > 0 {
		if t.sums[patchCount] > 0 {
			scores["patch_loss"] = scores["loss"]
		}
		text := t.sums[textLoss] / tokens
		scores["loss"], scores["text_loss"], scores["perplexity"] = scores["loss"]+text, text, math.Exp(text)
		guess := metric.Entropy(slices.Collect(maps.Values(t.tokens)))
		scores[metric.Constant+"text_loss"], scores[metric.Constant+"perplexity"] = guess, math.Exp(guess)
	}
	return scores
}
