package degrade

import (
	"strings"
)

// stamps presses a library's rubber stamp on the page: round, oval or oblong, and badly inked.
type stamps struct {
	Count    ints  `yaml:"count" within:"1,20"`
	Size     reals `yaml:"size" within:"1,50"` // half its width, in ems
	Darkness reals `yaml:"darkness" within:"0,1"`
}

func newStamps() effect {
	return &stamps{Count: span(1, 1), Size: span(3.0, 5), Darkness: span(0.5, 0.9)}
}

var (
	// Violet, red, blue and black, for stamps and pens.
	inks         = []dye{{0.6, 0.95, 0.35}, {0.25, 0.95, 0.9}, {0.95, 0.75, 0.3}, {0.9, 0.9, 0.9}}
	stampOwners  = []string{"PUBLIC LIBRARY", "STADTBIBLIOTHEK", "STATE ARCHIVES", "BIBLIOTECA CIVICA", "HISTORICAL SOCIETY"}
	stampNotices = []string{"COPY", "PAID", "SOLD", "DEPOSIT", "ARCHIV"}
)

// stampLetters holds strokes as pairs of digits: x from 0 to 4, and y from 0 at the top to 6.
var stampLetters = map[rune]string{
	'A': "062046 1434", 'B': "033342413000063645443303", 'C': "4130100105163645", 'D': "00304145360600",
	'E': "40000646 0333", 'H': "0006 4046 0343", 'I': "2026", 'K': "0006 400346", 'L': "000646",
	'O': "100105163645413010", 'P': "06003041423303", 'R': "06003041423303 2346", 'S': "413010010213334445361605",
	'T': "0040 2026", 'U': "000516364540", 'V': "002640", 'Y': "002340 2326",
}

func (s *stamps) apply(j *job) bool {
	for range j.count("count", s.Count) {
		centre, size := j.somewhere(), j.uniform("size", s.Size)*j.em()
		axis, rubber := heading(j.normal(0, 0.06)).times(size), nib{0.016 * size, 1 + product(0.01, size), 1}
		// Places on the stamp are from -1 to 1.
		place := func(p vector) vector { return centre.plus(p.along(axis)) }
		owner, notice := stampOwners[j.random.IntN(len(stampOwners))], stampNotices[j.random.IntN(len(stampNotices))]
		if j.random.IntN(3) == 0 {
			corners := []vector{{-1, -0.45}, {1, -0.45}, {1, 0.45}, {-1, 0.45}}
			for i, corner := range corners {
				j.stroke(place(corner), place(corners[(i+1)%4]), rubber)
			}
			j.letter(owner, rubber, func(p vector) vector { return place(vector{0.9 * p.x, lerp(-0.3, -0.1, p.y)}) })
			j.letter(notice, rubber, func(p vector) vector { return place(vector{0.6 * p.x, lerp(0.05, 0.32, p.y)}) })
		} else {
			flat := min(1, j.draw(0.6, 1.3))
			polar := func(turns, radius float64) vector {
				p := heading(turns).times(radius)
				return place(vector{p.x, p.y * flat})
			}
			for _, radius := range []float64{1, 0.93, 0.56} {
				j.curve(40, rubber, func(t float64) vector { return polar(t, radius) })
			}
			j.letter(owner, rubber, func(p vector) vector { return polar(lerp(0.75, 1.13, p.x), lerp(0.85, 0.64, p.y)) })
			j.letter(notice, rubber, func(p vector) vector { return place(vector{0.42 * p.x, lerp(-0.11, 0.11, p.y)}) })
		}
		ink, darkness := inks[j.random.IntN(len(inks))], j.share("darkness", s.Darkness)
		j.field.Reset(j.Width, 60)
		j.noise(2, 70)
		j.noise(0.1, 50)
		j.useMarks(func(x, y int, mask []uint8) {
			j.thin(x, y, mask)
			j.stain(x, y, mask, ink, darkness)
		})
	}
	return true
}

// letter writes capitals. Place is given x from -1 to 1 along the text, and y from 0 to 1 down it.
func (j *job) letter(text string, n nib, place func(vector) vector) {
	const advance, height = 6, 6
	for i, char := range text {
		for path := range strings.FieldsSeq(stampLetters[char]) {
			point := func(k int) vector {
				x := advance*i + 1 + int(path[k]-'0')
				return place(vector{float64(2*x)/float64(advance*len(text)) - 1, float64(path[k+1]-'0') / height})
			}
			for k := 2; k < len(path); k += 2 {
				j.stroke(point(k-2), point(k), n)
			}
		}
	}
}
