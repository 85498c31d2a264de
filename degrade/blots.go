package degrade

import (
	"bytes"
	"math"

	"foxing/internal/chance"
)

// blots are black clusters. Dense ones are holes and sparse ones are pepper spots.
type blots struct {
	Count   ints `yaml:"count" within:"1,100"`
	Size    ints `yaml:"size" within:"4,2000"` // side of the square that holds one
	Centres ints `yaml:"centres" within:"1,100"`
	Points  ints `yaml:"points" within:"1,10000000"`
	// The spread is drawn from 1 up to the size to this power.
	SpreadPower float64 `yaml:"spread_power" within:"0,1"`
}

func newHoles() effect {
	return &blots{Count: span(1, 3), Size: span(10, 99), Centres: span(1, 5), Points: span(500, 4999), SpreadPower: 0.3}
}

func newPepperSpots() effect {
	return &blots{Count: span(1, 3), Size: span(20, 199), Centres: span(1, 5), Points: span(10, 59), SpreadPower: 0.5}
}

func (b *blots) apply(j *job) bool {
	for range j.count("count", b.Count) {
		size := j.between("size", b.Size)
		left, top := j.place("x", size, j.Width), j.place("y", size, j.Height)
		widest := portable(math.Pow(float64(size), b.SpreadPower))
		shape := cluster{
			box:     size,
			centres: j.between("centres", b.Centres),
			reach:   chance.Between(j.random, 1, size/2-1),
			spread:  j.uniform("spread", span(1, widest)),
			points:  j.between("points", b.Points),
		}
		if shape.points <= fewPoints*shape.centres {
			shape.scatter(j, func(x, y int) { j.paint(left+x, top+y, 1, 1, 0) })
			continue
		}
		j.watch()
		cells, stride := shape.sweep(j)
		for at := 0; ; {
			gap := bytes.IndexByte(cells[at:], covered)
			if gap < 0 {
				break
			}
			at += gap
			run := bytes.IndexByte(cells[at:], 0)
			j.paint(left+at%stride, top+at/stride, run, 1, 0)
			at += run
		}
	}
	return true
}
