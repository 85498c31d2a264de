package ask

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"foxing/internal/cell"
	"foxing/internal/files"
	"foxing/pipeline"
	"foxing/scan/archive"
)

// gathering puts the answers of all pages in one CSV file.
type gathering struct {
	folder, path string
	guard        *files.Guard
	pages        []askedPage
}

type askedPage struct {
	scan   archive.Scan
	number int
	stem   string
}

// tableName gives each part a table of its own, since they run at once.
func tableName(part pipeline.Part) string {
	if part.Count > 1 {
		return fmt.Sprintf("answers-%d-of-%d.csv", part.Index, part.Count)
	}
	return "answers.csv"
}

// write returns how many pages have an answer.
func (t *gathering) write() (answered int, _ error) {
	slices.SortFunc(t.pages, func(a, b askedPage) int {
		return cmp.Or(cmp.Compare(a.scan.Name, b.scan.Name), cmp.Compare(a.number, b.number))
	})
	rows := []byte("file,page,question,answer,x0,y0,x1,y1,confidence,picture\n")
	for _, p := range t.pages {
		answers, err := readAnswers(files.Join(t.folder, p.stem+answersSuffix))
		if err != nil {
			return 0, err
		}
		for _, a := range answers {
			box, picture := ",,,", ""
			if b := a.box(); a.Text != "" {
				box, picture = fmt.Sprintf("%d,%d,%d,%d", b.X0, b.Y0, b.X1, b.Y1), cell.Path(p.stem+a.Picture)
			}
			rows = fmt.Appendf(rows, "%s,%d,%s,%s,%s,%.4f,%s\n",
				cell.File(p.scan), p.number, cell.Text(a.Question), cell.Text(a.Text), box, a.Confidence, picture)
		}
		if slices.ContainsFunc(answers, func(a answer) bool { return a.Text != "" }) {
			answered++
		}
	}
	return answered, t.guard.Write(t.path, rows)
}

func readAnswers(path string) (answers []answer, _ error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &answers); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it, and the page is asked again: %w", path, err)
	}
	return answers, nil
}
