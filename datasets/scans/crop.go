package scans

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foxing/datasets"
	"foxing/internal/chance"
	"foxing/internal/files"
	"foxing/layout"
	"foxing/layout/ribbon"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan/archive"
)

// Kind names this dataset in a manifest.
const Kind = "newspaper crops"

// LayoutSource says where the layouts of the pages come from.
type LayoutSource string

// The sources of layouts.
const (
	Auto   LayoutSource = "auto"   // a layout file where there is one, and otherwise the pixels
	Detect LayoutSource = "detect" // the pixels
	Files  LayoutSource = "files"  // layout files; a page with none is set aside
)

// CropOptions describe a dataset of crops.
type CropOptions struct {
	Input
	Layout       LayoutSource // the default is Auto
	LayoutFolder string       // where the layout files are, if not with the scans
	Stride       int          // rows from one crop to the next; the default is the paper's 128
	Validation   float64      // the share of issues held out; the paper's is 0.05
	Issue        string       // how issues are told apart: see [archive.IssueRule]
}

// Row holds the columns of one crop.
type Row struct {
	Source  string
	Page    int32 // in the source file, from 1
	Issue   string
	Offset  int32
	Regions []ribbon.Part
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

// Check reports settings that cannot work, in the words of the flags that set them.
func (o CropOptions) Check() error {
	if _, err := archive.IssueRule(o.Issue); err != nil {
		return fmt.Errorf("--issue: %w", err)
	}
	switch {
	case o.Layout != "" && o.Layout != Auto && o.Layout != Detect && o.Layout != Files:
		return fmt.Errorf("--layout is %q; it must be auto, detect or files (a folder of layouts goes in --layout-dir)", o.Layout)
	case o.Layout == Detect && o.LayoutFolder != "":
		return errors.New("--layout detect reads no layout files, so it does not go with --layout-dir")
	case o.Stride < 0 || o.Stride > page.Side:
		return fmt.Errorf("--stride is %d; it must be from 1 to %d, or text would fall between the crops", o.Stride, page.Side)
	case !(0 <= o.Validation && o.Validation <= 1):
		return fmt.Errorf("--validation is %g; it must be from 0 to 1", o.Validation)
	}
	return o.Input.Check()
}

// Crop makes the dataset. A page that is unreadable or blank is set aside, and the run goes on.
func Crop(ctx context.Context, options CropOptions, out datasets.Output) (datasets.Summary, error) {
	if err := cmp.Or(options.Check(), out.Check()); err != nil {
		return datasets.Summary{}, err
	}
	options.Layout, options.Issue = cmp.Or(options.Layout, Auto), cmp.Or(options.Issue, "auto")
	options.Stride = cmp.Or(options.Stride, ribbon.DefaultStride)
	if _, err := files.ReadDir(options.LayoutFolder); err != nil && options.LayoutFolder != "" {
		return datasets.Summary{}, err
	}
	scans, err := options.find()
	if err != nil {
		return datasets.Summary{}, err
	}
	issueOf, _ := archive.IssueRule(options.Issue)
	inputs, err := options.fingerprint(ctx, scans, issueOf, out.Workers)
	if err != nil {
		return datasets.Summary{}, err
	}
	return datasets.Run(ctx, datasets.Dataset[archive.Scan, Row]{
		Kind: Kind, Description: description, Noun: "files", Width: page.Side, Height: page.Side,
		Settings: map[string]any{
			"layout": options.Layout, "stride": options.Stride, "validation": options.Validation, "issue": options.Issue,
			"right_to_left": options.RightToLeft, "max_megapixels": options.maxMegapixels(), "scans_fingerprint": inputs,
		},
		Units: pipeline.Each(scans), Count: int64(len(scans)), ShardSize: filesPerShard,
		NewMaker: func() (datasets.Maker[archive.Scan, Row], error) {
			return &cropper{CropOptions: options, reader: options.newReader(out.Channels == 1), issueOf: issueOf}, nil
		},
	}, out)
}

// cropper is one worker.
type cropper struct {
	CropOptions
	*reader
	issueOf func(archive.Scan) (string, error)
	cutter  ribbon.Cutter
}

func (c *cropper) Make(ctx context.Context, number int64, scan archive.Scan, out *datasets.Rows[Row]) error {
	issue, err := c.issueOf(scan)
	scan.Problem = cmp.Or(scan.Problem, err)
	split := "train"
	if chance.Fraction(issue) < c.Validation {
		split = "validation"
	}
	files, made := archive.Layouts{Scan: scan, Folder: c.LayoutFolder}, int64(0)
	var given *layout.Layout
	var missing error
	if c.Layout != Detect {
		c.spare = func(n, pages, width, height int) int {
			files.Pages = pages
			if given, missing = files.Page(n, width, height); missing != nil {
				return 0
			}
			return ribbon.Halvings(given)
		}
	}
	return c.eachPage(ctx, scan, out.Reject, func(n, _ int) error {
		l, tally, err := c.layoutOf(given, missing)
		if err != nil {
			return err
		}
		before := made
		for crop := range c.cutter.Crops(c.image, l, c.Stride) {
			if made == cropsPerFile {
				return unfit{fmt.Errorf("the file gives more than %d crops; split it", cropsPerFile)}
			}
			row := Row{scan.Name, int32(n + 1), issue, int32(crop.Offset), crop.Regions, crop.Text}
			if err := out.Add(number*cropsPerFile+made, split, crop.Image, &row); err != nil {
				return err
			}
			made++
		}
		if made == before {
			return unfit{errors.New("its layout file has no text region on the page")}
		}
		out.Tally(tally, 1)
		return nil
	})
}

// layoutOf returns the layout of the page that was just decoded, and the name of the tally that counts
// it. It takes what came of looking for the page's layout file.
func (c *cropper) layoutOf(given *layout.Layout, err error) (*layout.Layout, string, error) {
	if c.Layout != Detect {
		switch {
		case err == nil && isUniform(c.image):
			return nil, "", unfit{errBlank}
		case err == nil:
			return given, "pages with a layout file", nil
		case c.Layout == Files || !errors.Is(err, archive.ErrNoLayout):
			return nil, "", unfit{err}
		}
	}
	l, err := c.detect()
	return l, "pages with a detected layout", err
}

// isUniform reports whether every pixel is the same as the one before it.
func isUniform(im page.Image) bool {
	return string(im.Pix[im.Channels:]) == string(im.Pix[:len(im.Pix)-im.Channels])
}
