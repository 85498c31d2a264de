package markup

import (
	"math"
	"strconv"
	"strings"

	"foxing/page"
)

// maxCoordinate is far past any page in any unit, and within an int32.
const maxCoordinate = 1e8

// number reads one coordinate, and records the first that is not one as the document's error.
func (e element) number(text string) float32 {
	whole := 0 // nearly all are small whole numbers, and a page has a hundred thousand
	for i := 0; i < len(text) && i < 8 && '0' <= text[i] && text[i] <= '9'; i++ {
		whole = 10*whole + int(text[i]-'0')
		if rest := text[i+1:]; rest == "" || rest == ".0" {
			return float32(whole)
		}
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
	if err != nil || !(math.Abs(value) < maxCoordinate) {
		e.fail("%q is not a coordinate", text)
		return 0
	}
	return float32(value)
}

// measure returns a numeric attribute, or 0 where it is absent.
func (e element) measure(name string) float32 {
	if text := e.attr(name); text != "" {
		return e.number(text)
	}
	return 0
}

// points reads x and y in turn, separated by commas, spaces or both. Each pair may stand in brackets.
func (e element) points(text string) []page.Point {
	points := make([]page.Point, 0, 4)
	count, start := 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !isSeparator(text[i]) {
			continue
		}
		if i > start {
			if value := e.number(text[start:i]); count%2 == 0 {
				points = append(points, page.Point{X: value})
			} else {
				points[count/2].Y = value
			}
			count++
		}
		start = i + 1
	}
	if count%2 != 0 {
		e.fail("the last point of %q has no y", text)
	}
	return points
}

func isSeparator(c byte) bool {
	return c <= ' ' || c == ',' || c == '(' || c == ')' || c == '[' || c == ']' || c == ';'
}

func rectangle(low, high page.Point) []page.Point {
	return []page.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}
}

// corners returns those of the upright box around the points.
func corners(points []page.Point) (low, high page.Point) {
	box := page.Bounds(points).Quad()
	return box[0], box[2]
}
