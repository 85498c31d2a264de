package glue

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/table"
)

// splitFile matches the base names of a folder's splits, and not its other files: GLUE's MRPC also
// has dev_ids.tsv and msr_paraphrase_train.txt.
var splitFile = regexp.MustCompile(`(?i)^([a-z0-9]+[-_])?` + table.SplitWords + `([-_](mis)?matched)?(-\d.*)?$`)

// input is a file of one split.
type input struct{ path, split string }

// tasksIn returns those of the nine tasks that have a folder in the GLUE folder, or the one whose
// folder it is.
func tasksIn(folder string) ([]string, error) {
	if _, err := files.ReadDir(folder); err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(Tasks(), func(name string) bool {
		return plainName(baseName(subfolder(folder, name))) != name
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no folder of a GLUE task (%s)", folder, strings.Join(Tasks(), ", "))
	}
	return found, nil
}

func baseName(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// guessTask names the task after the data's folder if that is one of the nine, or else the data.
func guessTask(path string) string {
	if parent := baseName(files.Dir(path)); table.Readable(path) && !taskNamed(parent).own {
		return parent
	}
	return baseName(path)
}

// subfolder returns the folder's sub-folder of that name, however spelt, or else the folder.
func subfolder(folder, name string) string {
	entries, _ := files.ReadDir(folder) // the caller lists the result, and meets any error then
	for _, entry := range entries {
		path := files.Join(folder, entry.Name())
		if plainName(entry.Name()) == plainName(name) && isFolder(path) {
			return path
		}
	}
	return folder
}

func isFolder(path string) bool {
	info, err := files.Stat(path)
	return err == nil && info.IsDir()
}

// findInputs returns the task's files, split by split with training first.
func findInputs(paths []string, t task) ([]input, error) {
	var inputs []input
	for _, path := range paths {
		if _, err := files.Stat(path); err != nil {
			return nil, err
		}
		if !isFolder(path) {
			inputs = append(inputs, input{path, cmp.Or(table.SplitOf(path), store.Train)})
			continue
		}
		// The task's own folder may not be another's: RTE's columns would pass for WNLI's.
		folder := subfolder(path, t.name)
		if other := taskNamed(baseName(folder)); !t.own && !other.own && other.name != t.name {
			return nil, fmt.Errorf("%s is the folder of %s, not of %s", folder, other.name, t.name)
		}
		found, err := splitsIn(folder, "")
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no files named train, dev or test, and no folder for the task %q; GLUE's tasks are %s, or all",
				folder, t.name, strings.Join(Tasks(), ", "))
		}
		inputs = append(inputs, found...)
	}
	rank := func(in input) int {
		kind, _, _ := strings.Cut(in.split, "_")
		return slices.Index([]string{store.Train, store.Validation, store.Test}, kind)
	}
	slices.SortStableFunc(inputs, func(a, b input) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.split, b.split)) })
	return inputs, nil
}

// splitsIn lists a task's folder. Hugging Face may keep the files under data, or in a folder per split.
func splitsIn(folder, folderSplit string) ([]input, error) {
	entries, err := files.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var inputs []input
	for _, entry := range entries {
		path, split := files.Join(folder, entry.Name()), folderSplit
		if splitFile.MatchString(baseName(path)) {
			split = table.SplitOf(path)
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isFolder(path) && folderSplit == "" && (split != "" || entry.Name() == "data"):
			inside, err := splitsIn(path, split)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, inside...)
		case split != "" && table.Readable(path):
			twin := slices.IndexFunc(inputs, func(in input) bool { return in.split == split && filepath.Ext(in.path) != filepath.Ext(path) })
			if twin >= 0 {
				return nil, fmt.Errorf("%s and %s both hold the split %s; name the files to use with --data", inputs[twin].path, path, split)
			}
			inputs = append(inputs, input{path, split})
		}
	}
	return inputs, nil
}
