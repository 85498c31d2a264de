package table

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/splitname"
)

// File is a table of one split.
type File struct{ Path, Split string }

var (
	// What save_to_disk, GLUE's MRPC and an open spreadsheet keep beside the tables.
	companion = regexp.MustCompile(`(?i)^(\.|~\$|(state|dataset_infos?|dataset_dict)\.json$|cache-.*\.arrow$|` +
		`(mrpc_)?dev_ids\.tsv$|msr_paraphrase_|(readme|licen[cs]e)\b)`)
	ownShard = regexp.MustCompile(`^(train|validation|test)\w*-\d{5,6}(\.parquet|\.arrow|\.tar)?$`)
	// A stem that only numbers a shard, as in data-00000-of-00002.
	bareShard = regexp.MustCompile(`^((data|part)[-_])?\d+(-of-\d+)?$`)
	shardEnd  = regexp.MustCompile(`-\d+-of-\d+.*$`)
)

// Companion reports whether a name in a dataset's folder is known to hold none of its rows.
func Companion(name string) bool { return companion.MatchString(name) }

// OwnShard reports whether a name among a folder's sorted entries is that of a shard which Foxing wrote there.
func OwnShard(entries []fs.DirEntry, name string) bool {
	_, isDataset := slices.BinarySearchFunc(entries, ".foxing", func(e fs.DirEntry, name string) int { return cmp.Compare(e.Name(), name) })
	return isDataset && ownShard.MatchString(name)
}

// Find returns the tables at a path, and what it left out of a folder. Names give the splits.
// Tables whose names speak of none are for training, unless others in their folder do.
func Find(path string) (found []File, leftOut []string, _ error) {
	info, err := files.At(path).Stat()
	switch {
	case err != nil:
		return nil, nil, err
	case info.Mode().IsRegular():
		return []File{{path, cmp.Or(splitname.Of(filepath.Base(path)), shardSplit(path))}}, nil, nil
	case !info.IsDir():
		return nil, nil, fmt.Errorf("%s is a pipe or a device, and a table is read more than once; save it as a file", path)
	}
	var s search
	if err := s.list(path, ""); err != nil {
		return nil, nil, err
	}
	for _, f := range s.unreadable {
		if !slices.ContainsFunc(s.named, func(named File) bool { return named.Split == f.Split }) {
			return nil, nil, unreadable(f.Path)
		}
		s.others = append(s.others, f.Path)
	}
	if s.named == nil {
		for _, path := range s.unnamed {
			s.named = append(s.named, File{path, shardSplit(path)})
		}
		s.unnamed = nil
	}
	return s.named, append(s.unnamed, s.others...), checkTwins(s.named)
}

// NoteLeftOut tells the user, if there is one, what [Find] left out.
func NoteLeftOut(warnings io.Writer, leftOut []string) {
	if warnings != nil && len(leftOut) > 0 {
		const shown = 5
		fmt.Fprintf(warnings, "left out %d of the folder's entries as no table named train, dev or test (%s); name a file itself to use it\n",
			len(leftOut), strings.Join(leftOut[:min(len(leftOut), shown)], ", "))
	}
}

// shardSplit is the split of a file whose name speaks of none. Only a bare shard takes its folder's:
// a user's ~/dev/letters.csv is for training.
func shardSplit(path string) string {
	if folder := filepath.Base(files.Dir(path)); bareShard.MatchString(NameOf(path).Stem) && splitname.Whole(folder) {
		return splitname.Of(folder)
	}
	return splitname.Train
}

type search struct {
	named, unreadable []File
	unnamed, others   []string
}

// list also enters a folder called data or after a split, where Hugging Face may keep the files.
func (s *search) list(folder, folderSplit string) error {
	entries, err := files.At(folder).ReadDir()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, path := entry.Name(), files.Join(folder, entry.Name())
		if Companion(name) || OwnShard(entries, name) {
			continue
		}
		info, err := files.Lookup(path)
		if err != nil {
			return err
		}
		own := splitname.Of(name)
		split := cmp.Or(own, folderSplit)
		switch format := NameOf(name).Format; {
		case info.IsDir() && folderSplit == "" && (splitname.Whole(name) || name == "data"):
			if err := s.list(path, split); err != nil {
				return err
			}
		case info.IsDir(), format == ".txt" && own == "":
			s.others = append(s.others, path)
		case Readable(name) && split != "":
			s.named = append(s.named, File{path, split})
		case Readable(name):
			s.unnamed = append(s.unnamed, path)
		case own != "" && slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers", ".zip", ".7z", ".pkl", ".xml"}, format):
			s.unreadable = append(s.unreadable, File{path, split})
		default:
			s.others = append(s.others, path)
		}
	}
	return nil
}

// checkTwins refuses one table that was saved in two formats, whose rows would count twice.
func checkTwins(found []File) error {
	type key struct{ folder, stem string }
	first := map[key]string{}
	for _, f := range found {
		name := NameOf(f.Path)
		k := key{files.Dir(f.Path), strings.ToLower(shardEnd.ReplaceAllString(name.Stem, ""))}
		first[k] = cmp.Or(first[k], f.Path)
		if other := NameOf(first[k]); other.Format != name.Format || other.Compressed != name.Compressed {
			return fmt.Errorf("%s and %s both hold the split %s; name the files to use", first[k], f.Path, f.Split)
		}
	}
	return nil
}
