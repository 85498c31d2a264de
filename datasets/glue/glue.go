// Package glue builds Visual GLUE: each row of a GLUE task, or of a user's own table of texts and
// labels, as a picture of its one or two sentences.
package glue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/table"
	"foxing/ocr"
	"foxing/synth/strip"
)

// datasetKind is what the manifest calls these datasets.
const datasetKind = "Visual GLUE"

// All is the name of the nine tasks together.
const All = "all"

// Options say what to build.
type Options struct {
	// Task is one of [Tasks] or [All]. Any other name is that of a user's own table. Without one,
	// the task is named after the data.
	Task string
	Data []string // the GLUE folder, one task's folder, or files
	// Look with a strip recipe draws each row on one line, and otherwise on a page.
	Look  look.Options
	Strip StripOptions
	OCR   *ocr.Options // if set, each image is read into the column ocr_text

	// For a user's own table. What is left out is worked out from the table.
	TextColumns []string
	LabelColumn string
	Classes     []string
	Regression  bool
	Validation  float64 // the share of the training rows to hold out
}

// Row is the columns besides the image. Label is a class, or a value for regression.
type Row[Label int64 | float32] struct {
	Task        string
	Row         int64 // in the source's split, from 0
	Copy        int32
	Label       *Label
	Sentence1   string  `column:"sentence1"`
	Sentence2   *string `column:"sentence2"`
	Truncated   bool
	TextPatches int32  // the patches down to the last row of text, or to a strip's end patch
	OCRText     string `column:"ocr_text"`
}

// Check names the first option that cannot be used.
func (o Options) Check(out datasets.Output) error {
	all := strings.EqualFold(o.Task, All)
	switch {
	case len(o.Data) == 0:
		return errors.New("there is no data to read")
	case all && (len(o.Data) > 1 || out.Stream != nil):
		return option.Errorf("{Task|--task} all reads one GLUE folder, and writes a folder for each task under {Folder|--out}")
	case len(o.TextColumns) > 2:
		return fmt.Errorf("a row has one or two text columns, not %d", len(o.TextColumns))
	case o.Regression && len(o.Classes) > 0:
		return errors.New("a regression has no classes")
	case (o.Regression || len(o.Classes) > 0) && (all || !o.task().own):
		return option.Errorf("the labels of GLUE's tasks are fixed; give your own table another {Task|--task} name")
	case !(o.Validation >= 0 && o.Validation < 1):
		return fmt.Errorf("the validation share must be at least 0 and less than 1, not %g", o.Validation)
	}
	return o.checkStrips()
}

func (o Options) task() task { return taskNamed(cmp.Or(o.Task, guessTask(o.Data[0]))) }

// Build writes the dataset. For [All] it writes one under out.Folder for each task that it finds,
// and the summary counts only their units and rejects.
func Build(ctx context.Context, options Options, out datasets.Output) (datasets.Summary, error) {
	var total datasets.Summary
	if err := options.Check(out); err != nil {
		return total, err
	}
	if !strings.EqualFold(options.Task, All) {
		return buildTask(ctx, options, out)
	}
	names, err := tasksIn(options.Data[0])
	if err != nil {
		return total, err
	}
	root := out.Folder
	for _, options.Task = range names {
		out.Folder = files.Join(root, options.Task)
		summary, err := buildTask(ctx, options, out)
		total.Units, total.Rejects = total.Units+summary.Units, total.Rejects+summary.Rejects
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// job is all that is known of a task before its first image.
type job struct {
	Options
	task    task
	source  *source
	labels  labelling
	look    *look.Look
	strip   *strip.Style // nil for pages
	rows    int64
	leftOut []string // of the folders
	tools   map[string]string
}

func buildTask(ctx context.Context, options Options, out datasets.Output) (datasets.Summary, error) {
	j := &job{Options: options, task: options.task()}
	if err := j.prepare(ctx); err != nil {
		return datasets.Summary{}, err
	}
	table.NoteLeftOut(out.Warnings, j.leftOut)
	if j.labels.classes == nil {
		return run[float32](ctx, j, out)
	}
	return run[int64](ctx, j, out)
}

func (j *job) prepare(ctx context.Context) error {
	if j.OCR != nil {
		tools, err := ocr.Check(ctx, *j.OCR)
		if err != nil {
			return err
		}
		j.tools = tools
	}
	inputs, leftOut, err := findInputs(j.Data, j.task)
	if err != nil {
		return err
	}
	j.leftOut = leftOut
	j.source, err = openSource(inputs, columnFinder{j.task, j.TextColumns, j.LabelColumn})
	if err != nil {
		return err
	}
	open := look.Open
	j.strip = j.stripStyle(j.task)
	if j.strip != nil {
		open = look.OpenStrips
	}
	j.look, err = open(j.Look)
	if err != nil {
		return err
	}
	return j.survey(ctx)
}

// survey reads the source once for its rows, characters and classes, so that a file that cannot be
// read stops the build before anything is written.
func (j *job) survey(ctx context.Context) error {
	var labels census
	var firstFault error
	usable := false
	// GLUE's own splits stay as they were published, so that scores compare with others'.
	findsRepeats := j.task.own && j.source.files[len(j.source.files)-1].split != store.Train
	for e, err := range j.source.examples() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		j.rows++
		for _, text := range e.texts {
			j.look.Note(text)
		}
		if e.fault != nil {
			firstFault = cmp.Or(firstFault, fmt.Errorf("%s: %w", e.place, e.fault))
			continue
		}
		usable = true
		// A test set without labels has no score to flatter, and may well be the whole collection.
		if value, _ := number(e.label); e.label == "" || e.testSet && value == noLabel {
			continue
		}
		if findsRepeats || j.Validation > 0 {
			j.source.splits.note(j.rows-1, e)
		}
		if j.task.own {
			labels.add(e.label)
		}
	}
	if !usable && firstFault != nil {
		return fmt.Errorf("no row can be used; the first is %w", firstFault)
	}
	err := j.chooseLabels(labels)
	if err == nil && findsRepeats {
		err = j.source.splits.findRepeats()
	}
	if err == nil && j.Validation > 0 {
		err = j.source.splits.holdOut(j.Validation, j.labels)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(j.Data, ", "), err)
	}
	return nil
}

