package render_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"foxing/datasets"
	"foxing/datasets/render"
)

func ExampleBuild() {
	folder, err := os.MkdirTemp("", "rows")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // an example
	rows := `{"tokens": ["The", "brig", "Patience"], "tags": [0, 0, 1]}` + "\n" + `{"tokens": ["Cork"], "tags": [2]}`
	if err := os.WriteFile(filepath.Join(folder, "dev.jsonl"), []byte(rows), 0o600); err != nil {
		log.Fatal(err)
	}

	options := render.Options{Tables: []string{folder}, TextColumns: []string{"tokens"}}
	summary, err := render.Build(context.Background(), options, datasets.Output{Stream: io.Discard})
	fmt.Println(summary.Rows, err)
	// Output: map[validation:2] <nil>
}
