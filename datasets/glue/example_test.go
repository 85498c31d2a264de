package glue_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"foxing/datasets"
	"foxing/datasets/glue"
)

func ExampleBuild() {
	folder, _ := os.MkdirTemp("", "glue")
	defer func() { _ = os.RemoveAll(folder) }()
	table := filepath.Join(folder, "notices.csv")
	_ = os.WriteFile(table, []byte("text,label\nTo be sold: a sloop,sale\nLost: a silver watch,loss\n"), 0o600)

	summary, err := glue.Build(context.Background(), glue.Options{Data: []string{table}}, datasets.Output{Stream: io.Discard})
	fmt.Println(summary.Rows, err)
	// Output: map[train:2] <nil>
}
