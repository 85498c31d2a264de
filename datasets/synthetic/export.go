package synthetic

import (
	"math"
	"time"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/internal/option"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/page"
)

// Export is a form of ground truth that OCR programs train on.
type Export string

// With PAGE and ALTO each page gets its XML. With Lines the rows are lines, not pages.
const (
	PAGE  Export = "page"
	ALTO  Export = "alto"
	Lines Export = "lines"
)

// Check reports an export that cannot go to the output.
func (e Export) Check(output datasets.Output) error {
	switch {
	case e != "" && e != PAGE && e != ALTO && e != Lines:
		return option.Errorf("{Export|--export} is %q; it must be page, alto or lines", e)
	case e == Lines && (output.Stream != nil || output.Format == store.Arrow):
		return option.Errorf("lines vary in size, so Arrow cannot hold them: {Export|--export} lines needs {a folder|--out DIR}, in any other format")
	}
	return nil
}

// enlarge replaces the recipe with one at the options' scale. Most effects follow, since their lengths are ems.
func (o *Options) enlarge() error {
	const most = 16
	scale := o.Enlarge
	if scale == 0 && o.Export != "" {
		scale = o.Recipe.ExportScale
	}
	switch {
	case scale == 0 || scale == 1:
		return nil
	case !(scale > 0 && scale <= most):
		return option.Errorf("{Enlarge|--enlarge} is %g; it must be more than 0, and at most %d", scale, most)
	case o.Recipe.Strip != nil:
		return option.Errorf("{Enlarge|--enlarge} is for pages, and the recipe %s makes strips", o.Recipe.Name)
	}
	scaled := *o.Recipe
	s := &scaled.Typesetting
	for _, length := range []*int{&s.Width, &s.Height, &s.Size[0], &s.Size[1], &s.Margin, &s.Inset, &s.Gap} {
		*length = int(math.Round(float64(*length) * scale))
	}
	if err := s.Validate(); err != nil {
		return option.Errorf("with {Enlarge|--enlarge} %g, %w", scale, err)
	}
	o.Recipe = &scaled
	return nil
}

// xml describes a page, and names its image as the formats with files do.
func (e Export) xml(p *page.Page, index int64) string {
	switch e {
	case PAGE: // which must have a date, and a true one would change with every run
		return string(markup.MarshalPAGE(layout.Of(p), store.ImageName(index), time.Unix(0, 0)))
	case ALTO:
		return string(markup.MarshalALTO(layout.Of(p), store.ImageName(index)))
	default:
		return ""
	}
}
