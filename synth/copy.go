package synth

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/synth/fonts"
	"foxing/synth/internal/markup"
	"foxing/synth/internal/spelling"
	"foxing/synth/internal/stock"
)

// Copy is how a printer's copy differs from a corpus. The zero value changes nothing. A corpus of
// novels has few of the figures, capitals and marks that newspapers are full of.
type Copy struct {
	// For each page.
	PrintersMarks float64 `within:"0,1" yaml:"printers_marks"` // curled quotes and long dashes, and italics for underscores
	SpacedStops   float64 `within:"0,1" yaml:"spaced_stops"`   // a space before ; : ! and ?
	// Blackletter is the chance that a page's face suits its language: blackletter for German, and
	// roman for all others.
	Blackletter float64 `within:"0,1" yaml:"blackletter"`

	// For each word.
	Figures  float64 `within:"0,1" yaml:"figures"`  // a number, a price or a date comes before it
	Capitals float64 `within:"0,1" yaml:"capitals"` // it begins a phrase in capitals, or with capital initials
	Oddments float64 `within:"0,1" yaml:"oddments"` // it is abbreviated, bracketed, joined or misspelt
}

// AddedCharacters returns all that the style may print and that a corpus of these characters may lack.
func (s Style) AddedCharacters(corpus string) string {
	if s.Period == nil {
		return ""
	}
	added := strings.ToUpper(corpus) + s.Period.ownCharacters()
	if s.Columns != nil {
		own := strings.Join(s.Columns.Titles, "") + strings.Join(s.Columns.Dateline, "")
		added += stock.Characters + "—" + own
	}
	return added + s.Period.Labels.results()
}

// ownCharacters returns those that the style prints whatever the corpus holds.
func (p *Period) ownCharacters() string {
	own := string(spelling.LongS)
	if p.Copy != (Copy{}) {
		own += "‘’“”„—£§"
	}
	if p.Adverts+p.Tables > 0 {
		own += stock.Characters + "—"
	}
	if p.DoubleHyphen > 0 {
		own += "⸗"
	}
	if p.SmallE > 0 {
		own += string(spelling.SmallE)
	}
	return own
}

// habits is what a page has drawn from its Copy.
type habits struct{ printersMarks, spacedStops, suitsLanguage bool }

func (t *Typesetter) chooseHabits() habits {
	c := t.source.style.Period.Copy
	if c == (Copy{}) {
		return habits{}
	}
	return habits{t.happens(c.PrintersMarks), t.happens(c.SpacedStops), t.happens(c.Blackletter)}
}

// suitedFace draws faces until one is blackletter if the text is German, and roman if not.
func (t *Typesetter) suitedFace(text string, face *fonts.Face) *fonts.Face {
	const tries = 64 // finds one face in twenty nearly always
	german := t.galley.rules.Language == spelling.German
	for try := 0; try < tries && face.Blackletter() != german; try++ {
		face = t.chooseFace(text)
	}
	return face
}

var spacedStops = strings.NewReplacer("; ", " ; ", ": ", " : ", "! ", " ! ", "? ", " ? ")

// edited returns a paragraph as the page's printer would set it in a face.
func (t *Typesetter) edited(text string, face *fonts.Face) string {
	habits := t.galley.habits
	if c := t.source.style.Period.Copy; c.Figures+c.Capitals+c.Oddments > 0 {
		text = t.enlivened(text, face, c)
	}
	if habits.printersMarks {
		text = withPrintersMarks(text, t.galley.rules.Language == spelling.German)
	}
	if habits.spacedStops {
		text = strings.ReplaceAll(spacedStops.Replace(text), "  ", " ")
	}
	return text
}

// withPrintersMarks opens a quotation at the start of a word, and closes one anywhere else. Two
// hyphens become a dash, and underscores stand for italics.
func withPrintersMarks(text string, german bool) string {
	double, single := [2]string{"“", "”"}, [2]string{"‘", "’"}
	if german {
		double = [2]string{"„", "“"}
	}
	var marked strings.Builder
	for done := 0; ; {
		at := done + strings.IndexAny(text[done:], `'"_-`)
		if at < done && done == 0 {
			return text
		}
		if done == 0 {
			marked.Grow(len(text) + len(text)/8)
		}
		if at < done {
			marked.WriteString(text[done:])
			return marked.String()
		}
		marked.WriteString(text[done:at])
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(marked.String(), markup.Stresses))
		side := 1
		if before == utf8.RuneError || strings.ContainsRune(" ([—‘„", before) || before == '“' && !german {
			side = 0
		}
		switch done = at + 1; {
		case text[at] == '"':
			marked.WriteString(double[side])
		case text[at] == '\'' && german: // where it is nearly always an apostrophe
			marked.WriteString("’")
		case text[at] == '\'':
			marked.WriteString(single[side])
		case text[at] == '_':
			marked.WriteByte(markup.Italic)
		case strings.HasPrefix(text[at:], "--"):
			marked.WriteString("—")
			done++
		case before == ' ' && strings.HasPrefix(text[done:], " "):
			marked.WriteString("—")
		default:
			marked.WriteByte('-')
		}
	}
}

