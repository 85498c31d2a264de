package synthetic

import (
	"context"
	"fmt"

	"foxing/datasets"
	"foxing/internal/option"
	"foxing/page"
)

// linesKind is what manifests call the datasets of [Lines].
const linesKind = "synthetic lines"

// A line's index is its page's times linesToAPage, plus its place on that. A broadsheet has a thousand.
const linesToAPage = 100_000

// LineRow is the labels of one line.
type LineRow struct {
	Text    string `file:"gt.txt"`
	Page    int64
	Line    int32
	Region  page.RegionType
	Polygon []page.Point
}

func (j job) lines(ctx context.Context) (datasets.Summary, error) {
	if last := int64(maxIndex / linesToAPage); j.Start+j.Count > last {
		return datasets.Summary{}, option.Errorf("with {Export|--export} lines, {Start|--start} and {Count|--count} must keep the pages' indices below %d", last)
	}
	dataset, err := describe[LineRow](j)
	if err != nil {
		return datasets.Summary{}, err
	}
	dataset.Kind, dataset.Batch = linesKind, 1
	dataset.Description = "Lines cut from synthetic pages and straightened along their baselines, each with the text that " +
		"the typesetter drew. `polygon` is the line's place on its page."
	dataset.ShardSize = max(dataset.ShardSize/10, 1) // a page has some twenty lines, and each is three files
	dataset.Settings["page_size"] = []int{j.Recipe.Typesetting.Width, j.Recipe.Typesetting.Height}
	dataset.NewMaker = func() (datasets.Maker[int64, LineRow], error) { return &lineMaker{maker: j.newMaker()}, nil }
	return datasets.Run(ctx, dataset, j.output)
}

type lineMaker struct {
	*maker
	image page.Image
	unfit []bool
}

func (m *lineMaker) Make(_ context.Context, index, _ int64, out *datasets.Rows[LineRow]) error {
	split, err := m.draw(index, out.Tally)
	if err != nil {
		return err
	}
	p := &m.page
	if len(p.Lines) > linesToAPage {
		return fmt.Errorf("page %d has %d lines, over the limit of %d; choose a smaller page or larger type", index, len(p.Lines), linesToAPage)
	}
	m.unfit = append(m.unfit[:0], make([]bool, len(p.Lines))...)
	for i := range p.Words {
		word := &p.Words[i]
		m.unfit[word.Line] = m.unfit[word.Line] || word.Illegible()
	}
	for _, region := range p.Regions {
		for i := region.FirstLine; i < region.EndLine; i++ {
			switch line := p.Lines[i]; {
			case line.Cut:
				out.Tally("lines left out because the page's edge cuts them", 1)
			case m.unfit[i]:
				out.Tally("lines left out for an illegible word", 1)
			default:
				p.Straighten(&m.image, line)
				row := LineRow{Text: line.Text, Page: index, Line: i, Region: region.Type, Polygon: line.Polygon}
				if err := out.Add(index*linesToAPage+int64(i), split, m.image, &row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
