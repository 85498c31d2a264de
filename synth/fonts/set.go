// Package fonts finds the faces to draw with: built in, named by the user, or installed and
// needed for characters that the others lack.
package fonts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"

	"foxing/synth/internal/sfnt"
)

// Set is the faces that a run chooses from, and their fallbacks. It is safe for concurrent use.
type Set struct {
	faces     []*Face
	display   []*Face
	roman     []*Face
	missing   []string
	fallbacks sync.Map // rune to *Face, nil where there is none

	probing sync.Mutex
	probes  map[*Face]probe // of the few faces that have been tried as fallbacks
}

// Open finds the faces that specs name: each is a folder, a font file, or a built-in or installed
// family or face. No specs mean the built-in body faces. The optional ones are added where they exist.
func Open(specs []string, optional ...string) (*Set, error) {
	return Choice{Body: specs, Optional: optional}.Open()
}

// Faces returns the faces in the order named. A family's regular face comes before its others.
func (s *Set) Faces() []*Face { return s.faces }

// Display returns the faces for headlines and adverts, if any were asked for.
func (s *Set) Display() []*Face { return s.display }

// Roman returns the faces for foreign words in blackletter text, if any were asked for.
func (s *Set) Roman() []*Face { return s.roman }

// Ornaments returns the built-in face that has fists, flowers and other small cuts.
func Ornaments() *Face { return builtIn().symbols }

// Missing returns the optional fonts that were not found.
func (s *Set) Missing() []string { return s.missing }

// Files identifies every font that text made of chars can be drawn with, and any others.
func (s *Set) Files(chars []rune, others ...*Face) ([]File, error) {
	faces := slices.Clone(s.faces)
	add := func(face *Face) {
		if face != nil && !slices.Contains(faces, face) {
			faces = append(faces, face)
		}
	}
	for _, face := range slices.Concat(s.faces, s.display, s.roman) {
		add(face)
		add(face.Bold)
		add(face.Lender)
	}
	for _, face := range others {
		add(face)
	}
	for _, r := range chars {
		add(s.Fallback(r))
		lacks := func(face *Face) bool { return !face.Has(r) }
		if _, accent := sfnt.Decompose(r); accent != 0 && slices.ContainsFunc(s.faces, lacks) {
			add(s.Fallback(accent))
		}
	}
	files := make([]File, len(faces))
	for i, face := range faces {
		var err error
		if files[i], err = face.file(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

var errUnknown = errors.New("is no file, folder or installed family")

func find(spec string, libraries []func() []*Face) ([]*Face, error) {
	info, err := os.Stat(spec)
	switch {
	case err == nil && info.IsDir():
		return facesUnder(spec)
	case err == nil:
		return facesIn(spec)
	case !errors.Is(err, fs.ErrNotExist) || isFontFile(spec) || strings.ContainsRune(spec, filepath.Separator):
		return nil, fmt.Errorf("font %s: %w", spec, errors.Unwrap(err))
	}
	for _, library := range libraries {
		if faces := named(library(), spec); len(faces) > 0 {
			return faces, nil
		}
	}
	var families []string
	for _, face := range builtIn().all {
		families = append(families, face.family)
	}
	slices.Sort(families)
	return nil, fmt.Errorf("font %q %w; built in are %s",
		spec, errUnknown, strings.Join(slices.Compact(families), ", "))
}

// named returns the faces of a family, or the one face with that full name.
func named(faces []*Face, name string) (found []*Face) {
	name = font.NormalizeFamily(name)
	for _, face := range faces {
		matches := font.NormalizeFamily(face.family) == name || font.NormalizeFamily(face.Name) == name
		// A face is often installed twice, in two formats.
		if matches && !slices.ContainsFunc(found, func(f *Face) bool { return f.Name == face.Name }) {
			found = append(found, face)
		}
	}
	if i := slices.IndexFunc(found, (*Face).regular); i > 0 {
		found[0], found[i] = found[i], found[0]
	}
	return found
}

func facesUnder(folder string) ([]*Face, error) {
	paths, err := filesUnder(folder)
	if err != nil || len(paths) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no font (.ttf, .otf, .ttc, .otc or .woff)", folder))
	}
	var faces []*Face
	for _, path := range paths {
		found, err := facesIn(path)
		if err != nil {
			return nil, err
		}
		faces = append(faces, found...)
	}
	return faces, nil
}

// filesUnder lists the font files that it can reach, in order of name, and the first error.
func filesUnder(folder string) (paths []string, failure error) {
	root := folder + string(filepath.Separator) // follows a link to a folder
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		failure = cmp.Or(failure, err)
		// macOS leaves a hidden "._" twin beside each file of an archive.
		if err == nil && !entry.IsDir() && isFontFile(path) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, failure
}

func isFontFile(path string) bool {
	return slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc", ".woff"}, strings.ToLower(filepath.Ext(path)))
}
