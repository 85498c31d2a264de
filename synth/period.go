package synth

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"foxing/internal/chance"
	"foxing/synth/fonts"
)

// Period is the habits of old printers. The zero value has none of them. Single numbers are
// chances, and ranges are drawn from once for each page.
type Period struct {
	// Leading is the distance between baselines, in type sizes; 0 means the face's own.
	Leading Range[float64] `within:"0,4"  yaml:"leading"`
	Indent  Range[float64] `within:"0,10" yaml:"indent"` // of a paragraph, in ems

	// Language is a code such as "de"; without one, each paragraph's is guessed. Patterns is a file of
	// TeX's hyphenation patterns, to take the place of those installed.
	Language string `yaml:"language"`
	Patterns string `yaml:"patterns"`

	// For each page.
	Hyphenation float64 `within:"0,1" yaml:"hyphenation"`
	LongS       float64 `within:"0,1" yaml:"long_s"`
	ColumnRules float64 `within:"0,1" yaml:"column_rules"`
	// These two are for blackletter.
	DoubleHyphen float64 `within:"0,1" yaml:"double_hyphen"`
	SmallE       float64 `within:"0,1" yaml:"small_e"`

	// For each story, which is the paragraphs between two jumps in the corpus.
	Rules        float64        `within:"0,1" yaml:"rules"`
	Headlines    float64        `within:"0,1" yaml:"headlines"`
	HeadlineSize Range[float64] `within:"0,8" yaml:"headline_size"` // in sizes of the story's type
	DropCapitals float64        `within:"0,1" yaml:"drop_capitals"`
	Decks        float64        `within:"0,1" yaml:"decks"`       // lesser headlines are stacked under its own
	Ornaments    float64        `within:"0,1" yaml:"ornaments"`   // its rule is an ornament
	OtherSizes   float64        `within:"0,1" yaml:"other_sizes"` // its type is smaller or larger than the body's
	// One of these comes before it.
	Adverts  float64 `within:"0,1" yaml:"adverts"`
	Tables   float64 `within:"0,1" yaml:"tables"`
	Pictures float64 `within:"0,1" yaml:"pictures"`
	// PictureFolder holds the user's own pictures. Without one, they are drawn.
	PictureFolder string `yaml:"picture_folder"`

	// SmallCapitals is for the first words of each paragraph.
	SmallCapitals float64 `within:"0,1" yaml:"small_capitals"`
	// Italics and Letterspacing are for a phrase that starts at each word.
	Italics       float64 `within:"0,1" yaml:"italics"`
	Letterspacing float64 `within:"0,1" yaml:"letterspacing"`
	// Roman is the same for blackletter text, whose foreign words are then always in roman too.
	Roman float64 `within:"0,1" yaml:"roman"`

	// These are the parts of [Play].
	Wander       Range[float64] `within:"0,0.25" yaml:"wander"`
	Jitter       Range[float64] `within:"0,0.25" yaml:"jitter"`
	UnevenSpaces Range[float64] `within:"0,0.9"  yaml:"uneven_spaces"`

	Copy   Copy       `yaml:"copy"`
	Labels Convention `yaml:"labels"`
}

// Validate refuses a language that is no code, since its rules would be lost in silence.
func (p *Period) Validate() error {
	const longestCode = 3
	if len(p.Language) > longestCode || strings.ContainsFunc(p.Language, func(r rune) bool { return r < 'a' || r > 'z' }) ||
		slices.Contains([]string{"eng", "deu", "ger", "frk", "fra", "fre"}, p.Language) {
		return fmt.Errorf("the language is %q; it must be the shortest code of ISO 639, such as en, de or fr", p.Language)
	}
	return nil
}

// Loosened returns the style with the play of its type multiplied by a factor.
func (s Style) Loosened(factor float64) Style {
	if s.Period == nil {
		return s
	}
	period := *s.Period
	for _, r := range []*Range[float64]{&period.Wander, &period.Jitter, &period.UnevenSpaces} {
		const most = 0.9 // of a space, or words would touch
		r.Low, r.High = min(r.Low*factor, most), min(r.High*factor, most)
	}
	s.Period = &period
	return s
}

