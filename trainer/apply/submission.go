package apply

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"foxing/datasets/look"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// submissionNames are the files that gluebenchmark.com expects.
var submissionNames = map[string]string{
	"cola": "CoLA", "sst2": "SST-2", "mrpc": "MRPC", "stsb": "STS-B", "qqp": "QQP",
	"mnli": "MNLI-m", "qnli": "QNLI", "rte": "RTE", "wnli": "WNLI",
}

// diagnosticSplit is the split of MNLI that holds GLUE's diagnostic set.
const diagnosticSplit = "test_ax"

// maxSimilarity is the top of STS-B's scale, beyond which the site refuses a score.
const maxSimilarity = 5

type submissionRow struct {
	row   int64
	value float64
}

// submit writes the submission file of a split. The site wants a line for every row of a test set,
// so those that were set aside get the median prediction or the commonest class.
func submit(folder string, dataset *store.Dataset, head model.Head, split string, rows []submissionRow, log io.Writer) error {
	log = cmp.Or(log, io.Discard)
	if strings.HasPrefix(split, store.Test) {
		count, err := sourceRows(dataset, split)
		if err != nil {
			return err
		}
		whole := withGuesses(rows, count, usualPrediction(head, rows))
		if guessed := len(whole) - len(rows); guessed > 0 {
			fmt.Fprintf(log, "%s: the model's usual answer stands in for rows that were set aside: %d of %d\n", split, guessed, len(whole))
		}
		rows = whole
	}
	if head.Task == "mnli" && split == "test_matched" && dataset.Rows(diagnosticSplit) == 0 {
		fmt.Fprintln(log, "GLUE also wants AX.tsv; build MNLI from a GLUE folder that holds the diagnostic set")
	}
	return writeSubmission(folder, head, split, rows)
}

// sourceRows returns how many rows a test split had in its source. The dataset numbers those of all
// its sources in one run, so they end where the next split's begin.
func sourceRows(dataset *store.Dataset, split string) (int64, error) {
	starts := map[string]int64{}
	for _, name := range dataset.Splits() {
		for sample, err := range feed.InOrder[struct{ Row int64 }](dataset, 0, name) {
			if err != nil {
				return 0, err
			}
			starts[name] = sample.Index/look.MaxCopies - sample.Note.(struct{ Row int64 }).Row
			break
		}
	}
	end := dataset.Manifest.Start + dataset.Manifest.Count
	for _, start := range starts {
		if start > starts[split] {
			end = min(end, start)
		}
	}
	return end - starts[split], nil
}

func usualPrediction(head model.Head, rows []submissionRow) float64 {
	if head.Kind == model.Score {
		return slices.SortedFunc(slices.Values(rows), func(a, b submissionRow) int { return cmp.Compare(a.value, b.value) })[len(rows)/2].value
	}
	counts := make([]int, len(head.Classes))
	for _, row := range rows {
		counts[int(row.value)]++
	}
	return float64(slices.Index(counts, slices.Max(counts)))
}

// withGuesses returns the rows from 0 up to count, of which some are known and in rising order.
func withGuesses(known []submissionRow, count int64, guess float64) []submissionRow {
	all := make([]submissionRow, max(count, known[len(known)-1].row+1))
	for i := range all {
		all[i] = submissionRow{int64(i), guess}
	}
	for _, row := range known {
		all[row.row] = row
	}
	return all
}

// writeSubmission writes predictions in the form of the task's own labels: words for the three
// entailment tasks, and otherwise numbers.
func writeSubmission(folder string, head model.Head, split string, rows []submissionRow) error {
	name := submissionNames[head.Task]
	if split == diagnosticSplit {
		name = "AX"
	} else if strings.HasSuffix(split, "_mismatched") {
		name += "m"
	}
	table := []byte("index\tprediction\n")
	for _, row := range rows {
		switch {
		case head.Kind == model.Score:
			table = fmt.Appendf(table, "%d\t%.3f\n", row.row, min(max(row.value, 0), maxSimilarity))
		case slices.Contains([]string{"mnli", "qnli", "rte"}, head.Task):
			table = fmt.Appendf(table, "%d\t%s\n", row.row, head.Classes[int(row.value)])
		default:
			table = fmt.Appendf(table, "%d\t%d\n", row.row, int(row.value))
		}
	}
	return new(files.Guard).Write(filepath.Join(folder, name+".tsv"), table)
}