// enlivened strews a text with figures, capitals and oddments.
func (t *Typesetter) enlivened(text string, face *fonts.Face, c Copy) string {
	const longestPhrase = 5
	var words []string
	phrase, whole := 0, false // the words still to be given capitals, and whether in all their letters
	for word := range strings.SplitSeq(text, " ") {
		if t.happens(c.Figures) {
			words = append(words, t.figure())
		}
		if phrase == 0 && t.happens(c.Capitals) {
			phrase, whole = chance.Between(t.random, 1, longestPhrase), t.happens(0.5)
		}
		if phrase > 0 {
			word, phrase = withCapitals(word, face, whole), phrase-1
		}
		if t.happens(c.Oddments) {
			word = t.oddment(word, text)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func withCapitals(word string, face *fonts.Face, whole bool) string {
	if upper, ok := capitals(word, face); ok && whole {
		return upper
	}
	_, size := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:size]) + word[size:]
}

// figureForms have # for a digit, 1 for a digit but 0, and I for a Roman numeral's letter.
var figureForms = strings.Fields(`1 1 1# 1# 1# 1## 1### 1# 1, 1#, 1. 1#. 1##. 1##, 1,### 1#,### 1,###,### 1.## $1 $1.## $1## $1,###
	£1# 1s. 1d. 1th 1#th 1st 1#d (1) (1#) (1##) [1#] 1#-1# 1—1# 1:1# 1/1 1#% §1 I. II. III. II IIII.`)

func (t *Typesetter) figure() string {
	const yearChance, firstYear, lastYear = 0.15, 1600, 1950
	if t.happens(yearChance) {
		return fmt.Sprint(chance.Between(t.random, firstYear, lastYear)) + pick(t, []string{"", "", ",", "."})
	}
	return strings.Map(func(r rune) rune {
		if r == 'I' {
			return pick(t, []rune("IIIVXXLC"))
		}
		return t.digit(r)
	}, pick(t, figureForms))
}

// digit draws any digit for #, and any but 0 for 1.
func (t *Typesetter) digit(form rune) rune {
	switch form {
	case '#':
		return pick(t, []rune("001234567890"))
	case '1':
		return pick(t, []rune("1123456789"))
	}
	return form
}

// oddForms have %s for the word.
var oddForms = strings.Split(`(%s)|(%s|%s)|%s),|%s).|[%s]|'%s'|'%s|%s,'|%s.'|"%s"|%s's|%s.--|--%s|%s:|%s;|%s!|%s?|%s*|& %s|%s &c.|%s ....|%s.|%s.,`, "|")

// oddment changes a word in one of the ways in which names and references differ from prose.
func (t *Typesetter) oddment(word, text string) string {
	letters := []rune(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }))
	if len(letters) == 0 || strings.ContainsFunc(word, unicode.IsMark) {
		return word
	}
	anyLetter := func() rune { // rare ones as often as common ones
		for range 8 {
			if r := pick(t, t.source.corpus.Chars()); unicode.IsLower(r) && (r < utf8.RuneSelf || strings.ContainsRune(text, r)) &&
				traitsOf(r).script == traitsOf(letters[0]).script {
				return r
			}
		}
		return pick(t, letters)
	}
	switch t.random.IntN(6) {
	case 0: // an initial
		return string(unicode.ToUpper(anyLetter())) + ". " + word
	case 1: // an abbreviation
		return string(letters[:min(len(letters), chance.Between(t.random, 1, 4))]) + "."
	case 2: // a name that no dictionary has
		letters[t.random.IntN(len(letters))] = anyLetter()
		letters[0] = unicode.ToUpper(anyLetter())
		return string(letters)
	}
	return fmt.Sprintf(pick(t, oddForms), string(letters))
}

func pick[T any](t *Typesetter, among []T) T { return among[t.random.IntN(len(among))] }
