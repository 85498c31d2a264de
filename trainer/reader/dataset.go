package reader

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/pixel"
	"foxing/internal/reading"
	"foxing/layout"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

// lessonRow is the columns of a few real lines.
type lessonRow struct {
	// Issue keeps the transcribed lines of a scan on one side of a split. The reader's own readings
	// have none, and so are never validated on, which would flatter it.
	Issue string
	reading.Lettering
}

// lessonsToAUnit spaces the indices of the rows.
const lessonsToAUnit = 10_000_000

// WriteLessons makes a dataset with letters out of scans, line images or a dataset of crops. Lines that
// have a transcription, in a .gt.txt or a layout file, are labelled by it. Of the others it keeps
// the words that the model is sure of.
func (m *Model) WriteLessons(ctx context.Context, path string, out datasets.Output) (datasets.Summary, error) {
	out.Channels = 1
	if crops, err := store.Open(path); err == nil && (crops.Manifest == nil || crops.Manifest.Format != store.Files) {
		return m.lessonsOfCrops(ctx, path, crops, out)
	}
	input := scan.Input{Paths: []string{path}, Notes: out.Warnings}
	scans, err := input.Find()
	if err != nil {
		return datasets.Summary{}, err
	}
	var sources []string
	for _, s := range scans {
		layouts, err := (&archive.Layouts{Scan: s}).Files()
		if err != nil {
			return datasets.Summary{}, err
		}
		truth, err := s.Transcription()
		if err != nil {
			return datasets.Summary{}, err
		}
		sources = append(append(sources, s.Path), layouts...)
		if truth != "" {
			sources = append(sources, truth)
		}
	}
	const scansToAShard = 200
	dataset := datasets.Dataset[archive.Scan, lessonRow]{Noun: "files", Units: pipeline.Each(scans), Count: int64(len(scans)), ShardSize: scansToAShard}
	dataset.NewMaker = func() (datasets.Maker[archive.Scan, lessonRow], error) {
		pages := &scan.Reader{Input: input, Grey: true}
		return datasets.MakerFunc[archive.Scan, lessonRow](func(ctx context.Context, number int64, s archive.Scan, rows *datasets.Rows[lessonRow]) error {
			index := number * lessonsToAUnit
			return pages.Read(ctx, s, rows.Reject, func(p *scan.Page) error {
				l, err := layoutOf(p)
				if err != nil {
					return err
				}
				return m.addLessons(ctx, p.Image, l, s.Name, &index, rows)
			})
		}), nil
	}
	return run(ctx, m, dataset, sources, out)
}

// layoutOf takes an image with a transcription of one line for that line.
func layoutOf(p *scan.Page) (*layout.Layout, error) {
	truth, err := p.Scan.Transcription()
	if err != nil {
		return nil, err
	}
	if truth != "" && p.Given == nil {
		data, err := files.ReadFile(truth)
		text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
		switch {
		case err != nil:
			return nil, err
		case strings.ToValidUTF8(text, "") != text:
			return nil, scan.Unfit(errors.New("its transcription is not UTF-8"))
		case !strings.ContainsAny(text, "\r\n"):
			return layout.OneLine(p.Image.Width, p.Image.Height, text), nil
		}
	}
	return p.Layout()
}

func (m *Model) lessonsOfCrops(ctx context.Context, path string, crops *store.Dataset, out datasets.Output) (datasets.Summary, error) {
	if err := crops.Whole(); err != nil {
		return datasets.Summary{}, err
	}
	var sources []string
	for _, group := range crops.Groups(store.Train) {
		if len(sources) == 0 || sources[len(sources)-1] != group.Path {
			sources = append(sources, group.Path)
		}
	}
	dataset := datasets.Dataset[store.Image, lessonRow]{Noun: "images", Units: imagesOf(crops), Count: crops.Rows(store.Train)}
	dataset.NewMaker = func() (datasets.Maker[store.Image, lessonRow], error) {
		var im page.Image
		return datasets.MakerFunc[store.Image, lessonRow](func(ctx context.Context, number int64, stored store.Image, rows *datasets.Rows[lessonRow]) error {
			if err := stored.Decode(&im); err != nil {
				return fmt.Errorf("%s, row %d: %w", path, number, err)
			}
			return m.addLessons(ctx, pixel.Grey(im), layout.Block(im.Width, im.Height), "", new(number*lessonsToAUnit), rows)
		}), nil
	}
	return run(ctx, m, dataset, sources, out)
}

func imagesOf(crops *store.Dataset) iter.Seq2[store.Image, error] {
	return func(yield func(store.Image, error) bool) {
		for _, group := range crops.Groups(store.Train) {
			rows, err := store.Read[struct{ Image store.Image }](group)
			if err != nil {
				yield(store.Image{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row.Image, nil) {
					return
				}
			}
		}
	}
}

func run[Unit any](ctx context.Context, m *Model, dataset datasets.Dataset[Unit, lessonRow], sources []string, out datasets.Output) (datasets.Summary, error) {
	checksum, err := archive.Checksum(sources...)
	if err != nil {
		return datasets.Summary{}, err
	}
	dataset.Kind, dataset.Sources, dataset.Settings = "lessons for a reader", sources, map[string]any{"reader": m.id, "sources": checksum}
	dataset.Description = "Real lines, straightened and brought to one size, with the place of each letter. Rows with an `issue` " +
		"follow a transcription. The others are model-labelled, and the words of which the reader was unsure are rubbed out."
	return datasets.Run(ctx, dataset, out)
}

// addLessons adds the rows of one page, from an index on.
func (m *Model) addLessons(ctx context.Context, grey page.Image, l *layout.Layout, source string, index *int64, rows *datasets.Rows[lessonRow]) error {
	misfits, err := m.lessons(ctx, grey, l, func(sheet *reading.Sheet, transcribed bool) error {
		row, kind := lessonRow{Lettering: sheet.Lettering}, "words that the reader is sure of"
		if transcribed {
			row.Issue, kind = source, "words of transcriptions"
		}
		rows.Tally(kind, int64(len(sheet.Words)))
		*index++
		return rows.Add(*index, store.Train, sheet.Draw(), &row)
	})
	rows.Tally("transcribed lines left out, as their text does not fit them", misfits)
	return err
}
