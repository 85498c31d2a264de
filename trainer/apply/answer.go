package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/cell"
	"foxing/internal/files"
	"foxing/internal/window"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
	"foxing/trainer/internal/column"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/report"
)

// AnswerOptions put one question to scans of adverts, columns or whole pages.
type AnswerOptions struct {
	Options
	Scans    []string // files and folders
	Question string
	Out      string    // the folder for answers.csv and the saliency maps
	Rejects  io.Writer // lists the scans that could not be read; may be nil
}

// saliencySuffix ends the name of a map, so that it replaces no scan, and is not taken for one later.
const saliencySuffix = ".answer.png"

// Answer writes a saliency map for each page, and a table of all answers. It returns how many pages
// it set aside.
func Answer(ctx context.Context, options AnswerOptions) (rejects int, err error) {
	if strings.TrimSpace(options.Question) == "" {
		return 0, errors.New("the question is empty")
	}
	reader := scan.Reader{Input: scan.Input{Paths: options.Scans, Layout: scan.Detect, Notes: options.Log}}
	scans, err := reader.Find()
	if err != nil {
		return 0, err
	}
	scans = slices.DeleteFunc(scans, func(s archive.Scan) bool { return strings.HasSuffix(s.Path, saliencySuffix) })
	a := answerer{options: options, table: []byte("file,page,has_answer,x0,y0,x1,y1,confidence\n")}
	path := filepath.Join(options.Out, "answers.csv")
	if err := a.checkOutputs(path, scans); err != nil {
		return 0, err
	}
	a.model, err = inference.LoadForScans(ctx, inference.Options(options.Options), model.Answers)
	if err != nil {
		return 0, err
	}
	defer a.model.Close()
	a.composer, err = window.NewComposer(a.model.Config.ImageSide, a.model.Config.ImageSide)
	if err != nil {
		return 0, err
	}
	if _, err := a.composer.Strip(options.Question); err != nil {
		return 0, err
	}
	progress := pipeline.NewProgress(options.Log, "scans", int64(len(scans)))
	defer progress.Close()
	reject := func(source string, reason error) {
		fmt.Fprintf(cmp.Or(options.Rejects, io.Discard), "set aside %s: %v\n", source, reason)
		rejects++
	}
	for _, s := range scans {
		err = reader.Read(ctx, s, reject, func(p *scan.Page) error { return a.ask(ctx, p) })
		if err != nil {
			break // the answers so far are still written
		}
		progress.Add(1)
	}
	err = cmp.Or(err, a.guard.Write(path, a.table))
	if err == nil {
		progress.Println(fmt.Sprintf("%d of %d pages have an answer; see %s", a.answered, a.pages, path))
	}
	return rejects, err
}

type answerer struct {
	options         AnswerOptions
	model           *inference.Model
	composer        *window.Composer
	guard           files.Guard
	table           []byte
	pages, answered int
}

// checkOutputs refuses at the start what would be in the way later, as far as that is known.
func (a *answerer) checkOutputs(table string, scans []archive.Scan) error {
	for _, s := range scans {
		a.guard.Inputs = append(a.guard.Inputs, s.Path)
	}
	for _, s := range scans {
		if err := a.guard.Check(a.mapPath(s, 0, 1)); err != nil {
			return err
		}
	}
	return a.guard.Check(table)
}

func (a *answerer) mapPath(s archive.Scan, n, pages int) string {
	return filepath.Join(a.options.Out, s.PageStem(n, pages)+saliencySuffix)
}

// ask puts the question to each column of a page.
func (a *answerer) ask(ctx context.Context, p *scan.Page) error {
	var spots, found []report.Spot
	var highest float32
	for _, part := range column.Find(p.Image, a.model.Config.ImageSide) {
		windows, err := a.composer.OverScan(cutOut(p.Image, part), a.options.Question)
		if err != nil {
			return scan.Unfit(err)
		}
		within, err := a.spots(ctx, windows, part)
		if err != nil {
			return err
		}
		answers, strongest := groupAnswers(within)
		spots, found, highest = append(spots, within...), append(found, answers...), max(highest, strongest)
	}
	answers := a.record(p, distinct(found), highest)
	return report.SavePicture(&a.guard, a.mapPath(p.Scan, p.Index, p.Count), report.Saliency(p.Image, spots, answers))
}

