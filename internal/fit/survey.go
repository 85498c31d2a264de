package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/lines"
	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/internal/reading"
	"foxing/internal/typecase"
	"foxing/layout"
	"foxing/layout/crop"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

const (
	// mostLines are read in all. They hold a few impressions of most capitals.
	mostLines = 2400
	// mostFonts are cut from the letters of all the pages.
	mostFonts = 24
	// fewestLines make a block of body type.
	fewestLines = 3
)

// A collection is what was seen of the scans.
type collection struct {
	scan.Summary
	leaves []*leaf
}

// A leaf is what is kept of one page.
type leaf struct {
	width, height int
	blocks        []block
	windows       []window
	cases         []typecase.Case
	paragraphs    []string
	lines, read   int
}

// A block is a region of body type. Lengths are the scan's pixels.
type block struct {
	layout.Region
	xHeight, pitch, width float64
}

func (c *collection) windows() (all []window) {
	for _, l := range c.leaves {
		all = append(all, l.windows...)
	}
	return all
}

// evenly returns up to so many of the values, spread over them all.
func evenly[T any](values []T, count int) (chosen []T) {
	count = min(count, len(values))
	for i := range count {
		chosen = append(chosen, values[(2*i+1)*len(values)/(2*count)])
	}
	return chosen
}

// withoutOwnSheet passes over the sheet of an earlier run that lies among the scans, and guards the rest.
func (o Options) withoutOwnSheet(scans []archive.Scan, guard *files.Guard) (kept []archive.Scan, _ error) {
	sheet := o.beside(sheetEnding)
	ours, err := guard.Wrote(sheet)
	identity := files.Identity(sheet)
	for _, s := range scans {
		if !ours || identity == "" || files.Identity(s.Path) != identity {
			kept, guard.Inputs = append(kept, s), append(guard.Inputs, s.Path)
		}
	}
	return kept, err
}

var errNoBody = scan.Unfit(errors.New("no block of three lines or more was found"))

func (o Options) survey(ctx context.Context, scans []archive.Scan) (*collection, error) {
	type report struct {
		leaves   []*leaf
		warnings []string
	}
	chosen, seen := evenly(scans, o.Pages), new(collection)
	newWorker := func() (func(context.Context, archive.Scan) (report, error), error) {
		each := o.Pages / len(chosen)
		reader, s := scan.Reader{Input: o.Input, MostPages: each}, surveyor{Options: o}
		return func(ctx context.Context, from archive.Scan) (r report, _ error) {
			reject := func(source string, reason error) {
				r.warnings = append(r.warnings, fmt.Sprintf("set aside %s: %v", source, reason))
			}
			err := reader.Read(ctx, from, reject, func(p *scan.Page) error {
				l, err := s.study(ctx, p, len(chosen)*min(each, p.Count))
				if err == nil {
					r.leaves = append(r.leaves, l)
				}
				return err
			})
			return r, err
		}, nil
	}
	progress := pipeline.NewProgress(o.Progress, "files read", int64(len(chosen)))
	err := pipeline.Map(ctx, o.Workers, pipeline.Each(chosen), newWorker, func(r report) error {
		seen.leaves, seen.Pages, seen.Rejects = append(seen.leaves, r.leaves...), seen.Pages+len(r.leaves), seen.Rejects+len(r.warnings)
		for _, warning := range r.warnings {
			progress.Close()
			fmt.Fprintln(o.Warnings, warning)
		}
		progress.Add(1)
		return nil
	})
	progress.Close()
	if err == nil && seen.Pages == 0 {
		err = fmt.Errorf("%s: no page has print to fit a recipe to", strings.Join(o.Paths, ", "))
	}
	return seen, err
}

// A surveyor studies one page at a time.
type surveyor struct {
	Options
	finder lines.Finder
	strips reading.Cutter
	crops  crop.Cutter
}

