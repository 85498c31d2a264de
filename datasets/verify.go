package datasets

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/shard"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/pipeline"
)

// Report is what [Verify] found.
type Report struct {
	Folder   string
	Manifest *store.Manifest
	Faults   []Fault
	Strays   []string // files named like shards that no receipt vouches for

	sound receipt.Totals
}

// Fault is a shard that is missing or damaged.
type Fault struct {
	Shard int64
	Cause error
}

// Verify reads every shard of a folder and compares it with its receipt. Progress may be nil.
func Verify(ctx context.Context, folder string, progress io.Writer) (*Report, error) {
	checker, err := shard.NewChecker(folder)
	if err != nil {
		return nil, err
	}
	first, end, err := checker.Shards()
	if err != nil {
		return nil, err
	}
	names, err := checker.ShardFiles()
	if err != nil {
		return nil, err
	}
	type finding struct {
		Fault
		receipt *receipt.Receipt
	}
	check := func(_ context.Context, number int64) (finding, error) {
		found, cause := checker.Check(number)
		return finding{Fault{number, cause}, found}, files.Outage(cause)
	}
	report, vouched := &Report{Folder: folder, Manifest: checker.Manifest}, map[string]bool{}
	bar := pipeline.NewProgress(progress, "shards", end-first)
	defer bar.Close()
	err = pipeline.Map(ctx, 0, pipeline.Numbers(first, end-first),
		func() (func(context.Context, int64) (finding, error), error) { return check, nil },
		func(found finding) error {
			bar.Add(1)
			if found.receipt != nil {
				for _, file := range found.receipt.Files {
					vouched[file.Name] = true
				}
			}
			if found.Cause != nil {
				report.Faults = append(report.Faults, found.Fault)
			} else {
				report.sound.Add(found.receipt)
			}
			return nil
		})
	report.Strays = slices.DeleteFunc(names, func(name string) bool { return vouched[name] })
	return report, err
}

// String sums up the shards that are sound.
func (r *Report) String() string {
	return fmt.Sprintf("%s: %s, %s, %.1f MB; sound shards: %d of %d", r.Folder, r.Manifest.Kind,
		describeRows(r.sound.Rows), float64(r.sound.Bytes)/1e6, r.sound.Shards, r.sound.Shards+int64(len(r.Faults)))
}

// Err is nil if the dataset is whole, and otherwise says what is wrong and what to run again. Give
// it the N of --part I/N to have the parts named.
func (r *Report) Err(parts int64) error {
	const shown = 20 // a run that has hardly begun lacks thousands
	var lines []string
	again := map[int64]bool{}
	for _, fault := range r.Faults {
		lines = append(lines, fmt.Sprintf("shard %d: %v", fault.Shard, fault.Cause))
		again[fault.Shard%max(parts, 1)] = true
	}
	for _, name := range r.Strays {
		lines = append(lines, name+" has no receipt, but readers will take it for a shard")
	}
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	if r.Manifest.Count == 0 {
		lines = append(lines, "no run has reached the end of the input, so more shards may be missing")
	}
	switch {
	case len(lines) == 0:
		return nil
	case len(again) > 0 && parts > 1:
		list := strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(again))), "[]"), " ", ",")
		lines = append(lines, fmt.Sprintf("run these of the %d parts again: %s", parts, list))
	case len(again) > 0 || r.Manifest.Count == 0:
		lines = append(lines, "run the same command again: it keeps the sound shards and makes the others")
	}
	return fmt.Errorf("%s is not whole:\n  %s", r.Folder, strings.Join(lines, "\n  "))
}
