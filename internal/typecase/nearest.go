package typecase

import (
	"cmp"
	"image"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/synth/fonts"
)

// compared is how many of a case's letters a face is held against.
const compared = 20

// Specimen is a face that cases are compared with. It serves one goroutine.
type Specimen struct {
	XHeight float64 // in ems
	face    *font.Face
	drawn   map[rune]*cell
}

// NewSpecimen reads a face.
func NewSpecimen(face *fonts.Face) (*Specimen, error) {
	const usualXHeight = 0.46
	s := &Specimen{XHeight: usualXHeight, drawn: map[rune]*cell{}}
	err := face.WithTables(func(loader *opentype.Loader, _ int64) error {
		parsed, err := font.NewFont(loader)
		if err != nil {
			return err
		}
		s.face = font.NewFace(parsed)
		if id, ok := parsed.NominalGlyph('n'); ok {
			if extents, _ := s.face.GlyphExtents(id); extents.YBearing > 0 {
				s.XHeight = float64(extents.YBearing) / float64(parsed.Upem())
			}
		}
		return nil
	})
	return s, err
}

// Likeness is the mean correlation of the case's commonest letters with the face's: 1 if they are the same.
func (s *Specimen) Likeness(c Case) (sum float64) {
	chars := c.commonest(compared)
	for _, r := range chars {
		if s.drawn[r] == nil {
			s.drawn[r] = s.draw(r)
		}
		own := c.sorts[string(r)].cuts[0].centred()
		sum += own.correlation(s.drawn[r].laidOn(own, own.box(1))) / float64(len(chars))
	}
	return sum
}

// Proportions are how a face would have to change to be like some letters.
type Proportions struct {
	Width, Extenders float64 // as multiples
	Weight           float64 // added to each stem, in ems
}

// Proportions compares the face with the commonest letters of some cases.
func (s *Specimen) Proportions(cases []Case) Proportions {
	var widths, extenders, stems []float64
	for _, c := range cases {
		for _, r := range c.commonest(compared) {
			own, plain := c.sorts[string(r)], s.print(r, band)
			id, _ := s.face.NominalGlyph(r)
			advance := float64(s.face.HorizontalAdvance(id)) * band / s.XHeight / float64(s.face.Upem())
			ours, theirs := own.cuts[0].box(solid), plain.box(solid)
			if theirs.Empty() || advance <= 0 {
				continue
			}
			widths, stems = append(widths, float64(own.left+own.right)/advance), append(stems, own.cuts[0].stem()-plain.stem())
			if beyond := theirs.Dy() - band; beyond > band/4 {
				extenders = append(extenders, float64(ours.Dy()-band)/float64(beyond))
			}
		}
	}
	return Proportions{cmp.Or(quantile.Median(widths), 1), cmp.Or(quantile.Median(extenders), 1), quantile.Median(stems) / band * s.XHeight}
}

// stem returns the mean length of the runs of ink across the middle of the small letters.
func (c *cell) stem() float64 {
	ink, runs := 0, 0
	for y := baseline - 2*band/3; y < baseline-band/3; y++ {
		row := c.row(y)
		for x := 1; x < len(row); x++ {
			if ink += int(row[x] / solid); row[x] >= solid && row[x-1] < solid {
				runs++
			}
		}
	}
	return float64(ink) / float64(max(runs, 1))
}

// draw lets the ink of a letter spread, as that of real type does.
func (s *Specimen) draw(r rune) *cell {
	const spread = 1 // pixels on each side
	c := s.print(r, band-spread)
	var blur pixel.Gaussian
	blur.Reset(spread)
	spreadOut := new(cell)
	blur.Rows(spreadOut[:], c[:], len(c)/cellHeight, 0)
	pixel.Ramp(spreadOut[:], spreadOut[:], 0, 0, 1.6)
	return spreadOut.centred()
}

func (s *Specimen) print(r rune, xHeight float64) *cell {
	c := new(cell)
	id, ok := s.face.NominalGlyph(r)
	if !ok {
		return c
	}
	outline, _ := s.face.GlyphDataOutline(id)
	scale := float32(xHeight / s.XHeight / float64(s.face.Upem()))
	pen := vector.NewRasterizer(cellWidth, cellHeight)
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, p := range segment.ArgsSlice() {
			x[i], y[i] = band/2+p.X*scale, baseline-p.Y*scale
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
	pen.Draw(&image.Alpha{Pix: c[:], Stride: cellWidth, Rect: wholeCell}, wholeCell, image.Opaque, image.Point{})
	return c
}

func (c *cell) centred() *cell {
	box := c.box(solid)
	return c.moved(image.Pt(middle-(box.Min.X+box.Max.X)/2, 0))
}
