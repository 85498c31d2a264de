package text

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"foxing/internal/hub"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/tokens"
)

// AnsweringModel is the default for questions: English, 330 MB, and trained on SQuAD 2.0, which has
// taught it to say when a text has no answer.
const AnsweringModel = "deepset/tinyroberta-squad2"

// Answerer finds the words of a text that answer a question. It is safe for concurrent use.
type Answerer struct{ network }

// Answer is a model's best guess: the bytes of a text from Start up to End.
type Answer struct {
	Start, End int
	Confidence float32 // from 0 to 1
	Found      bool    // false if the model takes the text to have no answer
}

// OpenAnswerer loads a model from a folder or the hub, or for "" the default. A download shows its
// progress on the log, which may be nil.
func OpenAnswerer(ctx context.Context, name string, log io.Writer) (*Answerer, error) {
	name = cmp.Or(name, AnsweringModel)
	stored, _, err := checkpoint.OpenText(hub.Showing(ctx, log), name)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	if stored.Head.Kind != model.Answers {
		return nil, fmt.Errorf("%s is a model for %s, not for answering questions; `trainer finetune` teaches it that", name, stored.Head)
	}
	a := &Answerer{}
	a.framer = tokens.Framer{Tokenizer: stored.Tokenizer, Limit: stored.Config.MaxTokens()}
	if err := a.load(name, stored, stored.Head, func(logits, _ *model.Node) *model.Node { return logits }); err != nil {
		return nil, err
	}
	return a, nil
}

// Ask puts a question to each text. A text that is too long for the model is read in overlapping windows.
func (a *Answerer) Ask(ctx context.Context, question string, texts []string) ([]Answer, error) {
	var windows []tokens.Window
	var sequences []tokens.Sequence
	var of []int // the text that each window is on
	for i, text := range texts {
		for _, w := range a.framer.Context(text).Windows(question) {
			windows, sequences, of = append(windows, w), append(sequences, w.Sequence), append(of, i)
		}
	}
	logits, err := a.run(ctx, sequences)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(texts))
	for i, w := range windows {
		found, best := Answer(w.Answer(logits[i])), &answers[of[i]]
		if found.Found && !best.Found || found.Found == best.Found && found.Confidence > best.Confidence {
			*best = found
		}
	}
	return answers, nil
}
