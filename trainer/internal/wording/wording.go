// Package wording gives a text model what the images of Visual GLUE and Visual SQuAD say. A sample
// goes in, and its sentences, or its question and context, come out as a reader or Tesseract saw them.
package wording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"foxing/internal/headings"
	"foxing/internal/option"
	"foxing/internal/pixel"
	"foxing/internal/transcript"
	"foxing/internal/window"
	"foxing/layout"
	"foxing/ocr"
	"foxing/page"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/reader"
)

// Tesseract names that program in place of a reader.
const Tesseract = "tesseract"

// Options say where the words come from. The zero value is the built-in reader.
type Options struct {
	Reader  string
	OCRText bool // the dataset's column ocr_text, and no pixels
}

// keptBytes bounds the readings that are kept for later epochs. All of QQP's take a third of it.
const keptBytes = 256 << 20

// Source reads samples, and is safe for concurrent use.
type Source struct {
	ID string // the same for two exactly when they read alike

	ctx       context.Context //nolint:containedctx // An objective's samples are readied without one.
	options   Options
	questions bool
	model     *reader.Model
	engine    ocr.Options

	mutex sync.Mutex
	idle  []*ocr.Reader
	kept  map[uint64]*feed.Wording // by the hash of the image's file
	size  int
}

// Open readies the reader for some datasets, or refuses them. Reading stops when ctx ends.
func Open(ctx context.Context, o Options, datasets ...feed.Data) (_ *Source, err error) {
	s := &Source{ID: "ocr_text", ctx: ctx, options: o, engine: ocr.Options{Block: true}, kept: map[uint64]*feed.Wording{}}
	for _, data := range datasets {
		if err := o.check(data); err != nil {
			return nil, err
		}
		s.questions = data.Head.Kind == model.Answers
	}
	switch {
	case o.OCRText:
		return s, nil
	case o.Reader == Tesseract:
		tool, err := ocr.Check(ctx, s.engine)
		s.ID = Tesseract + " " + tool[Tesseract]
		return s, err
	}
	s.model, err = reader.Open(ctx, o.Reader)
	if err != nil {
		return nil, err
	}
	s.ID, s.engine.Model = s.model.ID(), s.model
	return s, nil
}

func (o Options) check(data feed.Data) error {
	switch {
	case o.OCRText && o.Reader != "":
		return option.Errorf("give {OCRText|--ocr-text} or {Reader|--reader}, and not both")
	case data.Strips():
		return fmt.Errorf("%s has strips, and a text model reads pages, which `glueviz build` makes by default", data.Name)
	case o.OCRText && data.Head.Kind == model.Answers:
		return option.Errorf("answers need the boxes of the words, which no ocr_text has; give {Reader|--reader} %s", Tesseract)
	case o.OCRText && !data.OCRText:
		return option.Errorf("%s has no column ocr_text; `glueviz build --ocr` adds it, or give {Reader|--reader} %s", data.Name, Tesseract)
	}
	return nil
}

// Refuse reports a choice of words for a model that reads pixels itself.
func (o Options) Refuse(family model.Family) error {
	if o == (Options{}) {
		return nil
	}
	return option.Errorf("{Reader|--reader} and {OCRText|--ocr-text} are for a text model; a %s model takes the pixels themselves", family)
}

// Close frees the reader. A nil source has none.
func (s *Source) Close() {
	if s == nil {
		return
	}
	for _, engine := range s.idle {
		_ = engine.Close() // all that it read has come back
	}
	if s.model != nil {
		s.model.Close()
	}
}

// Read gives a sample its wording.
func (s *Source) Read(sample *feed.Sample) (err error) {
	paired := sample.Sentence2 != nil // as all rows of its task are
	if s.options.OCRText {
		sample.Wording = sentences(sample.OCRText, paired)
		return nil
	}
	key := xxhash.Sum64(sample.Stored.Bytes)
	s.mutex.Lock()
	sample.Wording = s.kept[key]
	s.mutex.Unlock()
	if sample.Wording != nil {
		return nil
	}
	if err := sample.Decode(); err != nil {
		return err
	}
	engine, err := s.hire()
	if err != nil {
		return err
	}
	sample.Wording, err = s.read(engine, pixel.Grey(sample.Image), paired)
	if err != nil {
		return errors.Join(cmp.Or(context.Cause(s.ctx), fmt.Errorf("%s: %w", sample, err)), engine.Close())
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, engine)
	if len(sample.Stored.Bytes) > 0 && s.size < keptBytes {
		const overhead, wordBytes = 150, 40
		w := sample.Wording
		s.kept[key], s.size = w, s.size+overhead+len(w.First)+len(w.Second.Text)+wordBytes*len(w.Second.Words)
	}
	return nil
}

func (s *Source) hire() (*ocr.Reader, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.idle) == 0 {
		return ocr.Open(s.ctx, s.engine)
	}
	engine := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return engine, nil
}

func (s *Source) read(engine *ocr.Reader, grey page.Image, paired bool) (*feed.Wording, error) {
	if !s.questions {
		words, err := s.words(engine, grey)
		return sentences(ocr.Text(words), paired), err
	}
	// Read apart, the question cannot run into a context that is turned.
	const padding = 8
	cut := window.QuestionHeight(grey)
	strip := page.NewImage(grey.Width+2*padding, cut+2*padding, 1)
	strip.Fill(page.White)
	for y := range cut {
		copy(strip.Row(padding + y)[padding:], grey.Row(y))
	}
	question, err := engine.Read(s.ctx, strip)
	if err != nil {
		return nil, err
	}
	words, err := s.words(engine, page.Image{Pix: grey.Pix[cut*grey.Width:], Width: grey.Width, Height: grey.Height - cut, Channels: 1})
	return &feed.Wording{First: strings.ReplaceAll(ocr.Text(question), "\n", " "), Second: transcriptOf(words, grey, cut), Paired: true}, err
}

func (s *Source) words(engine *ocr.Reader, grey page.Image) ([]page.Word, error) {
	grey = despeckled(grey)
	words, err := engine.Read(s.ctx, grey)
	return printed(grey, words), err
}

func sentences(text string, paired bool) *feed.Wording {
	running := func(lines string) string {
		return transcript.Of(&layout.Layout{Regions: []layout.Region{{Text: lines}}}).Text
	}
	first, second := headings.Split(text, paired)
	return &feed.Wording{First: running(first), Second: transcript.Transcript{Text: running(second)}, Paired: paired}
}

// transcriptOf joins the words that were read some rows down an image.
func transcriptOf(words []page.Word, on page.Image, down int) transcript.Transcript {
	var lines []layout.Line
	for i, word := range words {
		if i == 0 || word.Line != words[i-1].Line {
			lines = append(lines, layout.Line{})
		}
		line, corners := &lines[len(lines)-1], word.Box.Quad()
		for corner := range corners {
			corners[corner].Y += float32(down)
		}
		line.Text, line.Polygon = line.Text+" "+word.Text, append(line.Polygon, corners[:]...)
		line.Words = append(line.Words, layout.Word{Min: corners[0], Max: corners[2]})
	}
	return transcript.Of(&layout.Layout{Width: float32(on.Width), Height: float32(on.Height), Regions: []layout.Region{{Lines: lines}}})
}
