// Textmodel lets test_text_models.py compare package text with Python's libraries. It reads a JSON
// list of texts, and prints their token ids or their vectors.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"foxing/internal/tokenizer"
	"foxing/trainer/text"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: textmodel ids TOKENIZER.JSON | embed MODEL < texts.json")
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	result, err := map[string]func(string, []string) (any, error){"ids": ids, "embed": embed}[os.Args[1]](os.Args[2], texts)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func ids(path string, texts []string) (any, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.ParseEncoder(data)
	if err != nil {
		return nil, err
	}
	all := make([][]int32, len(texts))
	for i, one := range texts {
		all[i] = append(append(append(all[i], t.Frame.Before...), t.Encode(one)...), t.Frame.After...)
	}
	return all, nil
}

func embed(name string, texts []string) (any, error) {
	e, err := text.OpenEmbedder(context.Background(), name, os.Stderr)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.Passages(context.Background(), texts)
}
