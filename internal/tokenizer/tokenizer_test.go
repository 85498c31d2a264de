package tokenizer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/tokenizer"
)

// tiny is laid out as LLaMA's file is. tests/test_strips.py compares real vocabularies with Python.
const tiny = `{
	"added_tokens": [{"id": 0, "content": "<unk>", "special": true}, {"id": 1, "content": "<s>", "special": true}],
	"normalizer": {"type": "Sequence", "normalizers": [
		{"type": "Prepend", "prepend": "▁"}, {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]},
	"model": {"type": "BPE", "unk_token": "<unk>", "fuse_unk": true, "byte_fallback": true,
		"vocab": {"<unk>": 0, "<s>": 1, "<0x0A>": 2, "<0xC3>": 3, "<0xA9>": 4, "▁": 5, "f": 6, "o": 7, "x": 8, "ox": 9, "▁f": 10, "▁fox": 11},
		"merges": ["o x", "▁ f", "▁f ox"]}
}`

func Example() {
	t, err := tokenizer.Parse([]byte(tiny)) // or Load(ctx, "FacebookAI/roberta-base")
	if err != nil {
		panic(err)
	}
	ids := t.Encode("fox ox é")
	fmt.Println(ids, t.Decode(ids))
	// Output: [11 5 9 5 3 4] fox ox é
}

func parse(t *testing.T) *tokenizer.Tokenizer {
	t.Helper()
	parsed, err := tokenizer.Parse([]byte(tiny))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestSpecialTokens(t *testing.T) {
	parsed := parse(t)
	const none = tokenizer.None
	if want := (tokenizer.Specials{Begin: 1, End: none, Pad: none, Unknown: 0, Mask: none, Newline: 2}); parsed.Specials != want {
		t.Errorf("specials are %+v, want %+v", parsed.Specials, want)
	}
	if got := parsed.Encode("<s>fox"); !slices.Equal(got, []int32{1, 11}) {
		t.Errorf("Encode gives %v", got)
	}
	if got := parsed.AppendPlain(nil, "<s>fox"); !slices.Equal(got, []int32{5, 0, 6, 9}) {
		t.Errorf("AppendPlain gives %v", got)
	}
	if got := parsed.Decode([]int32{11, 3, 99, -1}); got != "fox\uFFFD" {
		t.Errorf("half a character and strange ids decode to %q", got)
	}
}

func TestRoundTripOnSeveralGoroutines(t *testing.T) {
	parsed := parse(t)
	testenv.Property(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("fox é\n"))), 4, 4).Draw(t, "texts")
		decoded := make([]string, len(texts))
		var group sync.WaitGroup
		for i, text := range texts {
			group.Go(func() { decoded[i] = parsed.Decode(parsed.Encode(text)) })
		}
		group.Wait()
		if !slices.Equal(decoded, texts) {
			t.Fatalf("decoded as %q", decoded)
		}
	})
}

func TestLoad(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, tokenizer.FileName)
	if _, err := tokenizer.Load(t.Context(), folder); err == nil || !strings.Contains(err.Error(), "has no tokenizer.json") {
		t.Errorf("an empty folder gives %v", err)
	}
	for text, want := range map[string]string{
		tiny:                    "",
		"\uFEFF" + tiny:         "",
		tiny[:200]:              "not a whole",
		`{"model_type": "vit"}`: "no vocabulary",
		strings.Replace(tiny, `"BPE"`, `"WordPiece"`, 1):    "model (WordPiece) is not supported",
		strings.Replace(tiny, `"Prepend"`, `"Nmt"`, 1):      "normalizer (Nmt) is not supported",
		strings.Replace(tiny, `"o x"`, `"x o"`, 1):          "merge 1",
		strings.Replace(tiny, `"x": 8`, `"x": 99999999`, 1): "ids run from",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{folder, path} {
			loaded, err := tokenizer.Load(t.Context(), name)
			switch {
			case want == "" && (err != nil || string(loaded.File()) != text || loaded.Size() != 12):
				t.Errorf("%s did not load whole: %v", name, err)
			case want != "" && (err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name)):
				t.Errorf("got %v, want %q and the path", err, want)
			}
		}
	}
}
