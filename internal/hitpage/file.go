package hitpage

import (
	"cmp"
	"context"
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"foxing/internal/files"
	"foxing/internal/textindex"
	"foxing/pipeline"
)

// Write writes the hits as one HTML page that needs no other file. A hit whose scan is gone or has
// changed gets no picture, and the reasons are returned.
func Write(ctx context.Context, w io.Writer, q textindex.Query, r textindex.Result) (problems []string, _ error) {
	view, pictures := newListView(q, r), NewPictures()
	order := make([]int, len(r.Hits))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(r.Hits[a].Page.ID, r.Hits[b].Page.ID) }) // to decode each page once
	draw := func(_ context.Context, i int) (problem string, _ error) {
		hit := &view.Hits[i]
		for j, f := range hit.Figures {
			data, err := pictures.jpeg(r.Hits[i].Page, f.Box)
			if err != nil {
				hit.Figures, hit.Problem = nil, "The scan could not be shown." // the reason has a path, and this page may be shared
				return err.Error(), files.Outage(err)
			}
			hit.Figures[j].Picture = template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))
		}
		return "", nil
	}
	worker := func() (func(context.Context, int) (string, error), error) { return draw, nil }
	err := pipeline.Map(ctx, 0, pipeline.Each(order), worker, func(problem string) error {
		if problem != "" && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return problems, templates().ExecuteTemplate(w, "list", view)
}
