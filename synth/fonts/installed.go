package fonts

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-text/typesetting/fontscan"
)

// newLibraries returns the places in which a name is looked up, in order. Each is read when first asked.
// The release's own faces come before the machine's, which may be other cuts under the same names.
func newLibraries() []func() []*Face {
	return []func() []*Face{
		func() []*Face { return builtIn().all },
		sync.OnceValue(func() []*Face { return readableFaces(carriedFiles()) }),
		sync.OnceValue(func() []*Face { return readableFaces(installedFiles()) }),
	}
}

// carriedFiles are the fonts that a release keeps beside the program's folder.
var carriedFiles = sync.OnceValue(func() []string { return filesIn(carriedFolders()) })

func carriedFolders() []string {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program) // macOS gives the link
	}
	if err != nil {
		return nil
	}
	return []string{filepath.Join(filepath.Dir(program), "..", "share", "foxing", "fonts")} // a clone has none
}

var installedFiles = sync.OnceValue(func() []string { return filesIn(installedFolders()) })

var installedFolders = sync.OnceValue(func() []string {
	folders, _ := fontscan.DefaultFontDirectories(log.New(io.Discard, "", 0)) // none is no fault
	return folders
})

func filesIn(folders []string) (paths []string) {
	for _, folder := range folders {
		found, _ := filesUnder(folder)
		paths = append(paths, found...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Beside returns the path of a file that comes with the period faces, or "" if it is not installed.
func Beside(name string) string {
	for _, folder := range slices.Concat(carriedFolders(), installedFolders()) {
		for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, "foxing", name)} {
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

func readableFaces(paths []string) (faces []*Face) {
	for _, path := range paths {
		found, _ := facesIn(path)
		faces = append(faces, found...)
	}
	pairStyles(faces)
	return faces
}
