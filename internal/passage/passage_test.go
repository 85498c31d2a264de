package passage

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"foxing/internal/levenshtein"
	"foxing/internal/testenv"
)

func TestPassagesAreAllOfTheText(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"word ", "End. ", "\n", strings.Repeat("字", 90), strings.Repeat("a b, ", 70)})
		text := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "text"), "")
		passages := Split(text)
		if strings.Join(passages, "") != text {
			t.Fatalf("the passages are %q", passages)
		}
		for _, p := range passages {
			if !utf8.ValidString(p) || len(p) > longest*5/4 || len(p) < shortest && len(passages) > 1 {
				t.Fatalf("a passage of %d bytes: %q", len(p), p)
			}
		}
	})
}

func TestTheNearestStretchIsThatOfTheFewestEdits(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		letters := rapid.SampledFrom([]rune("abж"))
		query, text := rapid.SliceOfN(letters, 1, 64).Draw(t, "query"), rapid.SliceOfN(letters, 0, 24).Draw(t, "text")
		want := len(query)
		for end := range len(text) + 1 {
			for start := range end {
				want = min(want, levenshtein.Distance(query, text[start:end]))
			}
		}
		if got, _ := newPattern(query).nearest(text); got != want {
			t.Fatalf("%d edits, want %d", got, want)
		}
	})
}

func texts(text string, spans []Span) (found []string) {
	for _, s := range spans {
		found = append(found, text[s.Start:s.End])
	}
	return found
}

func TestPhrases(t *testing.T) {
	for _, c := range []struct {
		phrase, passage, following string
		want                       []string
	}{
		{"the house", "In THE Houſe, the houses; the\n“house”", "", []string{"THE Houſe", "the\n“house"}},
		{"grosse Gebaude", "das große Gebaͤude, große Gebäude", "", []string{"große Gebaͤude", "große Gebäude"}},
		{"to-day", "To-day or today, not to days", "", []string{"To-day", "today"}},
		{"a part", "apart", "", nil},
		{"same", "fame", "", nil},
		{"a ship", "I saw a ", "ship, a ship", []string{"a ship"}},
		{"人人", "人人生而自由", "", []string{"人人"}},
	} {
		if got := texts(c.passage+c.following, NewPhrase(c.phrase).Find(c.passage, c.following)); !slices.Equal(got, c.want) {
			t.Errorf("%q finds %q, want %q", c.phrase, got, c.want)
		}
	}
}

func weighed(text string) *Query {
	q := NewQuery(text)
	q.Weigh(make([]int64, len(q.Grams)), 100)
	return q
}

func TestReadingErrorsCostLittleAndAreMarked(t *testing.T) {
	q := weighed("household furniture")
	const misread = "A sale of Houfehold furnitnre, by auction"
	clean, noisy, apart := q.Match("A sale of household furniture, by auction", ""), q.Match(misread, ""), q.Match("furniture of a poor household", "")
	if clean.Phrase != 1 || noisy.Phrase < 0.9 || apart.Phrase > 0.5 || noisy.Grams < 0.7*clean.Grams {
		t.Errorf("clean %v, misread %v, apart %v", clean, noisy, apart)
	}
	if got := texts(misread, append(q.Marks(misread), noisy.Place)); !slices.Equal(got, []string{"Houfehold", "Houfehold furnitnre"}) {
		t.Errorf("the marks are %q", got)
	}
	if before := q.Match("It ends here. ", "Household furniture is next"); before.Place != (Span{}) {
		t.Errorf("a passage takes the phrase of the next: %v", before)
	}
}

func FuzzQueries(f *testing.F) {
	f.Add("Houſe ½ 人", "the ﬁne houſe\u00ad ", "½ 人人")
	f.Fuzz(func(t *testing.T, query, passage, following string) {
		phrase := NewPhrase(query)
		if phrase == nil || !utf8.ValidString(passage) || !utf8.ValidString(following) {
			return
		}
		q := weighed(query)
		for _, s := range slices.Concat(phrase.Find(passage, following), q.Marks(passage), []Span{q.Match(passage, following).Place}) {
			if s.Start < 0 || s.End < s.Start || s.End > len(passage+following) {
				t.Errorf("a span of %v", s)
			}
		}
	})
}
