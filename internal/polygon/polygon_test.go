package polygon

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

func TestCuttingAndGrowingAHull(t *testing.T) {
	point := rapid.Custom(func(t *rapid.T) page.Point {
		return page.Point{X: float32(rapid.IntRange(0, 99).Draw(t, "x")), Y: float32(rapid.IntRange(0, 99).Draw(t, "y"))}
	})
	testenv.Property(t, func(t *rapid.T) {
		points := rapid.SliceOfN(point, 5, 20).Draw(t, "points")
		hull, a, b := Hull(points), points[0], points[1]
		if len(hull) < 3 || a == b {
			return
		}
		if !IsSimple(hull) || !Holds(hull, points, 0) || Holds(hull, []page.Point{{X: -2, Y: a.Y}}, 1.5) {
			t.Fatalf("the hull is %v", hull)
		}
		if sum := Area(Cut(hull, a, b)) + Area(Cut(hull, b, a)); math.Abs(sum-Area(hull)) > 0.01 {
			t.Fatalf("the halves of %g make %g", Area(hull), sum)
		}
		if grown := Grown(hull, 1); !Holds(grown, points, 0) || Area(grown) <= Area(hull) {
			t.Fatalf("%v grows to %v", hull, grown)
		}
		if len(hull) > 3 {
			hull[0], hull[1] = hull[1], hull[0]
			if IsSimple(hull) {
				t.Fatalf("%v crosses itself", hull)
			}
		}
	})
}
