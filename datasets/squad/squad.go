// Package squad builds Visual SQuAD: images of a question above its context, labelled with the
// patches that hold the answer. The context is typeset, or is a real scan of it.
package squad

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/datasets/store"
	"foxing/internal/option"
	"foxing/internal/table"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
)

// datasetKind is what the manifest calls these datasets.
const datasetKind = "Visual SQuAD"

// Alignment is how answers are found on the image.
type Alignment string

// The default is Exact for rendered text. For a scan it is its layout file, or else OCR.
const (
	Exact     Alignment = "exact"     // from the typesetter
	Tesseract Alignment = "tesseract" // from OCR
	Reader    Alignment = "reader"    // from OCR by the model in the options
	Files     Alignment = "files"     // from the PAGE, ALTO or hOCR file beside each scan
)

// Options say what to build.
type Options struct {
	Data  []string // SQuAD's JSON, Hugging Face's flat form, or tables of attributes
	Look  look.Options
	Align Alignment
	OCR   ocr.Options
	// Balance makes as many rows with an answer as without, from one window of each question.
	Balance bool
	// PatchCover is the share of a patch that the answer must exceed. The authors' code has 0.3.
	PatchCover float64

	Scans      string      // the folder of the contexts' scans, if they are not to be typeset
	Test       float64     // the share of the training scans to hold out
	Attributes []Attribute // the columns to ask about; none means all
}

// Row is the columns besides the image.
type Row struct {
	ID            string `column:"id"`
	ContextID     string `column:"context_id"` // the same for all rows that show one context or one scan
	Question      string
	Answer        *string // as much of it as this image shows
	HasAnswer     bool
	AnswerWhole   bool
	Answerable    bool // some window of the question has the answer
	AnswerPatches []int32
	AnswerBoxes   []page.Box // one for each line
	Window        int32
	WindowTop     int32 // the row of the whole context that lies just below the question
	StripHeight   int32 // the rows that the question takes
	Copy          int32
	TextPatches   int32 // the patches down to the last row of text
}

// Check names the first option that cannot be used.
func (o Options) Check() error {
	switch scans := o.Scans != ""; {
	case len(o.Data) == 0:
		return errors.New("there is no data to read")
	case !slices.Contains([]Alignment{"", Exact, Tesseract, Reader, Files}, o.Align):
		return option.Errorf("{Align|--align} is exact, tesseract, reader or files, not %q", o.Align)
	case o.Align == Reader && o.OCR.Model == nil, o.Align != "" && o.Align != Reader && o.OCR.Model != nil:
		return option.Errorf("{OCR.Model|--reader} goes with {Align|--align} reader, and with no other")
	case scans && o.Align == Exact:
		return option.Errorf("only typeset text can be aligned exactly; with {Scans|--scans}, {Align|--align} is tesseract, reader or files")
	case !scans && o.Align == Files:
		return option.Errorf("{Align|--align} files needs {Scans|--scans}")
	case scans && (o.Look.Recipe != nil || len(o.Look.Fonts) > 0 || o.Look.Copies > 1):
		return option.Errorf("real scans are used as they are, so {Scans|--scans} takes no {Look|--noisy, --recipe, --fonts or --copies}")
	case !(o.Test >= 0 && o.Test <= 1):
		return fmt.Errorf("the test share must be from 0 to 1, not %g", o.Test)
	case !(o.PatchCover >= 0 && o.PatchCover < 1):
		return fmt.Errorf("the patch cover must be at least 0 and less than 1, not %g", o.PatchCover)
	}
	return nil
}

// job is all that is known before the first image.
type job struct {
	Options
	source   *source
	splits   *splitter
	look     *look.Look
	counts   balancer
	passages int64
}

