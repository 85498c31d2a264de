package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// wordPiece is BERT's model: it takes the longest token that fits, again and again.
type wordPiece struct {
	*model
	prefix               string // of the tokens that go on with a word
	longest, mostLetters int    // of a token in bytes, and of a word
}

func (t *Tokenizer) readWordPiece(d *document) error {
	m := &t.model
	if err := json.Unmarshal(d.Model.Vocab, &m.ids); err != nil {
		return fmt.Errorf("its vocabulary is damaged: %w", err)
	}
	if m.unknown = idOf(m.ids, d.Model.UnknownToken); m.unknown == None {
		return fmt.Errorf("its vocabulary lacks the unknown token %q", d.Model.UnknownToken)
	}
	w := wordPiece{model: m, prefix: d.Model.Prefix, mostLetters: cmp.Or(d.Model.MostLetters, 100)}
	for token := range m.ids {
		w.longest = max(w.longest, len(token))
	}
	m.cut = w.cut
	return t.readTexts(false)
}

func (w wordPiece) cut(ids []int32, word string) []int32 {
	first := len(ids)
	if utf8.RuneCountInString(word) > w.mostLetters {
		return append(ids, w.unknown)
	}
	for prefix := ""; word != ""; prefix = w.prefix {
		candidate, id := prefix+word[:min(len(word), w.longest)], int32(None)
		for len(candidate) > len(prefix) {
			if id = idOf(w.ids, candidate); id != None {
				break
			}
			candidate = candidate[:len(candidate)-1]
		}
		if id == None {
			return append(ids[:first], w.unknown)
		}
		ids, word = append(ids, id), word[len(candidate)-len(prefix):]
	}
	return ids
}

// unigram is SentencePiece's model, and XLM-R's: it takes the likeliest way to cut a word.
type unigram struct {
	*model
	scores       []float64 // by id
	unknownScore float64
	longest      int
}

// unknownPenalty is how far SentencePiece puts an unknown character below the rarest token.
const unknownPenalty = 10

func (t *Tokenizer) readUnigram(d *document) error {
	var entries [][2]any
	if err := json.Unmarshal(d.Model.Vocab, &entries); err != nil {
		return fmt.Errorf("its vocabulary is damaged: %w", err)
	}
	unknown := d.Model.UnknownID
	if unknown == nil || *unknown < 0 || int(*unknown) >= len(entries) || d.Model.ByteFallback {
		return unsupported("model", "Unigram without an unknown token")
	}
	m := &t.model
	m.ids, m.unknown = make(map[string]int32, len(entries)), *unknown
	u := unigram{model: m}
	for id, entry := range entries {
		token, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return errors.New("its vocabulary is damaged: an entry is not a token and a score")
		}
		m.ids[token], u.scores, u.longest = int32(id), append(u.scores, score), max(u.longest, len(token))
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	m.cut = u.cut
	return t.readTexts(false)
}

func (u unigram) cut(ids []int32, word string) []int32 {
	type path struct {
		score   float64
		start   int // of its last token
		id      int32
		reached bool
	}
	best := make([]path, len(word)+1) // by where they end
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; !best[end].reached || score > best[end].score {
			best[end] = path{score, start, id, true}
		}
	}
	for start := range word {
		_, size := utf8.DecodeRuneInString(word[start:])
		if idOf(u.ids, word[start:start+size]) == None {
			offer(start, start+size, u.unknown, u.unknownScore)
		}
		for end := start + size; end <= min(len(word), start+u.longest); end++ {
			if id := idOf(u.ids, word[start:end]); id != None {
				offer(start, end, id, u.scores[id])
			}
		}
	}
	first := len(ids)
	for end := len(word); end > 0; end = best[end].start {
		if id := best[end].id; id != u.unknown || len(ids) == first || ids[len(ids)-1] != u.unknown {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}
