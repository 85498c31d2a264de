package headings_test

import (
	"testing"

	"foxing/internal/headings"
)

func TestSplitForgivesErrors(t *testing.T) {
	for text, want := range map[string][2]string{
		"Sentence 1: A ship\nsailed.\nSentence 2: It left.":        {"A ship\nsailed.", "It left."},
		", .\nSentance l:A ship.\nlentence Z; It\nleft.":           {"A ship.", "It\nleft."},
		"Sentence 1: A long\nsentence of exile.\nSentence 2: Yes.": {"A long\nsentence of exile.", "Yes."},
		"Sentence 1: A ship.\n2: It left.":                         {"A ship.", "It left."},
		"A ship.\nIt left.":                                        {"A ship.\nIt left.", ""},
		"":                                                         {"", ""},
	} {
		if first, second := headings.Split(text, true); [2]string{first, second} != want {
			t.Errorf("%q is split into %q and %q", text, first, second)
		}
	}
	if first, second := headings.Split("Sentence 1: A hard\nsentence 2 men got.", false); first != "A hard\nsentence 2 men got." || second != "" {
		t.Errorf("one sentence is split into %q and %q", first, second)
	}
}
