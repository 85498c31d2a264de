package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Several times the largest in use: Gemma's 262,144 tokens in 33 MB.
const maxFileBytes, maxTokens = 128 << 20, 1 << 21

// document is what matters of a tokenizer.json.
type document struct {
	AddedTokens   []addedToken `json:"added_tokens"`
	Normalizer    *step
	PreTokenizer  *step           `json:"pre_tokenizer"`
	PostProcessor json.RawMessage `json:"post_processor"`
	Model         struct {
		Type         string
		Vocab        json.RawMessage
		Merges       json.RawMessage
		UnknownToken string `json:"unk_token"`
		Prefix       string `json:"continuing_subword_prefix"`
		Suffix       string `json:"end_of_word_suffix"`
		FuseUnknown  bool   `json:"fuse_unk"`
		ByteFallback bool   `json:"byte_fallback"`
		IgnoreMerges bool   `json:"ignore_merges"`
		MostLetters  int    `json:"max_input_chars_per_word"`
		UnknownID    *int32 `json:"unk_id"`
	}
}

// step is any normaliser or pre-tokenizer.
type step struct {
	Type                       string
	Normalizers, Pretokenizers []*step
	Pattern                    struct{ String, Regex string }
	Prepend, Content           string
	Replacement, Behavior      string
	Invert                     bool
	Split                      *bool
	UseRegex                   *bool  `json:"use_regex"`
	AddPrefixSpace             *bool  `json:"add_prefix_space"`
	PrependScheme              string `json:"prepend_scheme"`
	IndividualDigits           bool   `json:"individual_digits"`
	StripLeft                  bool   `json:"strip_left"`
	StripRight                 bool   `json:"strip_right"`
	CleanText                  bool   `json:"clean_text"`
	PartIdeographs             bool   `json:"handle_chinese_chars"`
	StripAccents               *bool  `json:"strip_accents"`
	Lowercase                  bool
	CharacterMap               []byte `json:"precompiled_charsmap"`
}

func trueOrAbsent(b *bool) bool { return b == nil || *b }

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is over %d MB, so it is no %s", maxFileBytes>>20, FileName)
	}
	return data, err
}

// Parse reads the bytes of a tokenizer.json, and keeps them. It takes only byte-pair encodings, whose
// tokens spell the text back.
func Parse(data []byte) (*Tokenizer, error) {
	d, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	if kind := d.kind(); kind != "BPE" {
		return nil, fmt.Errorf("%w; use a byte-pair encoding such as RoBERTa's or LLaMA's", unsupported("model", kind))
	}
	return d.tokenizer(data)
}

// ParseEncoder is [Parse] for an encoder of the BERT family. It also takes WordPiece and Unigram,
// which lose too much of a text to decode it, and it reads the [Frame].
func ParseEncoder(data []byte) (*Tokenizer, error) {
	d, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	t, err := d.tokenizer(data)
	if err != nil {
		return nil, err
	}
	var framing *processor
	if err := json.Unmarshal(d.PostProcessor, &framing); err != nil {
		return nil, fmt.Errorf("its post_processor is missing or damaged: %w", err)
	}
	if err := t.Frame.read(framing); err != nil {
		return nil, err
	}
	ids := slices.Concat(t.Frame.Before, t.Frame.Between, t.Frame.After)
	if len(t.Frame.Before) == 0 || slices.Min(ids) < 0 || int(slices.Max(ids)) >= t.Size() {
		return nil, errors.New("its post_processor does not begin a text with a token of its own, such as [CLS]")
	}
	return t, nil
}

func readDocument(data []byte) (*document, error) {
	var d document
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = json.Unmarshal(text, &d)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a whole %s: %w", FileName, err)
	}
	if d.Model.Vocab == nil {
		return nil, fmt.Errorf("it has no vocabulary under \"model\", so it is not a %s", FileName)
	}
	return &d, nil
}

// kind returns the type of the model, which the oldest files do not state.
func (d *document) kind() string {
	switch m := d.Model; {
	case m.Type != "" && m.Type != "BPE":
		return m.Type
	case m.Merges != nil && m.Prefix+m.Suffix == "":
		return "BPE"
	case m.Merges != nil:
		return "BPE with marks on words"
	case m.Type == "" && m.MostLetters > 0:
		return "WordPiece"
	case m.Type == "" && m.UnknownID != nil:
		return "Unigram"
	}
	return "without merges"
}

func (d *document) tokenizer(file []byte) (*Tokenizer, error) {
	t := &Tokenizer{file: file}
	readModel := map[string]func(*document) error{"BPE": t.readBytePairs, "WordPiece": t.readWordPiece, "Unigram": t.readUnigram}[d.kind()]
	if readModel == nil {
		return nil, unsupported("model", d.kind())
	}
	if err := errors.Join(t.addNormaliser(d.Normalizer), t.addStage(d.PreTokenizer)); err != nil {
		return nil, err
	}
	if t.model.byteLevel && d.kind() != "BPE" {
		return nil, unsupported("model", d.kind()+" after ByteLevel")
	}
	if err := readModel(d); err != nil {
		return nil, err
	}
	if err := t.readAdded(d.AddedTokens); err != nil {
		return nil, err
	}
	t.compact()
	t.encoders.New = func() any { return newEncoder(&t.model) }
	return t, nil
}

