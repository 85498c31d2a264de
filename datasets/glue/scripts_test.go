package glue

import (
	"testing"

	"foxing/datasets/look"
	"foxing/internal/headings"
	"foxing/internal/proofread"
	"foxing/internal/testenv"
	"foxing/synth"
)

// proofreadRows sets each two sentences as a row, and checks them.
func proofreadRows(t *testing.T, sentences []string, rightToLeft bool) {
	clean := testenv.Must(look.Open(look.Options{}))
	m := maker[int64]{job: &job{look: clean}, compositor: synth.NewCompositor(clean.FontSet)}
	order := proofread.Order{RightToLeft: rightToLeft}
	for i := 0; i+1 < len(sentences); i += 2 {
		texts := []string{headed(headings.Both[0], sentences[i]), headed(headings.Both[1], sentences[i+1])}
		testenv.Must(m.typeset(texts, clean.Paragraph(0, int64(i))))
		proofread.CheckApart(t, &m.page)
		order.Add(t, &m.page)
		// Two words are the heading's, and the sentence stands clear of them.
		if heading, first := m.page.Words[0].Box, m.page.Words[2]; first.Line == 0 && first.Box.X0 < heading.X0 != rightToLeft {
			t.Errorf("%q is at %v, and its heading at %v", first.Text, first.Box, heading)
		}
	}
	order.Check(t)
}

func TestRowsInAnyLanguageKeepWordsApartAndInOrder(t *testing.T) {
	proofread.EachLanguage(t, func(t *testing.T, language proofread.Language) {
		proofreadRows(t, language.Paragraphs, language.RightToLeft)
	})
}

func TestARowRunsInTheDirectionOfItsSentences(t *testing.T) {
	proofreadRows(t, []string{"1897 הספר נדפס London בשנה ההיא.", "הספר 12 נדפס?"}, true)
	proofreadRows(t, []string{"1897 in ירושלים העתיקה.", "It is 12."}, false)
}