func (j *job) chooseLabels(found census) (err error) {
	j.labels = labellingOf(j.task)
	switch {
	case j.rows == 0:
		err = errors.New("there are no rows")
	case !j.task.own, j.Regression:
	case len(j.Classes) > 0:
		j.labels.classes = j.Classes
	case j.source.storedClasses() != nil:
		j.labels.classes = j.source.storedClasses()
	default:
		j.labels.classes, err = found.classes()
	}
	j.labels.index()
	return err
}

func run[Label int64 | float32](ctx context.Context, j *job, out datasets.Output) (datasets.Summary, error) {
	paper := "section 5.1 of PHD (Borenstein et al., 2023)"
	if j.strip != nil {
		paper = "Appendix D of PTP (Gao et al., 2024)"
	}
	dataset := datasets.Dataset[example, Row[Label]]{
		Kind: datasetKind, Noun: "rows", Width: j.look.Width, Height: j.look.Height, Tools: j.tools,
		Description: "Each image shows the sentences of one row of a text task, after " + paper + ". " +
			"The texts and labels keep the terms of their source.",
		Units: j.source.examples(), Count: j.rows, Sources: slices.Clone(j.Data),
		NewMaker: func() (datasets.Maker[example, Row[Label]], error) { return newMaker[Label](ctx, j, out) },
	}
	var err error
	dataset.Settings, dataset.Fonts, err = j.look.Describe()
	if err != nil {
		return datasets.Summary{}, err
	}
	dataset.Settings["task"], dataset.Settings["regression"] = j.task.name, j.labels.classes == nil
	dataset.Settings["validation"] = j.Validation
	if j.strip != nil {
		dataset.Width, dataset.Height, dataset.Settings["render"] = j.strip.ImageWidth(), strip.Height, "strip"
		maps.Copy(dataset.Settings, j.strip.Settings())
	}
	first := j.source.files[0]
	dataset.Settings["text_columns"], dataset.Settings["label_column"] = first.textColumns(), j.LabelColumn
	if j.task.own && out.Progress != nil {
		fmt.Fprintf(out.Progress, "%s: texts from %q; %s\n", first.Path, first.textColumns(), j.labels)
	}
	if j.labels.classes != nil {
		dataset.ClassNames = map[string][]string{"label": j.labels.classes}
	}
	if j.OCR != nil {
		dataset.Settings["ocr_languages"], dataset.ShardSize = j.OCR.Languages, ocrShardSize
	} else {
		dataset.Omit, dataset.Batch = []string{"ocr_text"}, max(datasets.RowsPerBatch/j.look.Copies(store.Train), 1)
	}
	for _, f := range j.source.files {
		hashed, err := store.HashFile(f.Path)
		if err != nil {
			return datasets.Summary{}, err
		}
		dataset.Inputs, dataset.Sources = append(dataset.Inputs, hashed), append(dataset.Sources, f.Path)
	}
	return datasets.Run(ctx, dataset, out)
}

// ocrShardSize makes a shard, which is what an interrupted run loses, a few minutes' work.
const ocrShardSize = 2000
