// Package tokenizer turns text into token ids and back, as a Hugging Face tokenizer.json says. It
// reads the byte-pair encodings: byte-level ones (GPT-2, RoBERTa, OPT, SmolLM2, Llama 3) and
// LLaMA's, with byte fallback. For encoders it also reads WordPiece (BERT) and Unigram (XLM-R). A
// file that needs anything else is refused.
package tokenizer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"foxing/internal/hub"
)

// FileName is what a tokenizer is called in a model's folder.
const FileName = "tokenizer.json"

// None is the id of a token that the vocabulary lacks.
const None = -1

// Specials are the ids of the tokens that have a role, or [None]. The file does not state roles, so
// they are known by their usual spellings.
type Specials struct {
	Begin, End, Pad, Unknown, Mask int32
	Newline                        int32
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	Specials Specials
	Frame    Frame // only from [ParseEncoder]

	file  []byte
	model model
	texts []string // by id: the bytes that a token stands for

	// Added tokens are looked for before the text is normalised, or after.
	raw, normalised addedTokens
	normalisers     []func(string) string
	stages          []stage
	prepends        bool // a space is put before the text, and taken off again in decoding

	encoders sync.Pool
}

// Load reads a tokenizer from a file, a model's folder, or a model on the Hugging Face hub.
func Load(ctx context.Context, pathOrHubName string) (*Tokenizer, error) {
	path := pathOrHubName
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		folder, err := hub.Folder(ctx, path, hub.Required(FileName))
		if err != nil {
			return nil, fmt.Errorf("tokenizer %w", err)
		}
		path = filepath.Join(folder, FileName)
	}
	data, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("tokenizer %s: %w", pathOrHubName, err)
	}
	t, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("tokenizer %s: %w", pathOrHubName, err)
	}
	return t, nil
}

// Size is the number of ids, added tokens included.
func (t *Tokenizer) Size() int { return len(t.texts) }

// File returns the bytes that the tokenizer was read from. They must not be changed.
func (t *Tokenizer) File() []byte { return t.file }

// SHA256 identifies the file, in hexadecimal.
func (t *Tokenizer) SHA256() string {
	sum := sha256.Sum256(t.file)
	return hex.EncodeToString(sum[:])
}

// Encode returns the ids of a text, with none added at either end. A special token that the text
// spells out, such as <mask>, gets its id.
func (t *Tokenizer) Encode(text string) []int32 { return t.encode(nil, text, true) }

// AppendPlain appends the ids of a text in which <mask>, </s> and the like are only characters.
func (t *Tokenizer) AppendPlain(ids []int32, text string) []int32 { return t.encode(ids, text, false) }

// Text returns the bytes that an id stands for, which may be part of a character. An id outside the
// vocabulary has none.
func (t *Tokenizer) Text(id int32) string {
	if id < 0 || int(id) >= len(t.texts) {
		return ""
	}
	return t.texts[id]
}

// Decode returns the text of the ids, special tokens included. Broken characters become U+FFFD.
func (t *Tokenizer) Decode(ids []int32) string {
	var joined strings.Builder
	for _, id := range ids {
		joined.WriteString(t.Text(id))
	}
	text := joined.String()
	if t.prepends {
		text = strings.TrimPrefix(text, " ")
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (t *Tokenizer) encode(ids []int32, text string, specials bool) []int32 {
	e := t.encoders.Get().(*encoder)
	defer t.encoders.Put(e)
	first := true
	for part, id := range t.raw.split(text, specials) {
		if id == None {
			for _, normalise := range t.normalisers {
				part = normalise(part)
			}
			for part, id := range t.normalised.split(part, specials) {
				if id == None {
					ids = e.appendSplit(ids, t.stages, part, first)
				} else {
					ids = append(ids, id)
				}
				first = false
			}
		} else {
			ids = append(ids, id)
		}
		first = false
	}
	return ids
}

// MaskID returns the id that stands for masked text: the tokenizer's own, or else the first free one.
func (t *Tokenizer) MaskID() int32 {
	if t.Specials.Mask != None {
		return t.Specials.Mask
	}
	return int32(t.Size())
}
