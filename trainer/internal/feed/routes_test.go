package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/scans"
	"foxing/datasets/squad"
	"foxing/datasets/store"
	"foxing/datasets/synthetic"
	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/recipe"
	"foxing/scan"
	"foxing/synth/corpus"
)

// A maker writes one dataset, to a folder or a stream.
type maker func(datasets.Output) (datasets.Summary, error)

// A route is datasets on their way into the trainer.
type route struct {
	name    string
	folders []maker
	pipe    maker
	scored  bool
}

// Each paragraph, text and scan of the inputs has a mark of its own. This reads them back, by row.
type marks func(t *testing.T, dataset *store.Dataset) map[int64][]string

// sidesOf draws every training row, and returns them and the validation rows.
func (r route) sidesOf(t *testing.T) (f *Feed, training, validation []Sample, folderOf map[string]string) {
	write := func(dataset maker) string {
		path := filepath.Join(t.TempDir(), "data")
		_, err := dataset(datasets.Output{Folder: path, Channels: 1})
		testenv.Check(t, err)
		return path
	}
	options, folderOf := Options{}, map[string]string{}
	for _, dataset := range r.folders {
		path := write(dataset)
		options.Data, folderOf[path] = append(options.Data, path), path
	}
	if r.pipe != nil {
		var stream bytes.Buffer
		_, err := r.pipe(datasets.Output{Stream: &stream, Channels: 1})
		testenv.Check(t, err)
		options.Data, options.Stdin, folderOf["."] = append(options.Data, Stdin), &stream, write(r.pipe)
	}
	f, err := Open(t.Context(), options)
	testenv.Check(t, err)
	testenv.Check(t, f.Start(t.Context(), 1000, History{}))
	validation = f.Validation
	for batch, err := range f.Batches(1, 600) { // several epochs of the folders, or all of the pipe
		testenv.Check(t, err)
		training, validation = append(training, batch.Samples...), append(validation, batch.Validation...)
		if batch.End != nil && r.pipe == nil {
			t.Fatal(batch.End)
		}
	}
	return f, training, validation, folderOf
}

func (r route) check(t *testing.T, read marks) {
	t.Run(r.name, func(t *testing.T) {
		f, training, validation, folderOf := r.sidesOf(t)
		shown := map[string]map[int64][]string{}
		for origin, folder := range folderOf {
			shown[origin] = read(t, testenv.Must(store.Open(folder)))
		}
		trained := map[string]bool{}
		for _, sample := range training {
			for _, mark := range shown[filepath.Dir(sample.Origin)][sample.Index] {
				trained[mark] = true
			}
		}
		for _, sample := range validation {
			for _, mark := range shown[filepath.Dir(sample.Origin)][sample.Index] {
				if trained[mark] {
					t.Fatalf("%s is for validation, and shows %s, which is trained on", sample, mark)
				}
			}
		}
		if len(trained) == 0 || r.scored != (len(validation) > 0) || !r.scored && f.Advice() == "" {
			t.Errorf("%d marks are trained on, and %d rows validated on; %q", len(trained), len(validation), f.Notes)
		}
	})
}

func marksIn[Columns any](of func(Columns) []string) marks {
	return func(t *testing.T, dataset *store.Dataset) map[int64][]string {
		found := map[int64][]string{}
		for sample, err := range InOrder[Columns](dataset, 0, dataset.Splits()...) {
			testenv.Check(t, err)
			found[sample.Index] = of(sample.Note.(Columns))
		}
		return found
	}
}

// marked returns a text that repeats its mark, so that any piece of it shows which text it is.
func marked(number, words int) string {
	return strings.TrimSpace(strings.Repeat(fmt.Sprintf("x%03dx ", number), words))
}

func wholeMarks(texts ...string) []string {
	return slices.DeleteFunc(strings.Fields(strings.Join(texts, " ")), func(word string) bool { return len(word) != 5 || word[0] != 'x' })
}

func writeFile(t *testing.T, path, text string) string {
	testenv.Check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestNoParagraphIsOnBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	books := func(first int) string {
		folder := t.TempDir()
		for book := range 20 { // every book also quotes a paragraph of another
			quoted := first + random.IntN(60)
			var text string
			for _, number := range []int{first + 3*book, first + 3*book + 1, first + 3*book + 2, quoted} {
				text += marked(number, 40) + "\n\n"
			}
			writeFile(t, filepath.Join(folder, fmt.Sprint(book, ".txt")), text)
		}
		return folder
	}
	ours, others := books(0), books(100)
	typeset := func(name, text string, validation float64, seed uint64) maker {
		return func(out datasets.Output) (datasets.Summary, error) {
			r := testenv.Must(recipe.Load(name))
			r.Typesetting.Width, r.Typesetting.Height, out.Seed = 160, 160, seed
			options := synthetic.Options{Recipe: r, Text: []string{text}, Count: 60, Corpus: corpus.Options{Validation: validation}}
			return synthetic.Generate(t.Context(), options, out)
		}
	}
	whole, parted := typeset("clean", ours, 0, 0), typeset("clean", ours, 0.3, 1)
	for _, r := range []route{
		{"folder with a split", []maker{parted}, nil, true},
		{"folder without", []maker{whole}, nil, false},
		{"pipe with a split", nil, parted, true},
		{"pipe without", nil, whole, false},
		{"mixture parted alike", []maker{typeset("clean", ours, 0.3, 2)}, parted, true},
		{"mixture with all of the same text", []maker{parted}, whole, false},
		{"mixture with another share", []maker{parted, typeset("clean", ours, 0.1, 2)}, nil, false},
		{"mixture with other text", []maker{typeset("clean", others, 0, 0)}, parted, true},
	} {
		r.check(t, marksIn(func(row struct{ Text string }) []string { return wholeMarks(row.Text) }))
	}
}

func TestNoTextOfATableIsOnBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	table := func(first int) string { // sorted by class, with texts that come again in either column
		text := "premise,hypothesis,label\n"
		for row := range 60 {
			text += fmt.Sprintf("%s,%s,%c\n", marked(first+row/2, 3), marked(200+random.IntN(300), 2), 'a'+row/20)
		}
		return writeFile(t, filepath.Join(t.TempDir(), "pairs.csv"), text)
	}
	build := func(path string, validation float64) maker {
		return func(out datasets.Output) (datasets.Summary, error) {
			options := glue.Options{Data: []string{path}, TextColumns: []string{"premise", "hypothesis"}, Validation: validation}
			return glue.Build(t.Context(), options, out)
		}
	}
	first, overlapping := table(0), table(15)
	for _, r := range []route{
		{"folder with a split", []maker{build(first, 0.2)}, nil, true},
		{"folder without", []maker{build(first, 0)}, nil, true},
		{"pipe with a split", nil, build(first, 0.2), true},
		{"pipe without", nil, build(first, 0), false},
		{"mixture", []maker{build(first, 0), build(overlapping, 0.4)}, nil, true},
		{"mixture with a pipe", []maker{build(first, 0.4)}, build(overlapping, 0), true},
	} {
		r.check(t, marksIn(func(row Material) []string { return wholeMarks(row.Sentence1, *cmp.Or(row.Sentence2, new(""))) }))
	}

	_, training, validation, _ := route{folders: []maker{build(first, 0)}}.sidesOf(t)
	for name, side := range map[string][]Sample{"training": training, "validation": validation} {
		classes := map[float64]bool{}
		for _, sample := range side {
			classes[*sample.Label] = true
		}
		if len(classes) != 3 {
			t.Errorf("of a sorted table, %s has only the classes %v", name, classes)
		}
	}
}

func TestNoContextIsOnBothSides(t *testing.T) {
	text := "context,question,answer\n"
	for row := range 30 { // the questions on one context are far apart
		text += fmt.Sprintf("%s is here,%s %d?,here\n", marked(row%10, 5), marked(row%10, 1), row)
	}
	path := writeFile(t, filepath.Join(t.TempDir(), "questions.csv"), text)
	build := func(out datasets.Output) (datasets.Summary, error) {
		return squad.Build(t.Context(), squad.Options{Data: []string{path}}, out)
	}
	for _, r := range []route{{"folder", []maker{build}, nil, true}, {"pipe", nil, build, false}} {
		r.check(t, marksIn(func(row struct{ Question string }) []string { return wholeMarks(row.Question) }))
	}
}

// writeScan draws a column of dark bars on paper whose level is the scan's mark.
func writeScan(t *testing.T, path string, paper uint8) {
	im := image.NewGray(image.Rect(0, 0, 400, 600))
	for i := range im.Pix {
		im.Pix[i] = paper
		if x, y := i%400, i/400; x > 20 && x < 380 && y > 20 && y < 580 && y%20 < 10 && x%8 < 4 {
			im.Pix[i] = 0
		}
	}
	var file bytes.Buffer
	testenv.Check(t, png.Encode(&file, im))
	writeFile(t, path, file.String())
}

// paperOf reads a crop's mark from its pixels: the commonest level that is neither ink nor padding.
func paperOf(t *testing.T, dataset *store.Dataset) map[int64][]string {
	found := map[int64][]string{}
	for sample, err := range InOrder[struct{}](dataset, 0, dataset.Splits()...) {
		testenv.Check(t, cmp.Or(err, sample.Decode()))
		var counts [256]int
		for _, level := range sample.Image.Pix {
			counts[level]++
		}
		light := counts[200:255]
		found[sample.Index] = []string{fmt.Sprint("the paper ", 200+slices.Index(light, slices.Max(light)))}
	}
	return found
}

func TestNoScanIsOnBothSides(t *testing.T) {
	testenv.Need(t, vips.Available() == nil, "libvips")
	several, single := t.TempDir(), t.TempDir()
	for i := range 4 {
		writeScan(t, filepath.Join(several, fmt.Sprintf("scan-%c.png", 'a'+i)), uint8(205+8*i))
	}
	writeScan(t, filepath.Join(single, "alone.png"), 201)
	crop := func(folder string, validation float64, stride int) maker {
		return func(out datasets.Output) (datasets.Summary, error) {
			return scans.Crop(t.Context(), scans.CropOptions{Input: scan.Input{Paths: []string{folder}}, Validation: validation, Stride: stride}, out)
		}
	}
	for _, r := range []route{
		{"folder with a split", []maker{crop(several, 0.5, 128)}, nil, true},
		{"folder without", []maker{crop(several, 0, 128)}, nil, true},
		{"pipe with a split", nil, crop(several, 0.5, 128), true},
		{"pipe without", nil, crop(several, 0, 128), false},
		{"mixture with the same scans", []maker{crop(several, 0.5, 128), crop(several, 0, 200)}, nil, true},
		{"mixture with one scan", []maker{crop(several, 0, 128), crop(single, 0, 128)}, nil, true},
		{"mixture with a pipe of the same scans", []maker{crop(several, 0.5, 128)}, crop(several, 0, 200), true},
	} {
		r.check(t, paperOf)
	}
}