func unsupported(part, kind string) error {
	return fmt.Errorf("its %s (%s) is not supported", part, kind)
}

func (t *Tokenizer) addStage(s *step) error {
	var added stage
	switch {
	case s == nil:
		return nil
	case s.Type == "Sequence":
		return each(s.Pretokenizers, t.addStage)
	case t.model.byteLevel: // it would have to work on the letters that stand for bytes
		return unsupported("pre_tokenizer", s.Type+" after ByteLevel")
	case s.Type == "ByteLevel":
		t.model.byteLevel = true
		if trueOrAbsent(s.AddPrefixSpace) {
			added.rewrite = func(text string, _ bool) string { return " " + strings.TrimPrefix(text, " ") }
		}
		if trueOrAbsent(s.UseRegex) {
			added.cut = cutGPT2
		}
	case s.Type == "BertPreTokenizer":
		added = stage{cut: cutBERT, dropsBlanks: true}
	case s.Type == "WhitespaceSplit":
		added = stage{cut: cutAtBlank, dropsBlanks: true}
	case s.Type == "Digits":
		added.cut = cutDigits(s.IndividualDigits)
	case s.Type == "Split" && s.Behavior == "Isolated" && !s.Invert && patterns[s.Pattern.Regex] != nil:
		added.cut = patterns[s.Pattern.Regex]
	case s.Type == "Metaspace" && s.Replacement == metaspace:
		added = t.metaspaceStage(s)
	default:
		return unsupported("pre_tokenizer", s.Type)
	}
	t.stages = append(t.stages, added)
	return nil
}

func (t *Tokenizer) metaspaceStage(s *step) (added stage) {
	prepends := trueOrAbsent(s.AddPrefixSpace) && s.PrependScheme != "never"
	t.prepends = t.prepends || prepends
	added.rewrite = func(text string, first bool) string {
		text = strings.ReplaceAll(text, " ", metaspace)
		if prepends && (first || s.PrependScheme != "first") && !strings.HasPrefix(text, metaspace) {
			return metaspace + text
		}
		return text
	}
	if trueOrAbsent(s.Split) {
		added.cut = cutAtEveryMetaspace
	}
	return added
}

func each(steps []*step, add func(*step) error) error {
	for _, s := range steps {
		if err := add(s); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tokenizer) readBytePairs(d *document) error {
	var vocabulary map[string]int32
	if err := json.Unmarshal(d.Model.Vocab, &vocabulary); err != nil {
		return fmt.Errorf("its vocabulary is damaged: %w", err)
	}
	m := &t.model
	m.ids, m.fuseUnknown, m.wholeWords = vocabulary, d.Model.FuseUnknown, d.Model.IgnoreMerges
	m.unknown = idOf(vocabulary, d.Model.UnknownToken)
	joinsWords, err := m.readMerges(d.Model.Merges)
	if err != nil {
		return err
	}
	// LLaMA's file makes one word of a whole text. Where no merge could tell, words are cut
	// anyway, for the sake of the cache.
	if !m.byteLevel && !m.wholeWords && !joinsWords && idOf(vocabulary, metaspace) != None {
		t.stages = append(t.stages, stage{cut: cutAtMetaspaces})
	}
	return t.readTexts(d.Model.ByteFallback)
}

// readMerges also reports whether a merge joins the end of a word to the space after it.
func (m *model) readMerges(raw json.RawMessage) (joinsWords bool, err error) {
	var pairs [][2]string
	if json.Unmarshal(raw, &pairs) != nil {
		var lines []string // as files before tokenizers 0.20 have them
		err = json.Unmarshal(raw, &lines)
		pairs = make([][2]string, len(lines))
		for i, line := range lines {
			pairs[i][0], pairs[i][1], _ = strings.Cut(line, " ")
		}
	}
	if err != nil {
		return false, fmt.Errorf("its merges are damaged: %w", err)
	}
	m.merges = make(map[uint64]merge, len(pairs))
	for rank, p := range pairs {
		left, right, id := idOf(m.ids, p[0]), idOf(m.ids, p[1]), idOf(m.ids, p[0]+p[1])
		if min(left, right, id) < 0 {
			return false, fmt.Errorf("merge %d joins %q and %q, which the vocabulary lacks", rank+1, p[0], p[1])
		}
		m.merges[pair(left, right)] = merge{int32(rank), id}
		joinsWords = joinsWords || strings.HasPrefix(p[1], metaspace) && !strings.HasSuffix(p[0], metaspace)
	}
	return joinsWords, nil
}

// idOf returns the id of the first of the tokens that there is.
func idOf(ids map[string]int32, tokens ...string) int32 {
	for _, token := range tokens {
		if id, ok := ids[token]; ok {
			return id
		}
	}
	return None
}
