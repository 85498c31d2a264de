package files_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/scans"
	"foxing/datasets/squad"
	"foxing/datasets/store"
	"foxing/datasets/synthetic"
	"foxing/internal/files"
	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/page"
	"foxing/pipeline"
	"foxing/recipe"
	"foxing/scan"
)

var errDown = errors.New("the server is down")

// flaky is a bucket in memory that fails at one step and at no other, so that only the error itself can end a run.
type flaky struct {
	mutex         sync.Mutex
	objects       map[string]string
	steps, failAt int
}

func newFlaky(objects map[string]string, failAt int) *flaky {
	b := &flaky{objects: maps.Clone(objects), failAt: failAt}
	files.UseBuckets(func(string) (files.Client, error) { return b, nil })
	return b
}

func (b *flaky) step(request func() error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.steps++
	if b.steps == b.failAt {
		return errDown
	}
	return request()
}

func (b *flaky) get(key string) (data string, _ error) {
	err := b.step(func() error {
		found, ok := b.objects[key]
		if !ok {
			return fs.ErrNotExist
		}
		data = found
		return nil
	})
	return data, err
}

func (b *flaky) Stat(key string) (files.Object, error) {
	data, err := b.get(key)
	return files.Object{Key: key, Size: int64(len(data))}, err
}

func (b *flaky) List(prefix string) ([]files.Object, error) {
	found := map[string]files.Object{}
	err := b.step(func() error {
		for key, data := range b.objects {
			if rest, ok := strings.CutPrefix(key, prefix); ok {
				name := strings.SplitAfter(rest, "/")[0]
				found[name] = files.Object{Key: prefix + name, Size: int64(len(data))}
			}
		}
		return nil
	})
	return slices.Collect(maps.Values(found)), err
}

// Read takes a second step in the middle of the data.
func (b *flaky) Read(key string, offset, length int64) (io.ReadCloser, error) {
	data, err := b.get(key)
	if err != nil {
		return nil, err
	}
	data = data[offset:]
	if length >= 0 {
		data = data[:min(int(length), len(data))]
	}
	half := len(data) / 2
	return io.NopCloser(io.MultiReader(strings.NewReader(data[:half]), midway{b}, strings.NewReader(data[half:]))), nil
}

type midway struct{ bucket *flaky }

func (m midway) Read([]byte) (int, error) { return 0, m.bucket.step(func() error { return io.EOF }) }

func (b *flaky) Write(key string, data *io.SectionReader) error {
	return b.step(func() error {
		whole, err := io.ReadAll(data)
		b.objects[key] = string(whole)
		return err
	})
}

func (b *flaky) Delete(key string) error {
	return b.step(func() error {
		delete(b.objects, key)
		return nil
	})
}

// results leaves out the ledger, which also has the files that a run was about to write.
func (b *flaky) results() map[string]string {
	results := maps.Clone(b.objects)
	maps.DeleteFunc(results, func(key, _ string) bool { return strings.Contains(key, files.Ledger) })
	return results
}

// provisional matches the records that a run extends or removes as it goes.
var provisional = regexp.MustCompile(`/pending/|/probes\.json`)

// failEachStep has a command meet an outage at each of its steps in turn. The command must end with that
// error and no warning, and write no file that a whole run would not. It returns what a whole run leaves.
func failEachStep(t *testing.T, name string, before map[string]string, command func(warnings io.Writer) error) map[string]string {
	t.Helper()
	whole := newFlaky(before, 0)
	var usual bytes.Buffer
	testenv.Check(t, command(&usual))
	for step := 1; step <= whole.steps; step++ {
		var warnings bytes.Buffer
		bucket := newFlaky(before, step)
		if err := command(&warnings); !errors.Is(files.Outage(err), errDown) || !strings.HasPrefix(usual.String(), warnings.String()) {
			t.Errorf("%s, step %d of %d: got the error %v and the warnings %q", name, step, whole.steps, err, &warnings)
		}
		for key, data := range bucket.results() {
			if data != before[key] && data != whole.objects[key] && !provisional.MatchString(key) {
				t.Errorf("%s, step %d of %d: %s is not as a whole run leaves it", name, step, whole.steps, key)
			}
		}
	}
	return whole.objects
}

