// Tokenize lets test_strips.py compare the tokenizer with Python's. It reads a JSON list of texts, and
// prints the tokenizer's file, the ids of each text, and what those decode to.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"foxing/internal/tokenizer"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: tokenize PATH|HUB-NAME < texts.json")
	}
	t, err := tokenizer.Load(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var texts, decoded []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	var ids [][]int32
	for i, text := range texts {
		ids = append(ids, append([]int32{}, t.Encode(text)...))
		decoded = append(decoded, t.Decode(ids[i]))
	}
	result := map[string]any{"file": string(t.File()), "size": t.Size(), "ids": ids, "decoded": decoded}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
