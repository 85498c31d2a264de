package glue

import (
	"cmp"
	"slices"

	"foxing/internal/option"
	"foxing/synth/strip"
)

// The widths of strips in Appendix D of PTP (Gao et al., 2024). A user's own table gets the longer.
const longStrip, shortStrip = 8192, 4096

var longTasks = []string{"mnli", "qqp", "qnli", "rte"}

// StripOptions override the recipe of a dataset of strips. 0 leaves a setting alone.
type StripOptions struct {
	Width      int // the default depends on the task
	PatchWidth int
}

// stripStyle returns nil if the task is drawn on pages.
func (o Options) stripStyle(t task) *strip.Style {
	if o.Look.Recipe == nil || o.Look.Recipe.Strip == nil {
		return nil
	}
	style := *o.Look.Recipe.Strip
	style.Width = shortStrip
	if t.own || slices.Contains(longTasks, t.name) {
		style.Width = longStrip
	}
	style.Width, style.PatchWidth = cmp.Or(o.Strip.Width, style.Width), cmp.Or(o.Strip.PatchWidth, style.PatchWidth)
	return &style
}

func (o Options) checkStrips() error {
	style := o.stripStyle(task{})
	switch {
	case style == nil && o.Strip != StripOptions{}:
		return option.Errorf("{Strip needs a recipe of strips|--strip-width and --patch-width need --render strip}")
	case style == nil:
		return nil
	case o.Look.Copies > 1:
		return option.Errorf("copies of a strip would all be the same; leave out {Copies|--copies}")
	}
	return style.Validate()
}

// drawStrip draws the texts into the maker's page.
func (m *maker[Label]) drawStrip(texts []string, row *Row[Label]) (err error) {
	var drawn strip.Strip
	if len(texts) == 1 {
		drawn, err = m.printer.Draw(texts[0])
	} else {
		drawn, err = m.printer.DrawPair(texts[0], texts[1])
	}
	m.page.Image, row.Truncated, row.TextPatches = drawn.Image, drawn.Truncated, int32(drawn.Patches)
	return err
}
