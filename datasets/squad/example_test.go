package squad_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"foxing/datasets"
	"foxing/datasets/squad"
)

func ExampleBuild() {
	folder, _ := os.MkdirTemp("", "squad")
	defer func() { _ = os.RemoveAll(folder) }()
	table := filepath.Join(folder, "dev.csv")
	_ = os.WriteFile(table, []byte("context,question,answer\nThe sloop sails on Monday.,When does it sail?,Monday\n"), 0o600)

	summary, err := squad.Build(context.Background(), squad.Options{Data: []string{table}}, datasets.Output{Stream: io.Discard})
	fmt.Println(summary.Rows, err)
	// Output: map[validation:1] <nil>
}
