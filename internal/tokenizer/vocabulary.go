package tokenizer

import (
	"fmt"
	"strings"
)

// readTexts works out what each token stands for.
func (t *Tokenizer) readTexts(byteFallback bool) error {
	m := &t.model
	spelt := m.ids
	if m.byteLevel {
		m.ids = make(map[string]int32, len(spelt))
	}
	for token, id := range spelt {
		text := token
		if !m.byteLevel {
			text = strings.ReplaceAll(token, metaspace, " ")
		} else if bytes, ok := bytesOf(token); ok {
			text, m.ids[bytes] = bytes, id
		}
		if err := t.setText(id, text); err != nil {
			return err
		}
	}
	for b := range m.byteIDs {
		m.byteIDs[b] = None
		if text := string([]byte{byte(b)}); m.byteLevel {
			m.byteIDs[b] = idOf(m.ids, text)
		} else if id, ok := spelt[fmt.Sprintf("<0x%02X>", b)]; ok && byteFallback {
			m.byteIDs[b], t.texts[id] = id, text
		}
	}
	return nil
}

func (t *Tokenizer) setText(id int32, text string) error {
	if id < 0 || id >= maxTokens {
		return fmt.Errorf("the token %q has the id %d; ids run from 0 to %d", text, id, maxTokens-1)
	}
	if more := int(id) + 1 - len(t.texts); more > 0 {
		t.texts = append(t.texts, make([]string, more)...)
	}
	t.texts[id] = text
	return nil
}

// byteOfLetter undoes GPT-2's spelling: a printable Latin-1 byte is its own letter, and the others
// take the letters from U+0100 on.
var byteOfLetter = func() map[rune]byte {
	letters, next := map[rune]byte{}, rune(0x100)
	for b := range rune(0x100) {
		if b > ' ' && b <= '~' || b > 0xA0 && b != 0xAD {
			letters[b] = byte(b)
		} else {
			letters[next] = byte(b)
			next++
		}
	}
	return letters
}()

// bytesOf returns the bytes that a byte-level token spells.
func bytesOf(token string) (text string, ok bool) {
	spelt := make([]byte, 0, 32)
	for _, letter := range token {
		b, ok := byteOfLetter[letter]
		if !ok {
			return "", false
		}
		spelt = append(spelt, b)
	}
	return string(spelt), true
}

func (t *Tokenizer) readAdded(tokens []addedToken) error {
	added := map[string]int32{}
	for _, token := range tokens {
		if token.SingleWord {
			return unsupported("added token", token.Content+", with single_word")
		}
		if err := t.setText(token.ID, token.Content); err != nil {
			return err
		}
		added[token.Content] = token.ID
		list := &t.raw
		if token.Normalized {
			list = &t.normalised
			for _, normalise := range t.normalisers {
				token.Content = normalise(token.Content)
			}
		}
		if token.Content != "" {
			list.add(token)
		}
	}
	t.Specials = Specials{
		Begin:   idOf(added, "<s>", "<|begin_of_text|>", "<bos>", "<|endoftext|>"),
		End:     idOf(added, "</s>", "<|end_of_text|>", "<eos>", "<|endoftext|>"),
		Pad:     idOf(added, "<pad>", "[PAD]"),
		Unknown: max(idOf(added, "<unk>"), t.model.unknown),
		Mask:    idOf(added, "<mask>"),
		Newline: idOf(t.model.ids, "\n"),
	}
	if t.Specials.Newline == None {
		t.Specials.Newline = t.model.byteIDs['\n']
	}
	return nil
}

// compact puts the tokens' texts side by side, where the common ones share the processor's cache,
// and drops what only loading needed.
func (t *Tokenizer) compact() {
	all := strings.Join(t.texts, "")
	for id, text := range t.texts {
		t.texts[id], all = all[:len(text)], all[len(text):]
	}
	if t.model.byteLevel && !t.model.wholeWords {
		t.model.ids = nil
	}
}
