package trainer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/datasets/synthetic"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/reading"
	"foxing/recipe"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/reader"
)

// A reader's second stage learns from real scans. They first become datasets with letters, in this
// folder of the run.
const lessonsFolder = "lessons"

// Synthetic pages keep a reader from forgetting what the scans happen to lack, and from growing sure
// of its own mistakes.
const (
	syntheticPages = 1000
	syntheticShare = 0.3
)

// lessons is what the real lines of a second stage say.
type lessons struct {
	characters string   // empty if the run has no real lines
	text       []string // of the reader's own readings
	words      reading.Vocabulary
}

// lessonsAdvice says how a second stage gets a score. Its own readings would only flatter it.
const lessonsAdvice = "only transcribed lines can be held out, so add some from several scans, with .gt.txt or in layout files"

// withLessons puts datasets with letters in the place of a reader's data that has none.
func withLessons(ctx context.Context, o RunOptions) (RunOptions, error) {
	unlettered := func(path string) bool {
		dataset, err := store.Open(path)
		return path != feed.Stdin && (err != nil || !dataset.Has("letters"))
	}
	if !isReader(cmp.Or(o.Init, o.Out)) || !slices.ContainsFunc(o.Data, unlettered) {
		return o, nil
	}
	if o.Init == "" {
		return o, option.Errorf("%s learns from what another reader read in the scans; to resume it, give the same {Init|--init}", o.Out)
	}
	teacher, err := reader.Open(ctx, o.Init)
	if err != nil {
		return o, err
	}
	defer teacher.Close()
	o.Data, o.lessons.words = slices.Clone(o.Data), reading.Vocabulary{}
	var rows []float64
	for i, path := range o.Data {
		if !unlettered(path) {
			continue
		}
		o.Data[i] = filepath.Join(o.Out, lessonsFolder, strconv.Itoa(i+1))
		made, err := teacher.WriteLessons(ctx, path, datasets.Output{Folder: o.Data[i], Progress: o.Log, Warnings: o.Log})
		if err != nil {
			return o, fmt.Errorf("reading %s: %w", path, err)
		}
		if made.Rows[store.Train] == 0 {
			return o, fmt.Errorf("%s: there is nothing to learn, since %s read nothing there with confidence, and no transcription fits its line; "+
				"check the transcriptions, or start from a reader of that script", path, o.Init)
		}
		if err := o.lessons.add(o.Data[i]); err != nil {
			return o, err
		}
		rows = append(rows, float64(made.Rows[store.Train]))
	}
	if len(rows) < len(o.Data) { // the user brings synthetic pages of their own
		return o, nil
	}
	return withSyntheticPages(ctx, o, rows)
}

func isReader(name string) bool {
	if checkpoint.HasModel(name) || checkpoint.HasState(name) {
		n, err := checkpoint.ReadNetwork(name)
		return err == nil && n.Config.Family == model.Lettering
	}
	return name == reader.BuiltIn
}

// add takes in the text of a dataset of real lines.
func (l *lessons) add(path string) error {
	dataset, err := store.Open(path)
	if err != nil {
		return err
	}
	type columns struct {
		Issue string
		Words []reading.Word
	}
	for _, group := range dataset.Groups(store.Train) {
		rows, err := store.Read[columns](group)
		if err != nil {
			return err
		}
		for _, row := range rows {
			var words []string
			for _, word := range row.Words {
				words = append(words, word.Text)
			}
			l.words.Add(row.Words)
			text := strings.Join(words, " ")
			l.characters = reading.Extended(l.characters, text)
			if row.Issue == "" {
				l.text = append(l.text, text)
			}
		}
	}
	return nil
}

// withSyntheticPages adds pages of the recipe reading. Their text is that which was read in the scans,
// so that they are in the right language and script.
func withSyntheticPages(ctx context.Context, o RunOptions, rows []float64) (RunOptions, error) {
	const rowsToAParagraph = 8
	options := synthetic.Options{Count: syntheticPages}
	if len(o.lessons.text) >= rowsToAParagraph {
		var text strings.Builder
		for paragraph := range slices.Chunk(o.lessons.text, rowsToAParagraph) {
			text.WriteString(strings.Join(paragraph, " ") + "\n\n")
		}
		options.Text = []string{filepath.Join(o.Out, lessonsFolder, "text.txt")}
		if err := new(files.Guard).Write(options.Text[0], []byte(text.String())); err != nil {
			return o, err
		}
	}
	var err error
	options.Recipe, err = recipe.Load("reading")
	if err != nil {
		return o, err
	}
	folder := filepath.Join(o.Out, lessonsFolder, "synthetic")
	if _, err := synthetic.Generate(ctx, options, datasets.Output{Folder: folder, Channels: 1, Seed: o.Seed, Progress: o.Log}); err != nil {
		return o, err
	}
	if len(o.Weights) == 0 {
		o.Weights = rows
	}
	var ofScans float64
	for _, weight := range o.Weights {
		ofScans += weight
	}
	o.Data, o.Weights = append(o.Data, folder), append(slices.Clone(o.Weights), ofScans*syntheticShare/(1-syntheticShare))
	return o, nil
}