// Build writes the dataset. A question whose answer cannot be located is set aside with the reason.
func Build(ctx context.Context, options Options, out datasets.Output) (datasets.Summary, error) {
	j := &job{Options: options, counts: balancer{}}
	if err := j.prepare(ctx); err != nil {
		return datasets.Summary{}, err
	}
	table.NoteLeftOut(out.Warnings, j.source.leftOut)
	dataset := datasets.Dataset[passage, Row]{
		Kind: datasetKind, Noun: "contexts", Width: j.look.Width, Height: j.look.Height,
		Description: "Each image shows a question above a window on its context, after section 5.2 of PHD (Borenstein et al., 2023). " +
			"The texts, answers and scans keep the terms of their source.",
		Units: j.splits.apply(j.source.passages()), Count: j.passages, ShardSize: shardSize, Sources: slices.Clone(j.Data),
		NewMaker: func() (datasets.Maker[passage, Row], error) { return newMaker(j, out) },
	}
	if j.Balance {
		dataset.Units = j.counts.apply(dataset.Units)
	}
	if err := j.describe(ctx, &dataset); err != nil {
		return datasets.Summary{}, err
	}
	return datasets.Run(ctx, dataset, out)
}

// shardSize gives about 10,000 rows of SQuAD.
const shardSize = 1000

func (j *job) prepare(ctx context.Context) (err error) {
	if err := j.Check(); err != nil {
		return err
	}
	j.source, err = openSource(j.Data, j.Attributes)
	if err != nil {
		return err
	}
	j.look, err = look.Open(j.Look)
	if err != nil {
		return err
	}
	if j.look.Width%page.PatchSide != 0 || j.look.Height%page.PatchSide != 0 {
		return fmt.Errorf("the recipe's pages of %d by %d pixels are not whole patches of %d", j.look.Width, j.look.Height, page.PatchSide)
	}
	if j.Scans != "" {
		j.source.scans, err = openScans(j.Scans)
		if err != nil {
			return err
		}
	}
	j.splits, err = newSplitter(ctx, j.source.passages(), j.Test)
	if err != nil {
		return err
	}
	return j.survey(ctx)
}

// survey reads the source once, so that a file that cannot be read stops the build before anything
// is written.
func (j *job) survey(ctx context.Context) error {
	var firstFault error
	for p, err := range j.splits.apply(j.source.passages()) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		j.passages++
		j.counts.count(p)
		if fault := cmp.Or(p.fault, p.questions[0].fault); firstFault == nil && fault != nil {
			firstFault = fmt.Errorf("%s: %w", p.questions[0].place, fault)
		}
		for i := range p.questions {
			j.look.Note(p.questions[i].text)
		}
		if j.Scans == "" {
			j.look.Note(p.text)
		} else if p.fault == nil {
			if err := j.source.scans.note(p.scan); err != nil {
				return err
			}
		}
	}
	switch {
	case j.passages == 0:
		return fmt.Errorf("%s: there are no questions", strings.Join(j.Data, ", "))
	case len(j.counts) == 0:
		return fmt.Errorf("no question can be used; the first is %w", firstFault)
	case j.Balance:
		return j.counts.check()
	}
	return nil
}

// describe fills in what the manifest records.
func (j *job) describe(ctx context.Context, dataset *datasets.Dataset[passage, Row]) error {
	questionFonts, err := window.Fonts()
	if err != nil {
		return err
	}
	settings, fonts, err := j.look.Describe(questionFonts)
	if err != nil {
		return err
	}
	settings["task"], settings["align"], settings["balance"] = "squad", cmp.Or(j.Align, Exact), j.Balance
	settings["patch_cover"], settings["attributes"] = j.PatchCover, j.Attributes
	dataset.Settings, dataset.Fonts = settings, fonts
	for _, f := range j.source.files {
		input, err := store.HashFile(f.path)
		if err != nil {
			return err
		}
		dataset.Inputs, dataset.Sources = append(dataset.Inputs, input), append(dataset.Sources, f.path)
	}
	needsOCR := j.Align == Tesseract || j.Align == Reader
	if scans := j.source.scans; scans != nil {
		settings["align"], settings["test"] = cmp.Or(j.Align, Files+" or "+Tesseract), j.Test
		dataset.Inputs = append(dataset.Inputs, store.Input{Name: "scans", SHA256: hex.EncodeToString(scans.digest[:])})
		dataset.Sources = slices.Concat(dataset.Sources, []string{j.Scans}, scans.files)
		needsOCR = needsOCR || j.Align == "" && scans.lacksLayouts
	}
	if needsOCR || j.Scans != "" {
		settings["ocr_languages"] = j.OCR.Languages
	}
	if needsOCR {
		tools, err := ocr.Check(ctx, j.OCR)
		dataset.Tools = tools
		return err
	}
	return nil
}
