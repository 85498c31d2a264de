package search

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"foxing/internal/chance"
)

// The settings of van der Maaten and Hinton's paper, as scikit-learn has them.
const (
	perplexity        = 30
	iterations        = 750
	earlyIterations   = 250
	earlyExaggeration = 12
)

// TSNE places vectors in the plane so that neighbours by cosine stay neighbours. It is the exact
// method, whose time grows with the square of their number.
func TSNE(ctx context.Context, vectors [][]float32, seed uint64) ([][2]float64, error) {
	n, affinity := len(vectors), affinities(vectors)
	points, velocity, gains := make([][2]float64, n), make([][2]float64, n), make([][2]float64, n)
	r := chance.Stream(seed, 0, "map")
	for i := range points {
		points[i], gains[i] = [2]float64{1e-4 * r.NormFloat64(), 1e-4 * r.NormFloat64()}, [2]float64{1, 1}
	}
	rate := max(float64(n)/earlyExaggeration, 200)
	for iteration := 0; iteration < iterations && n > 1 && ctx.Err() == nil; iteration++ {
		exaggeration, momentum := 1.0, 0.8
		if iteration < earlyIterations {
			exaggeration, momentum = earlyExaggeration, 0.5
		}
		pull, push, total := forces(points, affinity)
		for i := range points {
			for axis := range 2 {
				gradient := exaggeration*pull[i][axis] - push[i][axis]/total
				if gradient*velocity[i][axis] < 0 {
					gains[i][axis] += 0.2
				} else {
					gains[i][axis] = max(0.8*gains[i][axis], 0.01)
				}
				velocity[i][axis] = momentum*velocity[i][axis] - rate*gains[i][axis]*gradient
				points[i][axis] += velocity[i][axis]
			}
		}
	}
	return points, context.Cause(ctx)
}

// forces returns the attraction on each point, its repulsion, and the sum that normalises that.
func forces(points [][2]float64, affinity [][]float32) (pull, push [][2]float64, total float64) {
	pull, push = make([][2]float64, len(points)), make([][2]float64, len(points))
	for i, p := range points {
		for j, q := range points[:i] {
			dx, dy := p[0]-q[0], p[1]-q[1]
			near := 1 / (1 + dx*dx + dy*dy)
			a, r := float64(affinity[i][j])*near, near*near
			pull[i][0], pull[i][1], pull[j][0], pull[j][1] = pull[i][0]+a*dx, pull[i][1]+a*dy, pull[j][0]-a*dx, pull[j][1]-a*dy
			push[i][0], push[i][1], push[j][0], push[j][1] = push[i][0]+r*dx, push[i][1]+r*dy, push[j][0]-r*dx, push[j][1]-r*dy
			total += 2 * near
		}
	}
	return pull, push, total
}

// affinities returns, for j < i, the probability that i and j are picked as neighbours.
func affinities(vectors [][]float32) [][]float32 {
	n := len(vectors)
	units, joint := make([][]float64, n), make([][]float32, n)
	for i, vector := range vectors {
		square := math.SmallestNonzeroFloat64
		for _, value := range vector {
			square += float64(value) * float64(value)
		}
		for _, value := range vector {
			units[i] = append(units[i], float64(value)/math.Sqrt(square))
		}
		joint[i] = make([]float32, i)
	}
	distances := make([]float64, n)
	for i := range units {
		for j := range units {
			distances[j] = 1 - floats.Dot(units[i], units[j])
		}
		distances[i] = math.Inf(1)
		for j, share := range neighbourhood(distances, min(perplexity, float64(n-1)/3)) {
			if j != i {
				joint[max(i, j)][min(i, j)] += float32(share / float64(2*n))
			}
		}
	}
	return joint
}

// neighbourhood weighs points by a Gaussian of their distance, as wide as gives that many neighbours.
func neighbourhood(distances []float64, neighbours float64) []float64 {
	shares, nearest := make([]float64, len(distances)), floats.Min(distances)
	low, high := -10.0, 40.0 // the logarithm of the precision; embeddings of like pages differ very little
	for range 24 {
		precision := math.Exp((low + high) / 2)
		for j, distance := range distances {
			shares[j] = math.Exp(-precision * (distance - nearest))
		}
		floats.Scale(1/floats.Sum(shares), shares)
		if stat.Entropy(shares) > math.Log(neighbours) {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	return shares
}
