package fit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"foxing/internal/plural"
	"foxing/internal/truetype"
	"foxing/internal/typecase"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// A shop has the faces and the setting of the recipe, and clean windows that were printed with them.
type shop struct {
	setting
	faces    []candidate
	compared bool   // the faces were chosen by the letters of the scans
	letters  []byte // the fonts of those letters, or nil
	ownFonts int
	named    bool           // the user has named the faces, and the recipe takes no others
	preset   *recipe.Recipe // whose other habits are kept
	proofs   []page.Image

	scratch string
	text    *corpus.Corpus
}

func (o Options) openShop(ctx context.Context, seen *collection, candidates []candidate) (_ *shop, err error) {
	s := &shop{named: len(o.Fonts) > 0}
	if s.scratch, err = os.MkdirTemp("", "foxing-fit-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := s.chooseFaces(o, seen, candidates); err != nil {
		return nil, err
	}
	if err := s.openText(ctx, o, seen); err != nil {
		return nil, err
	}
	s.setting = settingOf(seen, o.Shape, s.xHeightInEms())
	return s, s.print(o.Shape, len(distinct(seen.windows())))
}

func (s *shop) close() {
	if s.text != nil {
		_ = s.text.Close() // it was only read
	}
	_ = os.RemoveAll(s.scratch) // the system clears what is left
}

func (s *shop) chooseFaces(o Options, seen *collection, candidates []candidate) (err error) {
	var cases []typecase.Case
	for _, l := range seen.leaves {
		if 3*l.read >= l.lines { // what is read of a foreign script is not its letters
			cases = append(cases, l.cases...)
		}
	}
	s.faces, s.compared = nearest(candidates, cases), len(cases) > 0
	if !s.compared {
		s.faces = candidates
		if !s.named {
			s.faces = candidates[:3]
		}
		fmt.Fprintln(o.Warnings, "too little could be read to compare faces or to take letters; another script needs fonts and text, or a reader, of its own")
	}
	family, preset := "Scanned", "newsprint"
	if s.faces[0].Blackletter() {
		family, preset = "Scanned Fraktur", "fraktur" // the typesetter knows a blackletter by its name
	}
	if s.compared && !o.NoLetters {
		own := typecase.Fonts(cases, family, s.faces[0].XHeight)
		s.letters, s.ownFonts = truetype.Collection(own), len(own)
	}
	s.preset, err = recipe.Load(preset)
	return err
}

func (s *shop) xHeightInEms() (mean float64) {
	if s.letters != nil {
		return s.faces[0].XHeight
	}
	for _, face := range s.faces {
		mean += face.XHeight / float64(len(s.faces))
	}
	return mean
}

func (s *shop) openText(ctx context.Context, o Options, seen *collection) (err error) {
	paths := o.Text
	if len(paths) == 0 && s.compared {
		var paragraphs []string
		for _, l := range seen.leaves {
			paragraphs = append(paragraphs, l.paragraphs...)
		}
		paths = []string{filepath.Join(s.scratch, "read.txt")}
		if err := os.WriteFile(paths[0], []byte(strings.Join(paragraphs, "\n\n")), 0o600); err != nil {
			return err
		}
	}
	s.text, err = corpus.Open(ctx, paths, corpus.Options{})
	return err
}

// print sets the proofs. Where the typesetter has to open the lines up to keep them apart, it takes smaller type.
func (s *shop) print(shape Shape, windows int) error {
	const tries, closeEnough = 3, 1.02
	letters := filepath.Join(s.scratch, "letters"+fontsEnding)
	if err := os.WriteFile(letters, s.letters, 0o600); err != nil {
		return err
	}
	for try := 1; ; try++ {
		style, err := s.style(shape, letters)
		if err != nil {
			return err
		}
		set, err := style.OpenFonts(nil)
		if err != nil {
			return err
		}
		pitch, err := s.pullProofs(style, set, shape, windows)
		if err != nil || try == tries || pitch <= closeEnough*s.meanPitch() {
			return err
		}
		s.shrinkType(min(pitch/s.meanPitch(), 1.05))
	}
}

// pullProofs sets a few for each real window, as far as time allows. It returns the usual distance between their lines.
func (s *shop) pullProofs(style synth.Style, set *fonts.Set, shape Shape, windows int) (pitch float64, _ error) {
	const pixels, fewest, most = 6_000_000, 8, 48
	width, height := style.Width, style.Height
	if shape != Crop {
		width, height = windowSize(s.xHeight)
		width, style.Height = min(width, style.Width-2*style.Margin), height
	}
	source, err := synth.NewSource(s.text, set, style)
	if err != nil {
		return 0, err
	}
	var p page.Page
	var pitches []float64
	typesetter := source.NewTypesetter()
	s.proofs = nil
	for i := range max(min(pixels/(width*height), 3*windows, most), fewest) {
		if _, err := typesetter.Fill(&p, 0, int64(i)); err != nil {
			return 0, err
		}
		left := 0
		if shape != Crop {
			left = style.Margin + (p.Width-2*style.Margin-width)*(i%3)/2
		}
		s.proofs = append(s.proofs, part(p.Image, page.Box{X0: int32(left), X1: int32(left + width), Y1: int32(height)}))
		var steps []float64
		for i := 1; i < len(p.Lines); i++ {
			steps = append(steps, float64(p.Lines[i].Baseline[0].Y-p.Lines[i-1].Baseline[0].Y))
		}
		pitches = append(pitches, middleMean(steps))
	}
	if pitch = middleMean(pitches); pitch == 0 {
		return 0, errors.New("the text fills no two lines")
	}
	return pitch, nil
}

// findings are what the summary and the head of the recipe say.
func (s *shop) findings() []string {
	var names []string
	for _, face := range s.faces {
		names = append(names, face.Name)
	}
	found := []string{fmt.Sprintf("small letters %.0f pixels high, on lines %.0f apart, in columns %d wide", s.xHeight, s.meanPitch(), s.column)}
	if s.compared {
		found = append(found, "nearest faces: "+strings.Join(names, ", "))
	}
	if s.letters != nil {
		found = append(found, plural.Count(s.ownFonts, "fonts")+" of the scans' own letters")
	}
	return found
}
