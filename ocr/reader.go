package ocr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"foxing/internal/pixel"
	"foxing/layout/markup"
	"foxing/page"
)

// defaultTimeout is several times what a dense newspaper page takes.
const defaultTimeout = 5 * time.Minute

const (
	maxSide = 32767 // Tesseract's coordinates have 16 bits
	// Type of 13 to 22 px is too small for Tesseract to find and threshold. Enlarged three times,
	// it is the size of 10 pt print at 300 dpi.
	maxScale = 3
)

// ErrTooLarge is returned for an image that Tesseract cannot take. The Reader stays usable.
var ErrTooLarge = fmt.Errorf("an image for Tesseract may have at most %d pixels a side", maxSide)

// Options say how Tesseract is run. The zero value reads English pages of any layout.
type Options struct {
	// Model, if set, reads in place of Tesseract. Of the other options, only Block then counts.
	Model Model

	Languages []string      // Tesseract's names, such as eng or frk
	Timeout   time.Duration // for one image; 0 means five minutes
	// Scale is how many times an image is enlarged first. With 0, a narrow image is enlarged
	// to about the width of three of our pages.
	Scale int
	Block bool // the image is one block of text, so no columns or pictures are looked for
}

func (o Options) withDefaults() Options {
	// Tesseract's own way to name several is eng+frk.
	o.Languages = strings.Split(cmp.Or(strings.Join(o.Languages, "+"), "eng"), "+")
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	return o
}

// segmentation returns Tesseract's page segmentation mode.
func (o Options) segmentation() int {
	const automatic, singleBlock = 3, 6
	if o.Block {
		return singleBlock
	}
	return automatic
}

// adapter is one way to reach Tesseract.
type adapter struct {
	describe func(context.Context) (version string, languages []string, err error)
	start    func(options Options, version string) (engine, error)
}

// engine turns PNM images into hOCR. After an error it can only be closed.
type engine interface {
	recognise(ctx context.Context, pnm []byte) (hocr string, err error)
	close() error
}

// Check returns the name and version of what reads, or an error that says what to install.
func Check(ctx context.Context, options Options) (tool map[string]string, _ error) {
	if options.Model != nil {
		return map[string]string{"reader": options.Model.ID()}, nil
	}
	version, err := builtIn.check(ctx, options.withDefaults())
	return map[string]string{"tesseract": version}, err
}

// check comes before every start, since Tesseract goes on without a second language that it lacks.
func (a adapter) check(ctx context.Context, options Options) (string, error) {
	version, installed, err := a.describe(ctx)
	if err != nil {
		return "", err
	}
	for _, language := range options.Languages {
		if !slices.Contains(installed, language) {
			return "", fmt.Errorf("the language %q is not installed for Tesseract, which has %s; "+
				"install it with `apt install tesseract-ocr-%s` or `brew install tesseract-lang`",
				language, cmp.Or(strings.Join(installed, ", "), "none"), strings.ToLower(strings.ReplaceAll(language, "_", "-")))
		}
	}
	return version, nil
}

// Reader is one running Tesseract, for one goroutine. What it reads from an image does not depend
// on the images before.
type Reader struct {
	options  Options
	engine   engine
	failure  error
	resizer  pixel.Resizer
	enlarged page.Image
	pnm      []byte
}

// Open starts Tesseract. Close the Reader to end it.
func Open(ctx context.Context, options Options) (*Reader, error) {
	if options.Model != nil {
		return &Reader{options: options}, nil
	}
	return builtIn.open(ctx, options)
}

func (a adapter) open(ctx context.Context, options Options) (*Reader, error) {
	options = options.withDefaults()
	version, err := a.check(ctx, options)
	if err != nil {
		return nil, err
	}
	started, err := a.start(options, version)
	if err != nil {
		return nil, err
	}
	return &Reader{options: options, engine: started}, nil
}

// Close ends Tesseract.
func (r *Reader) Close() error {
	if r.engine == nil {
		return nil
	}
	return r.engine.close()
}

// Read returns the words of a grey or RGB image in reading order, with boxes in its own pixels.
// After the time limit has passed once, every call fails.
func (r *Reader) Read(ctx context.Context, im page.Image) ([]page.Word, error) {
	side := max(im.Width, im.Height)
	switch {
	case r.failure != nil:
		return nil, r.failure
	case r.options.Model != nil:
		return r.readWithModel(ctx, im)
	case side > maxSide:
		return nil, ErrTooLarge
	case len(im.Pix) == 0:
		return nil, nil
	}
	scale := max(1, min(cmp.Or(r.options.Scale, min(maxScale*page.Side/im.Width, maxScale)), maxSide/side))
	r.encode(im, scale)

	late := fmt.Errorf("OCR of one image ran past its time limit of %v: %w", r.options.Timeout, context.DeadlineExceeded)
	ctx, cancel := context.WithTimeoutCause(ctx, r.options.Timeout, late)
	defer cancel()
	hocr, err := r.engine.recognise(ctx, r.pnm)
	if r.failure = cmp.Or(context.Cause(ctx), err); r.failure != nil {
		return nil, r.failure
	}
	pages, err := markup.Parse([]byte(hocr))
	if err != nil {
		return nil, errors.Join(errors.New("the output of Tesseract cannot be read"), err)
	}
	words := Words(pages[0])
	for i := range words {
		words[i].Box = reduce(words[i].Box, int32(scale))
		words[i].Quad = words[i].Box.Quad()
	}
	return words, nil
}

// encode writes the enlarged image as PNM, which costs neither side any work.
func (r *Reader) encode(im page.Image, scale int) {
	if scale > 1 {
		r.enlarged.Reshape(im.Width*scale, im.Height*scale, im.Channels)
		r.resizer.Resize(r.enlarged, im, im.Bounds())
		im = r.enlarged
	}
	kind := "P5"
	if im.Channels == 3 {
		kind = "P6"
	}
	r.pnm = append(fmt.Appendf(r.pnm[:0], "%s %d %d 255\n", kind, im.Width, im.Height), im.Pix...)
}

// reduce returns the pixels of the original that a box on the enlarged image touches.
func reduce(b page.Box, scale int32) page.Box {
	return page.Box{X0: b.X0 / scale, Y0: b.Y0 / scale, X1: (b.X1 + scale - 1) / scale, Y1: (b.Y1 + scale - 1) / scale}
}
