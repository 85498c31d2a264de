package checkpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foxing/internal/files"
	"foxing/internal/hub"
	"foxing/internal/tokenizer"
	"foxing/trainer/internal/model"
)

// TokenizerSettingsName is the file from which transformers learns a tokenizer's class and letter case.
const TokenizerSettingsName = "tokenizer_config.json"

// wordListName is all that the oldest BERTs have of a tokenizer.
const wordListName = "vocab.txt"

// textFiles are those of a text model.
var textFiles = []hub.File{
	hub.Required(configName), hub.Required(weightsNames...), hub.Required(tokenizer.FileName, wordListName), hub.Decisive(TokenizerSettingsName),
}

// OpenText opens a text model, and returns the folder that holds it and the other files. One that is
// in the cache opens without a word to the hub, so it stays the same and opens at once.
func OpenText(ctx context.Context, name string, others ...hub.File) (_ *Model, folder string, err error) {
	folder, err = hub.Kept(ctx, name, slices.Concat(textFiles, others)...)
	if err != nil {
		return nil, "", err
	}
	m, err := openFolder(ctx, name, folder)
	if err == nil && !m.family.IsText() {
		m.Close()
		return nil, "", fmt.Errorf("%s is a %s model; this takes a text model of the BERT family", name, m.family)
	}
	return m, folder, err
}

// The name of a class in transformers is one of each of these.
var (
	textClasses = map[model.Family]string{
		model.BERT: "Bert", model.DistilBERT: "DistilBert", model.RoBERTa: "Roberta", model.XLMRoBERTa: "XLMRoberta", model.CamemBERT: "Camembert",
	}
	textHeads = map[model.Kind]string{
		model.Classes: "ForSequenceClassification", model.Score: "ForSequenceClassification", model.Answers: "ForQuestionAnswering",
	}
)

func publishedText(c model.Config) model.Config {
	if c.Family == model.DistilBERT {
		c.Layers, c.TokenTypes = 6, 0
	} else if c.Family != model.BERT {
		c.PadToken = 1
	}
	return c
}

func textKeys(c *model.Config) keys {
	if c.Family == model.DistilBERT {
		return keys{
			"dim": &c.Width, "n_layers": &c.Layers, "n_heads": &c.Heads, "hidden_dim": &c.Inner,
			"vocab_size": &c.Vocabulary, "max_position_embeddings": &c.MaxPositions, "pad_token_id": &c.PadToken,
			"activation": required{"gelu"}, "dropout": decimal(c.Dropout), "attention_dropout": decimal(0),
		}
	}
	return keys{
		"hidden_size": &c.Width, "num_hidden_layers": &c.Layers, "num_attention_heads": &c.Heads, "intermediate_size": &c.Inner,
		"vocab_size": &c.Vocabulary, "max_position_embeddings": &c.MaxPositions, "pad_token_id": &c.PadToken,
		"type_vocab_size": &c.TokenTypes, "layer_norm_eps": &c.NormEpsilon,
		"hidden_act": required{"gelu"}, "position_embedding_type": required{"absolute"}, "is_decoder": required{false},
		"hidden_dropout_prob": decimal(c.Dropout), "attention_probs_dropout_prob": decimal(0),
	}
}

func addLabels(k keys, head model.Head) {
	names, numbers := map[int]string{}, map[string]int{}
	for number, name := range head.Classes {
		names[number], numbers[name] = name, number
	}
	if head.Kind == model.Score {
		names[0], numbers["score"], k["problem_type"] = "score", 0, "regression"
	}
	if len(names) > 0 {
		k["id2label"], k["label2id"] = names, numbers
	}
}

// textHead returns the head that another program's config.json describes.
func textHead(config []byte) (model.Head, error) {
	var file struct {
		Architectures []string
		Labels        map[int]string `json:"id2label"`
	}
	if err := json.Unmarshal(config, &file); err != nil {
		return model.Head{}, err
	}
	switch class := strings.Join(file.Architectures, " "); {
	case strings.Contains(class, textHeads[model.Answers]):
		return model.Head{Kind: model.Answers}, nil
	case !strings.Contains(class, textHeads[model.Classes]):
		return model.Head{Kind: model.Embeddings}, nil
	case len(file.Labels) == 1:
		return model.Head{Kind: model.Score, Task: model.Foreign}, nil
	}
	classes := make([]string, cmp.Or(len(file.Labels), 2))
	for number := range classes {
		if name := file.Labels[number]; name != "LABEL_"+strconv.Itoa(number) {
			classes[number] = name
		}
	}
	return model.Head{Kind: model.Classes, Task: model.Foreign, Classes: classes}, nil
}

func (n *Network) readTextTokenizer(folder string) (err error) {
	n.TokenizerSettings, err = os.ReadFile(filepath.Join(folder, TokenizerSettingsName))
	if errors.Is(err, fs.ErrNotExist) {
		n.TokenizerSettings = []byte("{}\n")
	} else if err != nil {
		return err
	}
	path := filepath.Join(folder, tokenizer.FileName)
	if !exists(path) && exists(filepath.Join(folder, wordListName)) {
		path = filepath.Join(folder, wordListName)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if filepath.Base(path) == wordListName {
		data, err = tokenizer.FromWordList(data, n.TokenizerSettings)
	}
	if err == nil {
		n.Tokenizer, err = tokenizer.ParseEncoder(data)
	}
	switch c := n.Config; {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case n.Tokenizer.Size() > c.Vocabulary:
		return fmt.Errorf("%s has %d tokens, but the model only %d", path, n.Tokenizer.Size(), c.Vocabulary)
	case n.Tokenizer.Frame.SecondType < 0 || int(n.Tokenizer.Frame.SecondType) >= c.TokenTypes:
		n.Tokenizer.Frame.SecondType = 0 // transformers hands such a model no types
	}
	return nil
}

func writeTokenizerSettings(folder string, settings []byte) error {
	return files.Replace(filepath.Join(folder, TokenizerSettingsName), func(w io.Writer) error {
		_, err := w.Write(settings)
		return err
	})
}
