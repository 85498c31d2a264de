package strip

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/internal/chance"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// Sample is a strip of running text. Its image and ids are reused by the packer's next call.
type Sample struct {
	Strip
	synth.Drawn
	// Tokens are the targets: the tokens that were drawn, masked or not, or else those that follow.
	Tokens []int32
	// Shown are the tokens as they were drawn, with one mask for each masked run.
	Shown []int32
}

// Packer fills strips from a corpus. It serves one goroutine.
type Packer struct {
	*Printer
	corpus    *corpus.Corpus
	tokenizer Tokenizer
	state     rand.PCG
	random    *rand.Rand

	lacking []rune // characters that this strip has found no font for
	buffer  []byte
	ids     []int32
	shown   []int32
	stops   []stop
}

// NewPacker returns a packer for a valid style. Only a style with tokens needs a tokenizer.
func NewPacker(style Style, set *fonts.Set, text *corpus.Corpus, t Tokenizer) *Packer {
	p := &Packer{Printer: NewPrinter(style, set), corpus: text, tokenizer: t}
	p.random = rand.New(&p.state)
	return p
}

const (
	// A little more text than English needs is read at first, and twice as much whenever that is short.
	bytesPerEm, bytesPerToken = 2.5, 5.25
	// Text of which this much does not fill a strip draws nothing, or has no tokens.
	maxBytes = 4 << 20
	// With at most a fifth of the paragraphs unusable, chance never gives this many in a row.
	maxSkipped = 1000
)

var errShort = errors.New("paragraph after paragraph gave nothing to draw; check that the font and the tokenizer suit this text")

// Fill makes the strip that has this seed and index.
func (p *Packer) Fill(seed uint64, index int64) (Sample, error) {
	size := int(bytesPerEm * float64(p.image.Width) / p.style.Em)
	if t := p.style.Tokens; t != nil {
		size = int(bytesPerToken * float64(t.Drawn+t.Following+spareTokens))
	}
	for p.lacking = p.lacking[:0]; ; {
		p.state = chance.Source(seed, index, "strip")
		sample, err := p.try(size, chance.Source(seed, index, "text mask"))
		if missing, ok := errors.AsType[*synth.MissingError](err); ok && !strings.ContainsRune(string(p.lacking), missing.Char) {
			p.lacking = append(p.lacking, missing.Char)
			continue
		}
		size *= 2
		if !errors.Is(err, errShort) || size > maxBytes {
			return sample, err
		}
	}
}

func (p *Packer) try(size int, masks rand.PCG) (sample Sample, err error) {
	if err := p.begin(); err != nil {
		return sample, err
	}
	newline := p.style.Newline
	if p.style.Tokens != nil {
		newline = "\n"
	}
	if sample.Drawn, err = p.read(size, newline); err != nil {
		return sample, err
	}
	if p.style.Tokens != nil {
		p.state = masks
		return sample, p.drawTokens(string(p.buffer), &sample)
	}
	whole, err := p.add(string(p.buffer), p.limit())
	if whole {
		return sample, errShort
	}
	sample.Strip = p.finish(false)
	return sample, err
}

// read puts about size bytes of running text in the buffer, from a random word on and from one side
// of the split.
func (p *Packer) read(size int, newline string) (drawn synth.Drawn, err error) {
	p.buffer = p.buffer[:0]
	for number, skipped := p.random.Int64N(p.corpus.Len()), 0; len(p.buffer) < size; number = (number + 1) % p.corpus.Len() {
		heldOut, err := p.corpus.HeldOut(number)
		for err == nil && len(p.buffer) > 0 && heldOut != drawn.Validation {
			number = p.random.Int64N(p.corpus.Len())
			heldOut, err = p.corpus.HeldOut(number)
		}
		if err != nil {
			return drawn, err
		}
		text, err := p.corpus.Text(number)
		if err != nil {
			return drawn, err
		}
		if len(p.lacking) > 0 && strings.ContainsAny(text, string(p.lacking)) {
			drawn.Skipped++
			skipped++
			if skipped > maxSkipped {
				return drawn, fmt.Errorf("paragraph after paragraph cannot be drawn: %w", &synth.MissingError{Char: p.lacking[0]})
			}
			number = p.random.Int64N(p.corpus.Len())
			continue
		}
		skipped = 0
		if len(p.buffer) == 0 {
			p.direction = synth.DirectionOf(text)
			drawn.Validation, text = heldOut, text[wordStart(text, p.random.IntN(len(text))):]
		} else {
			p.buffer = append(p.buffer, newline...)
		}
		if room := max(size-len(p.buffer), 0); room < len(text) {
			p.buffer = bytes.TrimRight(append(p.buffer, text[:wordStart(text, room)]...), " ")
			break
		}
		p.buffer = append(p.buffer, text...)
	}
	return drawn, nil
}

// wordStart returns the start of the word that holds a byte, or of its letter where the script has
// no spaces.
func wordStart(text string, at int) int {
	const longestWord = 64 // bytes
	if start := strings.LastIndexByte(text[:at], ' ') + 1; at-start <= longestWord {
		return start
	}
	for at = runeStart(text, at); at > 0; at = runeStart(text, at-1) {
		if r, _ := utf8.DecodeRuneInString(text[at:]); !unicode.IsMark(r) {
			break
		}
	}
	return at
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
