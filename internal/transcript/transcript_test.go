package transcript

import (
	"slices"
	"testing"

	"foxing/layout"
	"foxing/page"
)

// region sets each row as a line 10 pixels high, with 10 pixels a letter and no boxes for words.
func region(top int32, rows ...string) (r layout.Region) {
	for i, row := range rows {
		corners := page.Box{Y0: top + 10*int32(i), X1: 10 * int32(len([]rune(row))), Y1: top + 10*int32(i+1)}.Quad()
		r.Lines = append(r.Lines, layout.Line{Text: row, Polygon: corners[:]})
	}
	r.Text = layout.JoinLines(r.Lines)
	return r
}

func TestBrokenWordsAreMended(t *testing.T) {
	for want, regions := range map[string][]layout.Region{
		"old furniture sold":  {region(0, "old furni-", "ture sold")},
		"die Verſteigerung":   {region(0, "die Verſtei⸗", "gerung")},
		"at New-York":         {region(0, "at New-", "York")},
		"ADVERTISEMENT":       {region(0, "ADVER¬", "", "TISEMENT")},
		"1850- 51 and-- then": {region(0, "1850-", "51 and--", "then")},
		"next column\nNews":   {region(0, "next col-"), region(20, "umn"), region(40), region(60, "News")},
	} {
		if got := Of(&layout.Layout{Regions: regions}).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBoxesFollowTheWords(t *testing.T) {
	given := region(0, "old furni-", "ture sold")
	given.Lines[1].Words = []layout.Word{{Text: "tnre", Min: page.Point{X: 1, Y: 11}, Max: page.Point{X: 39, Y: 19}}, {Text: "sold"}}
	corners := page.Box{Y0: 100, X1: 50, Y1: 140}.Quad()
	text := Of(&layout.Layout{Regions: []layout.Region{given, {Text: "no\nlines", Polygon: corners[:]}}})
	for span, want := range map[[2]int][]page.Box{
		{4, 13}:  {{X0: 40, X1: 100, Y1: 10}, {X0: 1, Y0: 11, X1: 39, Y1: 19}}, // furniture
		{0, 6}:   {{X1: 100, Y1: 10}},
		{22, 27}: {{Y0: 120, X1: 50, Y1: 140}}, // lines
		{3, 4}:   nil,
	} {
		if got := text.Boxes(span[0], span[1]); !slices.Equal(got, want) {
			t.Errorf("%q is at %v, want %v", text.Text[span[0]:span[1]], got, want)
		}
	}
}
