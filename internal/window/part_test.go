package window_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/window"
	"foxing/page"
)

func TestTheQuestionIsFoundFromThePixels(t *testing.T) {
	composer := testenv.Must(window.NewComposer(page.Side, page.Side))
	words := strings.Fields("Who was in a sum? Émile's quay, 1779 jumping if (Jamaica) WAY")
	testenv.Property(t, func(t *rapid.T) {
		question := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 30).Draw(t, "question"), " ")
		strip := testenv.Must(composer.Strip(question))
		body := page.NewImage(page.Side, page.Side-strip.Height, 1)
		body.Fill(rapid.SampledFrom([]uint8{page.White, 230}).Draw(t, "paper"))
		for y := range 12 { // a line of the context, right at its top
			clear(body.Row(y)[8 : page.Side-8])
		}
		var whole page.Image
		window.Stack(&whole, strip, body)
		if got := window.QuestionHeight(whole); got != strip.Height {
			t.Fatalf("%q takes %d rows, not %d", question, strip.Height, got)
		}
	})
}
