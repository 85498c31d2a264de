package trainer

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/trainer/model"
)

// submissionNames are the files that gluebenchmark.com expects.
var submissionNames = map[string]string{
	"cola": "CoLA", "sst2": "SST-2", "mrpc": "MRPC", "stsb": "STS-B", "qqp": "QQP",
	"mnli": "MNLI-m", "qnli": "QNLI", "rte": "RTE", "wnli": "WNLI",
}

// maxSimilarity is the top of STS-B's scale, beyond which the site refuses a score.
const maxSimilarity = 5

type submissionRow struct {
	row   int64
	value float64
}

// writeSubmission writes predictions in the form of the task's own labels: words for the three
// entailment tasks, and otherwise numbers.
func writeSubmission(folder string, head model.Head, split string, rows []submissionRow) error {
	name := submissionNames[head.Task]
	if strings.HasSuffix(split, "_mismatched") {
		name += "m"
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return files.Replace(filepath.Join(folder, name+".tsv"), func(w io.Writer) error {
		fmt.Fprintln(w, "index\tprediction")
		for _, row := range rows {
			switch {
			case head.Kind == model.Score:
				fmt.Fprintf(w, "%d\t%.3f\n", row.row, min(max(row.value, 0), maxSimilarity))
			case slices.Contains([]string{"mnli", "qnli", "rte"}, head.Task):
				fmt.Fprintf(w, "%d\t%s\n", row.row, head.Classes[int(row.value)])
			default:
				fmt.Fprintf(w, "%d\t%d\n", row.row, int(row.value))
			}
		}
		return nil // the writer keeps any error for its flush
	})
}
