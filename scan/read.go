package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"foxing/internal/files"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/ocr"
	"foxing/page"
	"foxing/scan/archive"
)

// ReadOptions say which scans to read, with which model, and where the text goes.
type ReadOptions struct {
	Input
	Output
	Model ocr.Model
	Lines bool // each image is one line of text
	// Export is what is written beside each page's text: page (the default, but not for Lines), alto or lines.
	Export string
}

// Check reports a setting that cannot work. The message begins with the setting's name.
func (o ReadOptions) Check() error {
	if o.Export != "" && o.Export != "page" && o.Export != "alto" && o.Export != "lines" {
		return fmt.Errorf("export is %q; it must be page, alto or lines", o.Export)
	}
	return o.Input.Check()
}

// Read writes the text of every page as NAME.txt, under the scan's own folders and base name. A page
// that is damaged, or has no text that the model can read, is set aside, and the run goes on.
func Read(ctx context.Context, options ReadOptions) (Summary, error) {
	if err := options.Check(); err != nil {
		return Summary{}, err
	}
	if options.Lines {
		options.Layout, options.LayoutFolder = Detect, ""
	} else {
		options.Export = cmp.Or(options.Export, "page")
	}
	scans, err := options.Find()
	if err != nil {
		return Summary{}, err
	}
	if options.Export != "" { // or the next run would take these files for the scans' own
		if err := options.apartFrom(scans, "readings"); err != nil {
			return Summary{}, err
		}
	}
	t := &transcription{ReadOptions: options}
	summary, err := options.run(ctx, job{
		noun: "readings", settings: []any{options.Model.ID(), options.Lines, options.Export},
		reader: Reader{Input: options.Input, Grey: true}, scans: scans,
		newMaker: func() (maker, error) { return t.writePage, nil },
	})
	if unread := t.unread.Load(); err == nil && unread > 0 && options.Progress != nil {
		fmt.Fprintf(options.Progress, "lines left without text, as pictures, dirt or too unclear: %d\n", unread)
	}
	return summary, err
}

// transcription is a run of [Read].
type transcription struct {
	ReadOptions
	unread atomic.Int64 // lines
}

var errUnread = Unfit(errors.New("nothing could be read with confidence; a script that the reader does not know needs a reader of its own"))

func (t *transcription) writePage(ctx context.Context, p *Page, save saver) error {
	l, err := t.layoutOf(p)
	if err != nil {
		return err
	}
	if err := t.Model.Transcribe(ctx, p.Image, l); err != nil {
		return err
	}
	var paragraphs []string
	for _, region := range l.TextRegions() {
		if region.Text != "" {
			paragraphs = append(paragraphs, region.Text)
		}
		for _, line := range region.Lines {
			if line.Text == "" {
				t.unread.Add(1)
			}
		}
	}
	if len(paragraphs) == 0 {
		return errUnread
	}
	exported, err := t.export(p, l)
	if err != nil {
		return err
	}
	return save(append(exported, file{".txt", []byte(strings.Join(paragraphs, "\n\n") + "\n")})...)
}

func (t *transcription) layoutOf(p *Page) (*layout.Layout, error) {
	const tallestLine = 400 // pixels: a headline at 600 dpi
	switch width, height := p.Image.Width, p.Image.Height; {
	case !t.Lines:
		return p.Layout()
	case height > tallestLine && 2*height > width:
		return nil, Unfit(fmt.Errorf("at %d×%d pixels it is no single line; read it as a page", width, height))
	default:
		return layout.OneLine(width, height, ""), nil
	}
}

func (t *transcription) export(p *Page, l *layout.Layout) ([]file, error) {
	switch t.Export {
	case "":
		return nil, nil
	case "lines":
		return lineFiles(p.Image, l), nil
	}
	p.Unstretch(l)
	image := archive.Reference(files.Dir(t.path(p, ".xml")), p.Scan.Path)
	if t.Export == "alto" {
		return []file{{".xml", markup.MarshalALTO(l, image)}}, nil
	}
	info, err := files.Lookup(p.Scan.Path)
	if err != nil {
		return nil, err
	}
	return []file{{".xml", markup.MarshalPAGE(l, image, info.ModTime())}}, nil
}

// lineFiles returns an image and a text for each line that was read, to be corrected and trained on.
func lineFiles(grey page.Image, l *layout.Layout) (made []file) {
	var cutter lineCutter
	for _, region := range l.TextRegions() {
		cutter.reversed = region.Reversed
		for _, line := range region.Lines {
			if line.Text != "" {
				outline := page.Line{Text: line.Text, Polygon: line.Polygon, Baseline: line.Baseline}
				made = append(made, cutter.files(grey, outline, "", len(made)/2+1)...)
			}
		}
	}
	return made
}
