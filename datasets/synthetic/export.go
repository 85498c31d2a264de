package synthetic

import (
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
