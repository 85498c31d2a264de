package tokenizer_test

import (
	"slices"
	"testing"

	"foxing/internal/testenv"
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

func FuzzParseEncoder(f *testing.F) {
	f.Add(testenv.Must(tokenizer.FromWordList([]byte(wordList), []byte("{}"))), "Ünsold, 中 [SEP] lots")
	f.Add([]byte(`{"normalizer": {"type": "Precompiled", "precompiled_charsmap": "CAAAAAAEAAAAAQAAeAA="},
		"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁"}]},
		"post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["<s>", 0]},
		"model": {"unk_id": 1, "vocab": [["<s>", 0], ["<unk>", 0], ["▁", -1], ["a", -2], ["▁a", -2.5]]}}`), "a aa \xffé")
	f.Fuzz(checkEncoder)
}

func checkEncoder(t *testing.T, file []byte, text string) {
	parsed, err := tokenizer.ParseEncoder(file)
	if err != nil {
		return
	}
	for _, id := range slices.Concat(parsed.Frame.Before, parsed.Encode(text), parsed.Frame.Between, parsed.Frame.After) {
		if id < 0 || int(id) >= parsed.Size() {
			t.Fatalf("id %d is outside the vocabulary of %d", id, parsed.Size())
		}
	}
}

const wordList = "[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\n[MASK]\r\nun\r\n##sold\r\n,\r\nlot\r\n##s\r\n"

func TestAWordListKeepsItsLetterCase(t *testing.T) {
	for settings, want := range map[string][]int32{"{}": {5, 6, 7, 8, 9}, `{"do_lower_case": false}`: {1, 7, 8, 9}} {
		parsed := testenv.Must(tokenizer.ParseEncoder(testenv.Must(tokenizer.FromWordList([]byte(wordList), []byte(settings)))))
		if got := parsed.Encode("Ünsold, lots"); !slices.Equal(got, want) {
			t.Errorf("with %s the ids are %v, not %v", settings, got, want)
		}
	}
}

func FuzzWordList(f *testing.F) {
	f.Add([]byte(wordList), []byte(`{"do_lower_case": false, "strip_accents": true}`), "Ünsold, lots")
	f.Fuzz(func(t *testing.T, list, settings []byte, text string) {
		if file, err := tokenizer.FromWordList(list, settings); err == nil {
			checkEncoder(t, file, text)
		}
	})
}