func TestAnOutageEndsARunOnText(t *testing.T) {
	defer files.UseBuckets(nil)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	inputs := map[string]string{
		"books/a.txt":   "To be sold: a sloop.\n",
		"books/b.jsonl": `{"text": "Lost: a silver watch."}` + "\n",
		"notices.csv":   "text,label\nTo be sold: a sloop,sale\nLost: a silver watch,loss\n",
		"dev.json": `{"data": [{"paragraphs": [{"context": "It sails on Monday.", "qas": ` +
			`[{"question": "When?", "answers": [{"text": "Monday", "answer_start": 12}]}]}]}]}`,
	}
	failEachStep(t, "glue", inputs, func(warnings io.Writer) error {
		_, err := glue.Build(t.Context(), glue.Options{Data: []string{"s3://b/notices.csv"}}, datasets.Output{Stream: io.Discard, Warnings: warnings})
		return err
	})
	failEachStep(t, "squad", inputs, func(warnings io.Writer) error {
		_, err := squad.Build(t.Context(), squad.Options{Data: []string{"s3://b/dev.json"}}, datasets.Output{Stream: io.Discard, Warnings: warnings})
		return err
	})
	options := synthetic.Options{Recipe: testenv.Must(recipe.Load("clean")), Text: []string{"s3://b/books"}, Count: 1}
	failEachStep(t, "generate", inputs, func(warnings io.Writer) error {
		_, err := synthetic.Generate(t.Context(), options, datasets.Output{Stream: io.Discard, Warnings: warnings})
		return err
	})
}

// issue holds a METS file and two pages, one of them with no extension. Small squares in rows pass for text.
func issue() map[string]string {
	im := page.NewImage(200, 160, 1)
	for y := 20; y < 140; y++ {
		for x := 20; x < 180 && y%20 < 10; x++ {
			if (x+(y/20)*(y/20)*7)%11 < 8 {
				im.Row(y)[x] = 0
			}
		}
	}
	outline := page.Box{X0: 20, Y0: 20, X1: 180, Y1: 140}.Quad()
	l := layout.Layout{Width: 200, Height: 160, Regions: []layout.Region{{Polygon: outline[:], Text: "Lost"}}}
	image := string(new(png.Encoder).Encode(nil, im))
	return map[string]string{
		"in/1.png": image, "in/1.json": "{}", "in/1.gt.txt": "Lost", "in/page/1.xml": string(markup.MarshalPAGE(&l, "", time.Time{})), "in/2": image,
		"in/mets.xml": `<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink"><fileSec><fileGrp>` +
			`<file ID="a"><FLocat xlink:href="1.png"/></file></fileGrp></fileSec>` +
			`<structMap TYPE="PHYSICAL"><div><div TYPE="page"><fptr FILEID="a"/></div></div></structMap></mets>`,
	}
}

func TestAnOutageEndsARunOnScans(t *testing.T) {
	testenv.Need(t, vips.Available() == nil, "libvips")
	defer files.UseBuckets(nil)
	input := scan.Input{Paths: []string{"s3://b/in"}}
	layouts := func(warnings io.Writer) error {
		_, err := scan.WriteLayouts(t.Context(), scan.LayoutOptions{Input: input, Output: scan.Output{Folder: "s3://b/out", Workers: 1, Warnings: warnings}})
		return err
	}
	failEachStep(t, "layout again", failEachStep(t, "layout", issue(), layouts), layouts)

	clean := testenv.Must(recipe.Load("clean"))
	failEachStep(t, "degrade", issue(), func(warnings io.Writer) error {
		_, err := scan.Degrade(t.Context(), scan.DegradeOptions{Input: input, Recipe: clean, Output: scan.Output{Folder: "s3://b/out", Workers: 1, Warnings: warnings}})
		return err
	})
	failEachStep(t, "crop", issue(), func(warnings io.Writer) error {
		_, err := scans.Crop(t.Context(), scans.CropOptions{Input: input}, datasets.Output{Stream: io.Discard, Channels: 1, Warnings: warnings})
		return err
	})
}

func TestAnOutageEndsARunOnADataset(t *testing.T) {
	defer files.UseBuckets(nil)
	const url = "s3://b/out"
	type row struct{ Text string }
	build := func(overwrite bool) func(io.Writer) error {
		dataset := datasets.Dataset[int64, row]{Kind: "blanks", Width: 8, Height: 8, Units: pipeline.Numbers(0, 2), Count: 2, ShardSize: 1}
		dataset.NewMaker = func() (datasets.Maker[int64, row], error) {
			return datasets.MakerFunc[int64, row](func(_ context.Context, number, _ int64, out *datasets.Rows[row]) error {
				return out.Add(number, store.Train, page.NewImage(8, 8, 1), &row{"blank"})
			}), nil
		}
		return func(warnings io.Writer) error {
			_, err := datasets.Run(t.Context(), dataset, datasets.Output{Folder: url, Overwrite: overwrite, Warnings: warnings})
			return err
		}
	}
	made := failEachStep(t, "write", map[string]string{}, build(false))
	failEachStep(t, "resume", made, build(false))
	failEachStep(t, "overwrite", made, build(true))
	failEachStep(t, "verify", made, func(io.Writer) error {
		_, err := datasets.Verify(t.Context(), url, nil)
		return err
	})
	failEachStep(t, "read", made, func(io.Writer) error {
		dataset, err := store.Open(url)
		if err == nil {
			_, err = store.Read[row](dataset.Groups(store.Train)[0])
		}
		return err
	})
}
