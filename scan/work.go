package scan

import (
	"context"
	"maps"
	"slices"
)

// Work makes files of any kind from each page, which is grey.
type Work struct {
	Input
	Noun     string // what the results are called, such as "answers"
	Settings any    // all that changes them besides the scans, as JSON can hold it
	// Make returns a page's files by what follows its stem in their names, such as ".json" or
	// "/1.png". An error that is not [Unfit] ends the run. Many workers call it at once.
	Make func(context.Context, *Page) (map[string][]byte, error)
	// Done may be set. Workers call it for each page that has its files, also from an earlier run,
	// with their stem from the output folder.
	Done func(p *Page, stem string)
}

// Do does the work on every page that lacks its files, as Foxing's own commands do.
func (o Output) Do(ctx context.Context, w Work) (Summary, error) {
	scans, err := w.Find()
	if err != nil {
		return Summary{}, err
	}
	if err := o.apartFrom(scans, w.Noun); err != nil {
		return Summary{}, err
	}
	makeFiles := func(ctx context.Context, p *Page, save saver) error {
		made, err := w.Make(ctx, p)
		if err != nil {
			return err
		}
		var together []file
		for _, suffix := range slices.Sorted(maps.Keys(made)) {
			together = append(together, file{suffix, made[suffix]})
		}
		return save(together...)
	}
	j := job{
		noun: w.Noun, settings: w.Settings, reader: Reader{Input: w.Input, Grey: true}, scans: scans,
		newMaker: func() (maker, error) { return makeFiles, nil },
	}
	if w.Done != nil {
		j.done = func(p *Page) { w.Done(p, p.stem()) }
	}
	return o.run(ctx, j)
}
