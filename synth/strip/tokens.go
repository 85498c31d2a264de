package strip

import (
	"slices"
	"unicode/utf8"

	"foxing/synth"
)

// maskText is drawn for each run of masked tokens.
const maskText = "<mask>"

// The last tokens of a text that was cut short may not be those of the whole, so they go unused.
const spareTokens = 8

// A Tokenizer turns text into ids and back. All packers call it at once.
type Tokenizer interface {
	// AppendPlain appends the ids of a text, with no special tokens.
	AppendPlain(ids []int32, text string) []int32
	// Text returns the bytes that an id stands for, which may be part of a character.
	Text(id int32) string
	// MaskID returns the id that stands for masked text.
	MaskID() int32
}

// A stop is a place where a strip may end: after a token, and not inside a character.
type stop struct{ bytes, tokens, shown int32 }

// drawTokens draws the first tokens of a text, and gives the sample its strip and ids.
func (p *Packer) drawTokens(text string, sample *Sample) error {
	settings := p.style.Tokens
	p.ids = p.tokenizer.AppendPlain(p.ids[:0], text)
	if len(p.ids) < settings.Drawn+settings.Following+spareTokens {
		return errShort
	}
	p.spell(settings.Drawn, settings.Mask)
	last := p.stops[len(p.stops)-1]
	line, truncated := string(p.buffer[:last.bytes]), false
	var fit synth.Fit
	for {
		var err error
		if fit, err = p.fit(line[:last.bytes], p.limit()); err != nil {
			return err
		}
		if fit.End == int(last.bytes) {
			break
		}
		after, _ := slices.BinarySearchFunc(p.stops, fit.End+1, func(s stop, end int) int { return int(s.bytes) - end })
		last, truncated = p.stops[after-1], true
		if int(last.bytes) == fit.End {
			break // otherwise the line broke inside a token, and is fitted again without that
		}
	}
	if err := p.print(fit); err != nil {
		return err
	}
	sample.Strip, sample.Shown, sample.Tokens = p.finish(truncated), p.shown[:last.shown], p.ids[:last.tokens]
	if settings.Following > 0 {
		sample.Tokens = p.ids[last.tokens:][:settings.Following]
	}
	return nil
}

// spell masks some of the first tokens, puts their text in the buffer, and lists its stops. A mask
// takes its token's leading space with it, and all of any character that its token has a part of.
func (p *Packer) spell(count int, rate float64) {
	p.buffer, p.shown, p.stops = p.buffer[:0], p.shown[:0], append(p.stops[:0], stop{})
	maskID, masked := p.tokenizer.MaskID(), false
	hiding := false // the character in hand began under a mask
	maskEnd := -1   // of the last mask in the buffer
	text := p.tokenizer.Text(p.ids[0])
	for i, id := range p.ids[:count] {
		afterMask := masked
		masked = rate > 0 && p.random.Float64() < rate
		switch {
		case masked && !afterMask:
			p.shown = append(p.shown, maskID)
			p.buffer, hiding = withoutPartialRune(p.buffer), true
			if len(p.buffer) != maskEnd {
				p.buffer = append(p.buffer, maskText...)
				maskEnd = len(p.buffer)
			}
		case !masked:
			p.shown = append(p.shown, id)
			for hiding && continuesRune(text) {
				text = text[1:]
			}
			p.appendText(text)
			hiding = hiding && text == ""
		}
		text = p.tokenizer.Text(p.ids[i+1])
		if !continuesRune(text) {
			p.stops = append(p.stops, stop{int32(len(p.buffer)), int32(i + 1), int32(len(p.shown))})
		}
	}
}

func (p *Packer) appendText(text string) {
	for i := range len(text) {
		if text[i] == '\n' {
			p.buffer = append(p.buffer, p.style.Newline...)
		} else {
			p.buffer = append(p.buffer, text[i])
		}
	}
}

func continuesRune(text string) bool { return text != "" && !utf8.RuneStart(text[0]) }

func withoutPartialRune(text []byte) []byte {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax, 0); start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRune(text[start:]) {
				return text[:start]
			}
			break
		}
	}
	return text
}
