package tokenizer

import (
	"encoding/json"
	"fmt"
	"strings"
)

// FromWordList returns the tokenizer.json that transformers makes of a BERT's vocab.txt and tokenizer_config.json.
func FromWordList(list, settings []byte) ([]byte, error) {
	options := struct {
		Lowercase    bool  `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
		Ideographs   bool  `json:"tokenize_chinese_chars"`
	}{Lowercase: true, Ideographs: true}
	if err := json.Unmarshal(settings, &options); err != nil {
		return nil, fmt.Errorf("the settings beside it are damaged: %w", err)
	}
	ids, next := map[string]int{}, 0
	for line := range strings.Lines(strings.TrimPrefix(string(list), "\uFEFF")) {
		ids[strings.TrimRight(line, "\r\n")] = next
		next++
	}
	type object = map[string]any
	var added []object
	for _, token := range []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"} {
		id, found := ids[token]
		if !found {
			return nil, fmt.Errorf("it lacks %s, so it is no vocabulary of BERT's", token)
		}
		added = append(added, object{
			"id": id, "content": token, "special": true, "normalized": false, "single_word": false, "lstrip": false, "rstrip": false,
		})
	}
	return json.Marshal(object{
		"version": "1.0", "added_tokens": added,
		"normalizer": object{
			"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": options.Ideographs,
			"strip_accents": options.StripAccents, "lowercase": options.Lowercase,
		},
		"pre_tokenizer":  object{"type": "BertPreTokenizer"},
		"post_processor": object{"type": "BertProcessing", "cls": []any{"[CLS]", ids["[CLS]"]}, "sep": []any{"[SEP]", ids["[SEP]"]}},
		"decoder":        object{"type": "WordPiece", "prefix": "##", "cleanup": true},
		"model": object{
			"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": ids,
		},
	})
}
