package degrade

import "math"

// vector is a place or a direction on the page.
type vector struct{ x, y float64 }

func (v vector) plus(o vector) vector   { return vector{v.x + o.x, v.y + o.y} }
func (v vector) minus(o vector) vector  { return vector{v.x - o.x, v.y - o.y} }
func (v vector) times(k float64) vector { return vector{product(v.x, k), product(v.y, k)} }
func (v vector) dot(o vector) float64   { return product(v.x, o.x) + product(v.y, o.y) }
func (v vector) length() float64        { return math.Sqrt(v.dot(v)) }

// across returns v turned clockwise by a right angle.
func (v vector) across() vector { return vector{-v.y, v.x} }

// along returns v in the axes whose unit of x is the given one.
func (v vector) along(unit vector) vector { return unit.times(v.x).plus(unit.across().times(v.y)) }

// heading returns the direction that lies some whole turns clockwise from the right.
func heading(turns float64) vector {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return vector{portable(cos), portable(sin)}
}

// anywhere draws a place on the page.
func (j *job) anywhere() vector {
	return vector{j.draw(0, float64(j.Width)), j.draw(0, float64(j.Height))}
}

// somewhere is [job.anywhere], and records the place.
func (j *job) somewhere() vector {
	at := j.anywhere()
	return vector{note(j, "x", at.x), note(j, "y", at.y)}
}

// jolt draws a normal step.
func (j *job) jolt(deviation float64) vector {
	return vector{j.normal(0, deviation), j.normal(0, deviation)}
}

func (j *job) size() vector { return vector{float64(j.Width), float64(j.Height)} }
