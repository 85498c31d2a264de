// Package scans cuts scanned pages into the 368×368 crops on which PHD is adapted to real newspapers.
package scans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"foxing/datasets"
	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/internal/vips"
	"foxing/layout"
	"foxing/layout/crop"
	"foxing/ocr"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

// datasetKind names this dataset in a manifest.
const datasetKind = "newspaper crops"

// CropOptions describe a dataset of crops.
type CropOptions struct {
	scan.Input
	Stride     int       // rows from one crop to the next; the default is the paper's 128
	Validation float64   // the share of issues held out; the paper's is 0.05
	Issue      string    // how issues are told apart: see [archive.Issues]
	OCR        ocr.Model // if set, reads the pages whose layouts have no text
}

// Row holds the columns of one crop.
type Row struct {
	Source  string
	Page    int32 // in the source file, from 1
	Issue   string
	Offset  int32
	Regions []crop.Part
	Text    *string
}

const (
	// cropsPerFile spaces the indices, so that a crop's follows from its file's number and its place there.
	cropsPerFile = 10_000_000
	// filesPerShard gives shards of a few hundred megabytes from broadsheet pages.
	filesPerShard = 50
)

const description = `Windows of 368×368 pixels over scanned pages. The text regions of each page were scaled to one width
and joined in reading order, and ` + "`offset`" + ` counts the rows down that column. ` + "`regions`" + ` are the boxes on the
source page that a crop shows. All the crops of an issue are in the same split.`

// Check reports a setting that cannot work. The message begins with the setting's name.
func (o CropOptions) Check() error {
	if _, err := archive.Issues(nil, o.Issue); err != nil {
		return fmt.Errorf("issue: %w", err)
	}
	switch {
	case o.Stride < 0 || o.Stride > page.Side:
		return fmt.Errorf("stride is %d; it must be from 1 to %d, or text would fall between the crops", o.Stride, page.Side)
	case !(0 <= o.Validation && o.Validation <= 1):
		return fmt.Errorf("validation is %g; it must be from 0 to 1", o.Validation)
	}
	return o.Input.Check()
}

// Crop makes the dataset. A page that is unreadable or blank is set aside, and the run goes on.
func Crop(ctx context.Context, options CropOptions, out datasets.Output) (datasets.Summary, error) {
	if err := cmp.Or(options.Check(), out.Check()); err != nil {
		return datasets.Summary{}, err
	}
	options.Layout, options.Issue = cmp.Or(options.Layout, scan.Auto), cmp.Or(options.Issue, "auto")
	options.Stride = cmp.Or(options.Stride, crop.DefaultStride)
	scans, err := options.Find()
	if err != nil {
		return datasets.Summary{}, err
	}
	issues, inputs, err := options.survey(ctx, scans, out.Workers)
	if err != nil {
		return datasets.Summary{}, err
	}
	held := heldOut(issues, options.Validation, out.Stream != nil)
	halvings, tools := crop.Halvings, map[string]string(nil)
	if options.OCR != nil {
		halvings, tools = nil, map[string]string{"reader": options.OCR.ID()} // reading needs every pixel
	}
	return datasets.Run(ctx, datasets.Dataset[archive.Scan, Row]{
		Kind: datasetKind, Description: description, Noun: "files", Width: page.Side, Height: page.Side,
		Settings: map[string]any{
			"layout": options.Layout, "stride": options.Stride, "validation": options.Validation, "issue": options.Issue,
			"right_to_left": options.RightToLeft, "max_megapixels": cmp.Or(options.MaxMegapixels, vips.DefaultMaxMegapixels), "scans_fingerprint": inputs,
		},
		Sources: options.sources(scans), Tools: tools,
		ShardInputs: func(ctx context.Context, first, end int64) (string, error) {
			return digest(ctx, out.Workers, first, end, func(number int64) (string, error) { return archive.Checksum(scans[number].Path) })
		},
		Units: pipeline.Each(scans), Count: int64(len(scans)), ShardSize: filesPerShard,
		NewMaker: func() (datasets.Maker[archive.Scan, Row], error) {
			reader := scan.Reader{Input: options.Input, Grey: out.Channels == 1, Halvings: halvings}
			return &cropper{CropOptions: options, reader: reader, issues: issues, held: held}, nil
		},
	}, out)
}

func (o CropOptions) sources(scans []archive.Scan) []string {
	sources := slices.Clone(o.Paths)
	if o.LayoutFolder != "" {
		sources = append(sources, o.LayoutFolder)
	}
	for _, file := range scans {
		sources = append(sources, file.Path)
	}
	return sources
}

// heldOut returns the issues of the validation split. A stream goes straight into a trainer, and cannot be
// split again, so it has an issue on each side if it has two.
func heldOut(issues []string, share float64, stream bool) map[string]bool {
	issues = slices.DeleteFunc(slices.Clone(issues), func(issue string) bool { return issue == "" })
	slices.Sort(issues)
	issues = slices.Compact(issues)
	slices.SortStableFunc(issues, func(a, b string) int { return cmp.Compare(chance.Fraction(a), chance.Fraction(b)) })
	held := map[string]bool{}
	for _, issue := range issues {
		held[issue] = chance.Fraction(issue) < share
	}
	if stream && 0 < share && share < 1 && len(issues) > 1 {
		held[issues[0]], held[issues[len(issues)-1]] = true, false
	}
	return held
}

// cropper is one worker.
type cropper struct {
	CropOptions
	reader scan.Reader
	issues []string // of each file
	held   map[string]bool
	cutter crop.Cutter
}

func (c *cropper) Make(ctx context.Context, number int64, file archive.Scan, out *datasets.Rows[Row]) error {
	issue, split := c.issues[number], "train"
	if c.held[issue] {
		split = "validation"
	}
	var made int64
	return c.reader.Read(ctx, file, out.Reject, func(p *scan.Page) error {
		l, err := p.Layout()
		if err != nil {
			return err
		}
		if c.OCR != nil && !slices.ContainsFunc(l.Regions, func(r layout.Region) bool { return r.Text != "" }) {
			if err := c.OCR.Transcribe(ctx, pixel.Grey(p.Image), l); err != nil {
				return err
			}
		}
		before := made
		for window := range c.cutter.Crops(p.Image, l, c.Stride) {
			if made == cropsPerFile {
				return scan.Unfit(fmt.Errorf("the file gives more than %d crops; split it", cropsPerFile))
			}
			for i := range window.Regions {
				window.Regions[i].Box = p.UnstretchBox(window.Regions[i].Box)
			}
			row := Row{file.Name, int32(p.Index + 1), issue, int32(window.Offset), window.Regions, window.Text}
			if err := out.Add(number*cropsPerFile+made, split, window.Image, &row); err != nil {
				return err
			}
			made++
		}
		switch {
		case made == before:
			return scan.Unfit(errors.New("its layout file has no text region on the page"))
		case p.Given != nil:
			out.Tally("pages with a layout file", 1)
		default:
			out.Tally("pages with a detected layout", 1)
		}
		return nil
	})
}
