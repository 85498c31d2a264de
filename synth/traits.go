package synth

import (
	"sync/atomic"
	"unicode"

	"github.com/go-text/typesetting/language"
	"golang.org/x/text/unicode/bidi"

	"foxing/synth/internal/sfnt"
)

// traits are what shaping asks about a character. Searching Unicode's tables each time would take
// a third of an Arabic page's time.
type traits struct {
	script    language.Script
	letter    bool // or mark
	clings    bool // is shaped with the character before it
	reverses  bool // runs from right to left
	follows   bool // among such characters, it does too
	invisible bool // a format character, which has no ink
}

const traitsBlock = 128

var knownTraits [(unicode.MaxRune + 1) / traitsBlock]atomic.Pointer[[traitsBlock]traits]

func traitsOf(r rune) *traits {
	block := knownTraits[uint32(r)/traitsBlock].Load()
	if block == nil {
		block = learnTraits(r)
	}
	return &block[uint32(r)%traitsBlock]
}

func learnTraits(near rune) *[traitsBlock]traits {
	block := new([traitsBlock]traits)
	for i := range block {
		r, t := near-near%traitsBlock+rune(i), &block[i]
		t.script, t.letter = language.LookupScript(r), unicode.IsLetter(r) || unicode.IsMark(r)
		t.clings = r >= 0xAD && (unicode.IsMark(r) || sfnt.Invisible(r))
		t.invisible = t.clings && sfnt.Invisible(r)
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.R, bidi.AL:
			t.reverses, t.follows = true, true
		case bidi.NSM, bidi.WS, bidi.ON, bidi.CS, bidi.ES, bidi.ET:
			t.follows = true
		default:
		}
	}
	knownTraits[near/traitsBlock].Store(block)
	return block
}

func reverses(r rune) bool { return traitsOf(r).reverses }