// house is what a page has drawn from its Period: the style of one printing house.
type house struct {
	leading, indent      float64
	hyphenate, longS     bool
	play                 Play
	doubleHyphen, smallE bool
	romanFace            *fonts.Face
}

func (t *Typesetter) chooseHouse() house {
	period := t.source.style.Period
	h := house{
		leading: t.uniform(period.Leading), indent: t.uniform(period.Indent),
		hyphenate: t.happens(period.Hyphenation), longS: t.happens(period.LongS),
		play: Play{Wander: t.uniform(period.Wander), Jitter: t.uniform(period.Jitter), Spaces: t.uniform(period.UnevenSpaces)},
	}
	h.doubleHyphen, h.smallE = t.sometimes(period.DoubleHyphen), t.sometimes(period.SmallE)
	if faces := t.source.set.Roman(); len(faces) > 0 && period.Roman > 0 {
		h.romanFace = pick(t, faces)
	}
	return h
}

func (t *Typesetter) uniform(r Range[float64]) float64 {
	return chance.Uniform(t.random, r.Low, r.High)
}

func (t *Typesetter) happens(probability float64) bool { return t.random.Float64() < probability }

// sometimes is happens, but draws nothing for what a recipe leaves out, so that its pages stay as they are.
func (t *Typesetter) sometimes(probability float64) bool {
	return probability > 0 && t.happens(probability)
}

// times returns a multiple of a type size in whole pixels.
func times(size, multiple float64) int { return int(math.Round(size * multiple)) }

// wordsEnd returns the end of so many words from a byte on.
func wordsEnd(text string, at, words int) int {
	for ; words > 0 && at < len(text); words-- {
		size := strings.IndexByte(text[at+1:], ' ')
		if size < 0 {
			return len(text)
		}
		at += 1 + size
	}
	return at
}

// openInSmallCapitals sets the first words in capitals, of which those that were none are small.
// The labels then hold capitals, which is what a reader sees.
func (t *Typesetter) openInSmallCapitals(p *Paragraph) {
	const mostWords = 3
	end := wordsEnd(p.Text, 0, chance.Between(t.random, 1, mostWords))
	if _, ok := capitals(p.Text[:end], p.Face); !ok {
		if p.Face.Blackletter() {
			p.Letterspaced = append(p.Letterspaced, Span{0, end})
		}
		return
	}
	if len(p.Italic)+len(p.Bold) > 0 { // whose spans would move
		return
	}
	var opening strings.Builder
	for r, upper := range capitalised(p.Text[:end]) {
		start := opening.Len()
		opening.WriteString(upper)
		lower := unicode.IsLower(r) && upper != string(r)
		if last := len(p.Small) - 1; lower && last >= 0 && p.Small[last].End == start {
			p.Small[last].End = opening.Len()
		} else if lower {
			p.Small = append(p.Small, Span{start, opening.Len()})
		}
	}
	p.Text = opening.String() + p.Text[end:]
}

// emphasise sets phrases apart. A face without italics is letterspaced in their place, as Fraktur was.
func (t *Typesetter) emphasise(p *Paragraph) {
	const mostWords = 4
	period := t.source.style.Period
	if period.Italics+period.Letterspacing == 0 {
		return
	}
	at := 0
	if len(p.Small) > 0 {
		at = wordsEnd(p.Text, p.Small[len(p.Small)-1].End-1, 1)
	}
	for at < len(p.Text) {
		draw := t.random.Float64()
		if draw >= period.Italics+period.Letterspacing {
			at = wordsEnd(p.Text, at, 1)
			continue
		}
		phrase := Span{at, wordsEnd(p.Text, at, chance.Between(t.random, 1, mostWords))}
		at = phrase.End
		if draw < period.Italics {
			p.stress(phrase)
		} else {
			p.Letterspaced = append(p.Letterspaced, phrase)
		}
	}
}

func (p *Paragraph) stress(phrase Span) {
	if p.Face.Italic != nil {
		p.Italic = append(p.Italic, phrase)
	} else {
		p.Letterspaced = append(p.Letterspaced, phrase)
	}
}