// distinct puts the surest answers first, and leaves out those that were seen again where two parts overlap.
func distinct(found []report.Spot) (kept []report.Spot) {
	for _, answer := range slices.SortedStableFunc(slices.Values(found), surestFirst) {
		repeats := func(surer report.Spot) bool {
			return 2*column.Area(surer.Intersect(answer.Box)) > column.Area(answer.Box)
		}
		if !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, answer)
		}
	}
	return kept
}

// cutOut returns the pixels of a box.
func cutOut(im page.Image, box page.Box) page.Image {
	if box == im.Bounds() {
		return im
	}
	part := page.NewImage(int(box.X1-box.X0), int(box.Y1-box.Y0), im.Channels)
	for y := range part.Height {
		copy(part.Row(y), im.Row(int(box.Y0) + y)[int(box.X0)*im.Channels:])
	}
	return part
}

// spots returns every patch of the windows over a part of a scan as a box of the scan, with its probability.
func (a *answerer) spots(ctx context.Context, windows []window.Window, part page.Box) ([]report.Spot, error) {
	samples := make([]feed.Sample, len(windows))
	for i, w := range windows {
		samples[i] = feed.Sample{Image: w.Image, Labels: feed.Labels{TextPatches: int32(w.TextPatches)}, Note: w}
	}
	var spots []report.Spot
	err := a.model.Each(ctx, pipeline.Each(samples), func(sample feed.Sample, results [][]float32) error {
		w := sample.Note.(window.Window)
		for patch, probability := range results[objective.TaskOutput][:w.TextPatches] {
			if box := w.OnScan(a.model.Config.Grid().Box(patch)); !box.Empty() {
				box = page.Box{X0: part.X0 + box.X0, Y0: part.Y0 + box.Y0, X1: part.X0 + box.X1, Y1: part.Y0 + box.Y1}
				spots = append(spots, report.Spot{Box: box, Strength: probability})
			}
		}
		return nil
	})
	return spots, err
}

// record adds a page's answers to the table, or else one row without a box.
func (a *answerer) record(p *scan.Page, found []report.Spot, highest float32) []page.Box {
	row := func(has bool, box string, confidence float32) {
		a.table = fmt.Appendf(a.table, "%s,%d,%t,%s,%.4f\n", cell.File(p.Scan), p.Index+1, has, box, confidence)
	}
	var answers []page.Box
	for _, answer := range found {
		box := p.UnstretchBox(answer.Box)
		row(true, fmt.Sprintf("%d,%d,%d,%d", box.X0, box.Y0, box.X1, box.Y1), answer.Strength)
		answers = append(answers, answer.Box)
	}
	a.pages++
	if len(answers) == 0 {
		row(false, ",,,", highest)
	} else {
		a.answered++
	}
	return answers
}

// groupAnswers joins the likely spots that touch, and returns the groups, the surest first, each as
// strong as its strongest spot. It also returns the strength of the strongest spot of all.
func groupAnswers(spots []report.Spot) (answers []report.Spot, highest float32) {
	var likely []report.Spot
	for _, spot := range spots {
		highest = max(highest, spot.Strength)
		if spot.Strength > metric.Threshold {
			likely = append(likely, spot)
		}
	}
	slices.SortStableFunc(likely, func(p, q report.Spot) int { return cmp.Compare(p.Y0, q.Y0) })
	// Nothing joins across a row without such spots, so a tall scan is worked band by band.
	for len(likely) > 0 {
		var boxes []page.Box
		count := 0
		for bottom := likely[0].Y1; count < len(likely) && likely[count].Y0 <= bottom; count++ {
			boxes, bottom = page.Merge(boxes, likely[count].Box), max(bottom, likely[count].Y1)
		}
		for _, box := range boxes {
			answer := report.Spot{Box: box}
			for _, spot := range likely[:count] {
				if spot.Intersect(box) == spot.Box {
					answer.Strength = max(answer.Strength, spot.Strength)
				}
			}
			answers = append(answers, answer)
		}
		likely = likely[count:]
	}
	slices.SortStableFunc(answers, surestFirst)
	return answers, highest
}

func surestFirst(p, q report.Spot) int { return cmp.Compare(q.Strength, p.Strength) }
