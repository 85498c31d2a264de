package datasets

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
)

// placeHider returns what cuts the folders above the sources out of the paths in a message. A
// dataset gets shared, so its rejects must not tell where its inputs were kept.
func placeHider(sources []string) *strings.Replacer {
	folders := map[string]bool{}
	for _, source := range sources {
		if absolute, err := files.Abs(source); err == nil {
			folders[files.Dir(absolute)+"/"] = true
		}
		if filepath.IsAbs(source) {
			asSpelt, _ := filepath.Split(strings.TrimRight(source, "/"))
			folders[asSpelt] = true
		}
	}
	var pairs []string
	outer := ""
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		isRoot := strings.Trim(folder, "/") == ""
		if isRoot || outer != "" && strings.HasPrefix(folder, outer) {
			continue
		}
		outer = folder
		pairs = append(pairs, folder, "")
	}
	return strings.NewReplacer(pairs...)
}
