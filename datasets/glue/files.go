package glue

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/splitname"
	"foxing/internal/table"
)

// diagnosticSplit is GLUE's diagnostic set, AX. A model of MNLI answers it, so it goes with that task.
const diagnosticSplit = "test_ax"

// tasksIn returns those of the nine tasks that have a folder in the GLUE folder, or the one whose
// folder it is.
func tasksIn(folder string) (found []string, _ error) {
	for _, name := range Tasks() {
		own, err := subfolder(folder, name)
		if err != nil {
			return nil, err
		}
		if plainName(baseName(own)) == name {
			found = append(found, name)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no folder of a GLUE task (%s)", folder, strings.Join(Tasks(), ", "))
	}
	return found, nil
}

func baseName(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return table.NameOf(path).Stem
}

// guessTask names the task after the data's folder if that is one of the nine, or else the data.
func guessTask(path string) string {
	if parent := baseName(files.Dir(path)); table.Readable(path) && !taskNamed(parent).own {
		return parent
	}
	return baseName(path)
}

// subfolder returns the folder's sub-folder of that name, however spelt, or else the folder.
func subfolder(folder, name string) (string, error) {
	entries, err := files.At(folder).ReadDir()
	for _, entry := range entries {
		if plainName(entry.Name()) != plainName(name) {
			continue
		}
		path := files.Join(folder, entry.Name())
		if info, err := files.At(path).Stat(); err != nil || info.IsDir() {
			return path, err
		}
	}
	return folder, err
}

// findInputs returns the task's files, split by split with training first, and what it left out of folders.
func findInputs(paths []string, t task) (inputs []table.File, leftOut []string, _ error) {
	for _, path := range paths {
		found, others, err := t.find(path)
		if err != nil {
			return nil, nil, err
		}
		inputs, leftOut = append(inputs, found...), append(leftOut, others...)
	}
	rank := func(in table.File) int {
		if in.Split == diagnosticSplit { // last, so that it moves no other row's index
			return 3
		}
		return slices.Index([]string{store.Train, store.Validation, store.Test}, splitname.Kind(in.Split))
	}
	slices.SortStableFunc(inputs, func(a, b table.File) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Split, b.Split)) })
	return inputs, leftOut, nil
}

func (t task) find(path string) (found []table.File, leftOut []string, _ error) {
	info, err := files.At(path).Stat()
	switch {
	case err != nil:
		return nil, nil, err
	case !info.IsDir() && t.name == "mnli" && (isDiagnostic(path) || isDiagnostic(files.Dir(path))):
		return []table.File{{Path: path, Split: diagnosticSplit}}, nil, nil
	case !info.IsDir():
		return table.Find(path)
	}
	folder, err := subfolder(path, t.name)
	if err != nil {
		return nil, nil, err
	}
	// The task's own folder may not be another's: RTE's columns would pass for WNLI's.
	if other := taskNamed(baseName(folder)); !t.own && !other.own && other.name != t.name {
		return nil, nil, fmt.Errorf("%s is the folder of %s, not of %s", folder, other.name, t.name)
	}
	found, leftOut, err = table.Find(folder)
	switch {
	case err != nil:
		return nil, nil, err
	case len(found) == 0:
		return nil, nil, fmt.Errorf("%s has no tables, and no folder for the task %q; GLUE's tasks are %s, or all",
			folder, t.name, strings.Join(Tasks(), ", "))
	case t.name != "mnli":
		return found, leftOut, nil
	}
	diagnostic, err := diagnosticIn(folder)
	if err == nil && diagnostic == nil && plainName(baseName(folder)) == t.name {
		diagnostic, err = diagnosticIn(files.Join(folder, ".."))
	}
	return append(found, diagnostic...), slices.DeleteFunc(leftOut, isDiagnostic), err
}

func isDiagnostic(path string) bool {
	name := plainName(baseName(path))
	return name == "ax" || name == "diagnostic"
}

// diagnosticIn finds AX.tsv, diagnostic/diagnostic.tsv or Hugging Face's ax/ in a folder.
func diagnosticIn(folder string) (found []table.File, _ error) {
	entries, err := files.At(folder).ReadDir()
	if errors.Is(err, fs.ErrPermission) { // above the folder that the user named
		return nil, nil
	}
	for _, entry := range entries {
		if !isDiagnostic(entry.Name()) || found != nil {
			continue
		}
		inside, _, err := table.Find(files.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		for _, f := range inside { // but not diagnostic-full.tsv, which has the same rows
			if table.Readable(f.Path) && (isDiagnostic(f.Path) || f.Split == store.Test) {
				found = append(found, table.File{Path: f.Path, Split: diagnosticSplit})
			}
		}
	}
	return found, err
}
