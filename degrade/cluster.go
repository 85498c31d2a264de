package degrade

import (
	"math"
	"math/rand/v2"
	"sync"

	"foxing/internal/chance"
	"foxing/internal/pixel"
)

// cluster is the shape behind stains, holes and spots: points scattered normally about a few
// centres, rounded and clamped to a square of cells.
type cluster struct {
	box     int     // cells along a side
	centres int     // among which the points are split evenly
	reach   int     // how far a centre may lie from the middle, along each axis
	spread  float64 // standard deviation of a point about its centre
	points  int
}

// fewPoints is the number per centre up to which drawing each point is faster than [cluster.sweep].
const fewPoints = 100

// covered marks a cell that holds a point; the others are 0.
const covered = 255

func (c cluster) drawCentre(r *rand.Rand) (x, y float64) {
	middle, reach := product(float64(c.box), 0.5), float64(c.reach)
	return middle + chance.Uniform(r, -reach, reach), middle + chance.Uniform(r, -reach, reach)
}

// scatter draws every point.
func (c cluster) scatter(j *job, mark func(x, y int)) {
	cell := func(centre float64) int { return min(c.box-1, max(0, int(j.normal(centre, c.spread)+0.5))) }
	for range c.centres {
		x, y := c.drawCentre(j.random)
		for range c.points / c.centres {
			mark(cell(x), cell(y))
		}
	}
}

// sweep returns the cells row by row, and the length of a row, which is padded with at least one
// empty cell. It draws no points: a cell that expects λ of them is empty with probability exp(-λ),
// so it is covered when an exponential variate falls below λ.
func (c cluster) sweep(j *job) (cells []uint8, stride int) {
	stride = (c.box/pixel.Block + 1) * pixel.Block
	cells = sized(&j.cells, c.box*stride)
	clear(cells)
	weights := sized(&j.weights, stride+c.box)
	clear(weights)
	columns, rows := weights[:stride], weights[stride:]
	variates := exponentials()
	for range c.centres {
		x, y := c.drawCentre(j.random)
		c.shares(columns[:c.box], x)
		c.shares(rows, y)
		for row, share := range rows {
			if expected := share * float32(c.points/c.centres); expected > negligible {
				window := variates[j.random.IntN(len(variates)-stride):]
				pixel.MarkBelow(cells[row*stride:][:stride], window, columns, expected)
			}
		}
	}
	return cells, stride
}

// negligible is the expected number of points below which a row is left empty.
const negligible = 1e-4

// shares gives the chance that a point lands in each cell along one axis.
func (c cluster) shares(into []float32, centre float64) {
	table := normalTable()
	scale, below := tableSteps/c.spread, 0.0
	for i := range len(into) - 1 {
		at := product(float64(i)+0.5-centre, scale) + tableReach*tableSteps
		upTo := 0.0
		if at >= float64(len(table)-1) {
			upTo = 1
		} else if at > 0 {
			k := int(at)
			upTo = table[k] + product(table[k+1]-table[k], at-float64(k))
		}
		into[i], below = float32(upTo-below), upTo
	}
	into[len(into)-1] = float32(1 - below)
}

const (
	tableReach = 7  // standard deviations; beyond lies one point in 10^12
	tableSteps = 64 // per standard deviation; interpolation is then good to 0.1% in the tails
)

// normalTable tabulates the normal distribution function, as math.Erfc would double a stain's cost.
var normalTable = sync.OnceValue(func() []float64 {
	table := make([]float64, 2*tableReach*tableSteps+1)
	for i := range table {
		table[i] = math.Erfc(-float64(i-tableReach*tableSteps)/(tableSteps*math.Sqrt2)) / 2
	}
	return table
})

// exponentials are the quantiles of the exponential distribution in a fixed random order. Each row
// of each centre takes its own window of them.
var exponentials = sync.OnceValue(func() []float32 {
	const count = 1 << 14 // 64 KB, to stay in the cache
	variates := make([]float32, count)
	for i, rank := range chance.Stream(0, 0, "degrade/exponentials").Perm(count) {
		variates[i] = float32(-math.Log((float64(rank) + 0.5) / count))
	}
	return variates
})