// study looks at one of so many pages.
func (s *surveyor) study(ctx context.Context, p *scan.Page, pages int) (*leaf, error) {
	whole, err := p.Layout()
	if err != nil {
		return nil, err
	}
	grey := pixel.Grey(p.Image)
	l := &leaf{width: grey.Width, height: grey.Height}
	s.finder.Fill(grey, whole)
	l.blocks = s.bodyOf(grey, whole)
	if len(l.blocks) == 0 {
		return nil, errNoBody
	}
	if l.windows = s.cutWindows(p, whole, l.blocks, pages); len(l.windows) == 0 {
		return nil, errNoBody
	}
	toRead := layout.Layout{Width: whole.Width, Height: whole.Height, Skew: whole.Skew}
	left := mostLines / pages
	read := evenly(l.blocks, max(len(l.blocks)*left/countLines(l.blocks), 1))
	for i := range read {
		read[i].Lines = read[i].Lines[:min(len(read[i].Lines), left)]
		toRead.Regions = append(toRead.Regions, read[i].Region)
	}
	if err := s.Model.Transcribe(ctx, grey, &toRead); err != nil {
		return nil, err
	}
	for _, region := range toRead.Regions {
		l.note(region.Lines)
	}
	l.cases = takeCases(grey, read, min(max(mostFonts/pages, 1), 6))
	return l, nil
}

func countLines(blocks []block) (count int) {
	for _, b := range blocks {
		count += len(b.Lines)
	}
	return count
}

// note keeps the text of the lines that were read well.
func (l *leaf) note(lines []layout.Line) {
	const sure = 0.85
	l.lines += len(lines)
	lines = slices.DeleteFunc(slices.Clone(lines), func(line layout.Line) bool { return line.Confidence < sure })
	if l.read += len(lines); len(lines) > 0 {
		l.paragraphs = append(l.paragraphs, unbroken.Replace(layout.JoinLines(lines)))
	}
}

var unbroken = strings.NewReplacer("-\n", "", "⸗\n", "", "\n", " ", "\ufffd", "")

// bodyOf returns the level regions whose type is of about the page's usual size.
func (s *surveyor) bodyOf(grey page.Image, l *layout.Layout) (blocks []block) {
	const measuredLines, mostApart, fewestLetters = 8, 1.4, 12
	for _, region := range l.TextRegions() {
		if len(region.Lines) < fewestLines || math.Abs(float64(region.Skew)) > 45 {
			continue
		}
		var heights, pitches, widths []float64
		for i, line := range region.Lines[1:] {
			box, above := line.Box(), region.Lines[i].Box()
			pitches, widths = append(pitches, float64(box.Y0+box.Y1-above.Y0-above.Y1)/2), append(widths, float64(above.X1-above.X0))
		}
		s.strips.NewRegion()
		for _, line := range evenly(region.Lines, measuredLines) {
			if len(line.Baseline) < 2 {
				line.Baseline = []page.Point{{}, {X: 1}}
			}
			if strip, ok := s.strips.Cut(grey, page.Line{Polygon: line.Polygon, Baseline: line.Baseline}, reading.Slip{}); ok {
				heights = append(heights, float64(strip.XHeight()))
			}
		}
		b := block{region, middleMean(heights), middleMean(pitches), quantile.Of(widths, 0.75)}
		if b.xHeight > 0 && b.pitch > 1.2*b.xHeight && b.pitch < 6*b.xHeight && b.width > fewestLetters*b.xHeight {
			blocks = append(blocks, b)
		}
	}
	usual := usualXHeight(blocks)
	return slices.DeleteFunc(blocks, func(b block) bool { return max(b.xHeight/usual, usual/b.xHeight) > mostApart })
}

// middleMean is as steady as a median, and finer where the values are whole pixels.
func middleMean(values []float64) (mean float64) {
	slices.Sort(values)
	middle := values[(len(values)+1)/4 : len(values)-(len(values)+1)/4]
	for _, value := range middle {
		mean += value / float64(len(middle))
	}
	return mean
}

func usualXHeight(blocks []block) float64 {
	var heights []float64
	for _, b := range blocks {
		heights = append(heights, slices.Repeat([]float64{b.xHeight}, len(b.Lines))...)
	}
	return quantile.Median(heights)
}

// takeCases takes the letters of the page's usual size of type, and of a second if it has one.
func takeCases(grey page.Image, blocks []block, cuts int) (cases []typecase.Case) {
	const sizes, sameSize, fewestForASecond = 2, 0.09, 40
	for size := 0; size < sizes && countLines(blocks) > size*fewestForASecond; size++ {
		usual := usualXHeight(blocks)
		var lines []layout.Line
		blocks = slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
			same := math.Abs(b.xHeight/usual-1) <= sameSize
			if same {
				lines = append(lines, b.Lines...)
			}
			return same
		})
		if c := typecase.Take(grey, lines, usual, max(cuts>>size, 1)); c.Usable() {
			cases = append(cases, c)
		}
	}
	return cases
}
