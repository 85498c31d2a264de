package feed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"foxing/internal/plural"
)

// History is what a network has been trained on so far.
type History struct {
	Position  Position // of the run that resumes
	Held      int      // the validation rows of its stream that it has kept
	Inherited Position // of the run whose weights a new one starts from
}

// Start goes to where the run stopped, and sets up to count rows aside for validation: marked rows
// where a dataset has them, and otherwise whole issues, contexts or texts. No row is validated on
// if any of the datasets trains on what it shows. It comes before any other method.
func (f *Feed) Start(ctx context.Context, count int, history History) error {
	if err := f.resume(history.Position); err != nil {
		return err
	}
	for _, s := range f.sources {
		at := s.place()
		spoils := func(other Place) bool { return other.ShowsTextHeldOutOf(at.Facts) }
		at.Unscored = at.Unscored || slices.ContainsFunc(f.position(), spoils) || slices.ContainsFunc(history.Inherited, spoils)
	}
	each := max(count/len(f.sources), 1)
	if err := f.splitFolders(ctx, each); err != nil {
		return err
	}
	for i, s := range f.sources {
		piped, isStream := s.(*stream)
		if isStream {
			if err := piped.start(each, history.Held); err != nil {
				return err
			}
		}
		if !s.validates() {
			f.Notes = append(f.Notes, fmt.Sprintf("%s gives no validation score: %s", f.Data[i].Name, s.advice()))
		}
	}
	return nil
}

func (f *Feed) splitFolders(ctx context.Context, count int) error {
	var folders []*folder
	for _, s := range f.sources {
		if one, ok := s.(*folder); ok {
			folders = append(folders, one)
		}
	}
	shown := make([][]stretch, len(folders))
	for i, one := range folders {
		// The maker of crops keeps issues whole, and they may be too many to read for nothing.
		trusted := len(f.sources) == 1 && len(one.marked) > 0 && one.dataset.Has("issue")
		if trusted || one.dataset.Manifest == nil || !slices.ContainsFunc(materialColumns, one.dataset.Has) {
			continue
		}
		var err error
		shown[i], err = readStretches(ctx, one.groups)
		if err != nil {
			return err
		}
	}
	for i, one := range folders {
		if len(one.marked) == 0 && shown[i] != nil && f.draws == 0 {
			elsewhere := keySet{}
			for _, s := range slices.Concat(slices.Concat(shown[:i]...), slices.Concat(shown[i+1:]...)) {
				elsewhere.add(s.keys)
			}
			one.at.Spare = holdOut(shown[i], count, one.dataset.Manifest.ClassNames != nil, elsewhere)
			if len(one.at.Spare) > 0 {
				f.Notes = append(f.Notes, fmt.Sprintf("%s has no validation split, so the run holds out %s that the rest share nothing with",
					one.path, plural.Count(one.at.Spare.Rows(), "rows")))
			}
		}
		for _, s := range shown[i] {
			if !one.at.Spare.Has(s.First) {
				f.sides.training.add(s.keys)
			}
		}
	}
	for _, one := range folders {
		samples, err := one.reserve(count)
		if err != nil {
			return err
		}
		f.validateOn(one, samples)
	}
	return nil
}

// validateOn takes those of a folder's samples that show nothing which is trained on.
func (f *Feed) validateOn(from *folder, samples []Sample) {
	for _, sample := range samples {
		if keys := sample.keys(); !f.sides.training.hasAny(keys) {
			f.sides.validation.add(keys)
			f.Validation = append(f.Validation, sample)
			from.validated++
		}
	}
	if left := len(samples) - from.validated; left > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("%s: %d of %d validation rows are left out, since what they show is trained on too",
			from.path, left, len(samples)))
		f.Changed = f.Changed || from.upgraded
	}
}

// Advice says how to get a validation score, for a run that has none.
func (f *Feed) Advice() string {
	var all []string
	for _, s := range f.sources {
		if !slices.Contains(all, s.advice()) {
			all = append(all, s.advice())
		}
	}
	return strings.Join(all, "; ")
}

// Advice says how to give a dataset validation rows.
func Advice(facts Facts, has func(column string) bool) string {
	switch {
	case !facts.recorded():
		return "its images may overlap, so put those of other scans or texts into files named validation*.parquet"
	case facts.Typeset:
		return "hold some of the text out with `synth generate --validation 0.05`"
	case has("issue"):
		return "crop more issues, or hold more of them out with `scans crop --validation 0.2`"
	case has("answer_patches"):
		return "give `squadviz build` a file of other contexts named dev, or write a folder of at least two contexts"
	case has("sentence1"):
		return "give `glueviz build` a file of other texts named dev, or more rows and `--validation 0.1`"
	}
	return "give some of its rows the split validation"
}

const unscoredAdvice = "the model trains, or may have trained, on what would be held out; " +
	"in a new run, give all datasets of the same text the same files and the same `--validation`"

func adviceFor(at Place, has func(column string) bool) string {
	if at.Unscored && at.Validation > 0 {
		return unscoredAdvice
	}
	return Advice(at.Facts, has)
}

// Fairest keeps as many of a stream's validation rows as there is room for. They are a random sample
// of all that have come, and not the first, which may all be of one issue or one class.
func Fairest[Row any](f *Feed, rows []Row, index func(Row) int64) []Row {
	for _, s := range f.sources {
		if piped, ok := s.(*stream); ok && len(rows) > piped.room {
			slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(lotOf(index(a)), lotOf(index(b))) })
			return slices.Delete(rows, piped.room, len(rows))
		}
	}
	return rows
}
