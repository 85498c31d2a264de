package tokenizer_test

import (
	"testing"

	"foxing/internal/tokenizer"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte(tiny), "<s>fox é\n")
	f.Add([]byte(`{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": true},
		"added_tokens": [{"id": 3, "content": "<mask>", "lstrip": true}],
		"model": {"type": "BPE", "vocab": {"Ġ": 0, "a": 1, "Ġa": 2}, "merges": [["Ġ", "a"]]}}`), "a's  <mask> 12")
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		parsed, err := tokenizer.Parse(file)
		if err != nil {
			return
		}
		ids := parsed.AppendPlain(parsed.Encode(text), text)
		for _, id := range ids {
			if id < 0 || int(id) >= parsed.Size() {
				t.Fatalf("id %d is outside the vocabulary of %d", id, parsed.Size())
			}
		}
		parsed.Decode(ids)
	})
}
