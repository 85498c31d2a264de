package vips

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/ebitengine/purego"
)

// libraryNames lists where to look: the loader's own path, then the places that it does not search.
func libraryNames(library string, version int) []string {
	name, folders := fmt.Sprintf("lib%s.so.%d", library, version), []string{""}
	if runtime.GOOS == "darwin" {
		name, folders = fmt.Sprintf("lib%s.%d.dylib", library, version), []string{"", "/opt/homebrew/lib", "/usr/local/lib"}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		folders = append(folders, filepath.Join(conda, "lib"))
	}
	for i, folder := range folders {
		folders[i] = filepath.Join(folder, name)
	}
	return folders
}

// fromWheel lists the libvips that pip has installed along with this program. It comes last, since it
// reads neither PDF nor JPEG 2000.
func fromWheel() (names []string) {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return nil
	}
	prefix := filepath.Dir(filepath.Dir(program))
	for _, packages := range []string{"lib*/python*/*-packages", "lib/python/site-packages", "."} {
		found, _ := fs.Glob(os.DirFS(prefix), path.Join(packages, "pyvips_binary.*libs/libvips*"))
		for _, name := range found {
			names = append(names, filepath.Join(prefix, name))
		}
	}
	return names
}

// bind makes each Go function call the C function of that name.
func bind(symbol func(string) uintptr, functions map[string]any) error {
	for name, function := range functions {
		address := symbol(name)
		if address == 0 {
			return fmt.Errorf("the installed library lacks %s", name)
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}

// openLibrary loads the first of names that exists. The function that it returns gives the address
// of a symbol in that library or in those it depends on, or 0.
func openLibrary(names []string) (func(string) uintptr, error) {
	var first error
	for _, name := range names {
		library, err := purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
		if err == nil {
			return func(symbol string) uintptr {
				address, _ := purego.Dlsym(library, symbol)
				return address
			}, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}
