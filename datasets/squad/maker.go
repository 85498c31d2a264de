package squad

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
	"foxing/synth"
)

// rowsPerUnit is the room for one passage's rows in the index.
const rowsPerUnit = 1_000_000

// failure is an error that says nothing about the input, such as a time limit. It ends the run,
// as a failure to read does. Any other error sets questions aside.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// sheet is a context as an image, with the means to find its text there.
type sheet struct {
	window.Context
	text     string
	replaced int64
	locate   func(start, end int) ([]ocr.Piece, error)
}

// maker makes one worker's rows.
type maker struct {
	*job
	seed       uint64
	channels   int
	compositor *synth.Compositor
	composer   *window.Composer
	degrader   *degrade.Degrader
	readers    [2]*ocr.Reader // by way of reading; each is started when it is first needed

	scan       openScan
	tall, body page.Page
	image      page.Image
	cover      []float32 // of each patch
}

func newMaker(j *job, out datasets.Output) (datasets.Maker[passage, Row], error) {
	composer, err := window.NewComposer(j.look.Width, j.look.Height)
	return &maker{
		job: j, seed: out.Seed, channels: out.Channels, composer: composer,
		compositor: synth.NewCompositor(j.look.FontSet), degrader: j.look.NewDegrader(out.Channels),
		cover: make([]float32, page.GridOf(j.look.Width, j.look.Height).Patches()),
	}, err
}

func (m *maker) Close() (err error) {
	for _, reader := range m.readers {
		if reader != nil {
			err = errors.Join(err, reader.Close())
		}
	}
	return err
}

// The ways to read an image.
const (
	asPage = iota
	asBlock
)

func (m *maker) read(ctx context.Context, im page.Image, way int) (words []page.Word, err error) {
	if m.readers[way] == nil {
		options := m.OCR
		options.Block = way == asBlock
		m.readers[way], err = ocr.Open(ctx, options)
	}
	if err == nil {
		words, err = m.readers[way].Read(ctx, im)
	}
	if err != nil && !errors.Is(err, ocr.ErrTooLarge) {
		return nil, failure{err}
	}
	return words, err
}

// plan is how one question is shown.
type plan struct {
	*question
	strip  page.Image
	pieces []ocr.Piece
	spans  []window.Span
}

func (m *maker) Make(ctx context.Context, number int64, p passage, out *datasets.Rows[Row]) error {
	var s *sheet
	switch {
	case p.fault != nil:
	case !slices.ContainsFunc(p.questions, func(q question) bool { return q.fault == nil && q.repeats > 0 }):
	case m.Scans != "":
		s, p.fault = m.scanned(ctx, p)
	default:
		s, p.fault = m.rendered(ctx, number, p)
	}
	if errors.As(p.fault, new(failure)) || errors.As(p.fault, new(*fs.PathError)) {
		return fmt.Errorf("%s: %w", p.questions[0].place, p.fault)
	}
	if s != nil && s.replaced > 0 {
		out.Tally(look.Replaced, s.replaced)
	}
	index, contextID := number*rowsPerUnit, fmt.Sprintf("%016x", p.group)
	for i := range p.questions {
		q := &p.questions[i]
		q.id = cmp.Or(q.id, fmt.Sprintf("%d-%d", number, i))
		planned, err := plan{}, cmp.Or(p.fault, q.fault)
		if err == nil && q.repeats > 0 {
			planned, err = m.plan(s, q)
		}
		if err != nil {
			out.Reject(q.place, err)
			continue
		}
		for _, fault := range q.faults {
			out.Reject(q.place, fmt.Errorf("%w; another of the question's answers is used", fault))
		}
		for n := range q.repeats * m.look.Copies(p.split) {
			for _, w := range m.windowsOf(planned, index) {
				if index == (number+1)*rowsPerUnit {
					return fmt.Errorf("%s: one context makes more than %d rows; ask for fewer copies", q.place, rowsPerUnit)
				}
				row := m.compose(s, planned, w, index, out)
				row.ContextID, row.Copy = contextID, int32(n)
				if err := out.Add(index, p.split, m.image, &row); err != nil {
					return err
				}
				index++
			}
		}
	}
	return nil
}

// plan locates the answer, and adds a window for it if the regular ones all cut it.
func (m *maker) plan(s *sheet, q *question) (p plan, err error) {
	p.question = q
	p.strip, err = m.composer.Strip(q.text)
	if err != nil {
		return p, err
	}
	room := m.look.Height - p.strip.Height
	p.spans = s.Spans(room)
	if q.answer == "" {
		return p, nil
	}
	start := byteAt(s.text, q.start)
	p.pieces, err = s.locate(start, start+byteAt(s.text[start:], len([]rune(q.answer))))
	p.pieces = slices.DeleteFunc(p.pieces, func(piece ocr.Piece) bool { return piece.Box.Empty() })
	if err == nil && len(p.pieces) == 0 {
		err = errors.New("it has no ink")
	}
	if err != nil {
		return p, fmt.Errorf("the answer %q could not be located: %w", q.answer, err)
	}
	if slices.ContainsFunc(p.spans, p.wholeIn) {
		return p, nil
	}
	var box page.Box
	for _, piece := range p.pieces {
		box = box.Union(piece.Box)
	}
	// In the middle if it can be, so that a warp has room to move it.
	spare := room - int(box.Y1-box.Y0)
	for _, top := range []int{int(box.Y0) - spare/2, int(box.Y0)} {
		if added := s.From(top, room); p.wholeIn(added) {
			at, _ := slices.BinarySearchFunc(p.spans, added, func(a, b window.Span) int { return a.Top - b.Top })
			p.spans = slices.Insert(p.spans, at, added)
			return p, nil
		}
	}
	return p, fmt.Errorf("the answer is %d pixels tall, and a window has room for %d", box.Y1-box.Y0, room)
}

// windowsOf returns the numbers of the windows to make. In a balanced dataset each question has
// one, which shows its whole answer if it has any; so rows are as even as questions are.
func (m *maker) windowsOf(p plan, index int64) []int {
	var numbers []int
	for i, span := range p.spans {
		if !m.Balance || p.wholeIn(span) {
			numbers = append(numbers, i)
		}
	}
	if m.Balance {
		return numbers[chance.Stream(m.seed, index, "window").IntN(len(numbers)):][:1]
	}
	return numbers
}
