package embeddings

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"foxing/pipeline"
)

const (
	perplexity = 30
	// neighbours is how many of the nearest attract a point; the Gaussian leaves the others next to nothing.
	neighbours = 3 * perplexity
)

// link is the probability that a point is picked, and then picks this neighbour, halved.
type link struct {
	to       int32
	affinity float32
}

// affinities returns each vector's links to its nearest.
func affinities(ctx context.Context, vectors [][]float32) ([][]link, error) {
	n, offsets := len(vectors), centredUnits(vectors)
	squares := make([]float32, n)
	for i, offset := range offsets {
		squares[i] = dot(offset, offset)
	}
	worker := func() (func(context.Context, int64) ([]link, error), error) {
		closeness := make([]float32, n)
		return func(_ context.Context, i int64) ([]link, error) {
			for j, offset := range offsets {
				closeness[j] = dot(offsets[i], offset) - (squares[i]+squares[j])/2 // the cosine, less 1
			}
			closeness[i] = float32(math.Inf(-1))
			nearest := best(closeness, neighbours)
			links, distances := make([]link, len(nearest)), make([]float64, len(nearest))
			for k, j := range nearest {
				distances[k] = float64(closeness[nearest[0]] - closeness[j])
			}
			for k, share := range neighbourhood(distances, min(perplexity, float64(n-1)/3)) {
				links[k] = link{int32(nearest[k]), float32(share / float64(2*n))}
			}
			return links, nil
		}, nil
	}
	var all [][]link
	err := pipeline.Map(ctx, 0, pipeline.Numbers(0, int64(n)), worker, func(links []link) error {
		all = append(all, links)
		return nil
	})
	return all, err
}

// centredUnits scales vectors to a length of 1 and takes their mean away. Embeddings of like pages
// differ too little for f32 to tell their cosines apart otherwise.
func centredUnits(vectors [][]float32) [][]float32 {
	mean, scales := make([]float64, len(vectors[0])), make([]float64, len(vectors))
	for i, vector := range vectors {
		square := math.SmallestNonzeroFloat64
		for _, value := range vector {
			square += float64(value) * float64(value)
		}
		scales[i] = 1 / math.Sqrt(square)
		for axis, value := range vector {
			mean[axis] += float64(value) * scales[i] / float64(len(vectors))
		}
	}
	offsets := make([][]float32, len(vectors))
	for i, vector := range vectors {
		offsets[i] = make([]float32, len(vector))
		for axis, value := range vector {
			offsets[i][axis] = float32(float64(value)*scales[i] - mean[axis])
		}
	}
	return offsets
}

// neighbourhood weighs points by a Gaussian of how much further they are than the nearest, as wide
// as gives that many neighbours.
func neighbourhood(distances []float64, count float64) []float64 {
	shares := make([]float64, len(distances))
	low, high := -10.0, 40.0 // the logarithm of the precision
	for range 24 {
		precision := math.Exp((low + high) / 2)
		for j, distance := range distances {
			shares[j] = math.Exp(-precision * distance)
		}
		floats.Scale(1/floats.Sum(shares), shares)
		if stat.Entropy(shares) > math.Log(count) {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	return shares
}
