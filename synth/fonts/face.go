package fonts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"

	"foxing/synth/internal/sfnt"
)

// Face is one face of a font file. It holds little memory and is safe for concurrent use.
type Face struct {
	Name string // family and style, such as "Liberation Serif Bold"
	// Bold and Italic are those faces of its family, or nil.
	Bold, Italic *Face
	// Cut is how it differs from its file, and Lender is the face of Cut.Letters.
	Cut    Cut
	Lender *Face

	family, style string
	path          string // empty for a built-in face
	data          []byte // nil unless built in
	index         int    // within a collection
	gothic        bool   // a blackletter

	once    sync.Once
	cmap    font.Cmap
	cmapErr error
}

// File identifies a font for a dataset's manifest.
type File struct {
	Name   string `json:"name"`
	Path   string `json:"path,omitempty"` // empty for a built-in face
	SHA256 string `json:"sha256"`
}

// Has reports whether the face maps the character to a glyph.
func (f *Face) Has(r rune) bool {
	if f.readCmap() != nil {
		return false
	}
	glyph, ok := f.cmap.Lookup(r)
	return ok && glyph != 0
}

// Broken returns the error that tells the user why the face cannot be used.
func (f *Face) Broken(cause error) error {
	return fmt.Errorf("%s is not a usable font: %w; replace it with a whole TrueType or OpenType file, or leave it out",
		cmp.Or(f.path, f.Name), cause)
}

func (f *Face) readCmap() error {
	f.once.Do(func() {
		f.cmapErr = f.WithTables(func(loader *opentype.Loader, _ int64) (err error) {
			f.cmap, err = sfnt.Cmap(loader)
			return err
		})
	})
	return f.cmapErr
}

// check finds the faults that show without parsing every glyph.
func (f *Face) check() error {
	err := f.WithTables(func(loader *opentype.Loader, _ int64) error {
		var raw []byte
		outlines := false
		for _, tag := range loader.Tables() {
			var err error
			if raw, err = loader.RawTableTo(tag, raw); err != nil {
				return fmt.Errorf("its %q table is cut short", tag.String())
			}
			outlines = outlines || tag.String() == "glyf" || strings.HasPrefix(tag.String(), "CFF")
		}
		if !outlines {
			return errors.New("it has no outlines")
		}
		return nil
	})
	return cmp.Or(err, f.readCmap())
}

func (f *Face) file() (File, error) {
	hash := sha256.New()
	err := f.withFile(func(file *io.SectionReader) error {
		_, err := io.Copy(hash, file)
		return err
	})
	return File{Name: f.Name, Path: f.path, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

// WithTables opens the face's file, and gives a function its tables and its size.
func (f *Face) WithTables(use func(loader *opentype.Loader, size int64) error) error {
	return f.withLoaders(func(loaders []*opentype.Loader, size int64) error { return use(loaders[f.index], size) })
}

func (f *Face) withLoaders(use func(loaders []*opentype.Loader, size int64) error) error {
	return f.withFile(func(file *io.SectionReader) (err error) {
		defer func() { // go-text trusts some of the offsets in a file
			if cause := recover(); cause != nil {
				err = f.Broken(fmt.Errorf("its tables are damaged (%v)", cause))
			}
		}()
		loaders, err := opentype.NewLoaders(file)
		if err != nil {
			return f.Broken(fmt.Errorf("it does not begin like one (%w)", err))
		}
		if err := use(loaders, file.Size()); err != nil {
			return f.Broken(err)
		}
		return nil
	})
}

func (f *Face) withFile(use func(*io.SectionReader) error) error {
	if f.path == "" {
		return use(io.NewSectionReader(bytes.NewReader(f.data), 0, int64(len(f.data))))
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}

// Entries of the OpenType name table. The typographic ones are there when they differ.
const nameFamily, nameStyle, nameTypographicFamily, nameTypographicStyle = 1, 2, 16, 17

// facesIn reads the names of the faces in a file.
func facesIn(path string) (faces []*Face, err error) {
	err = (&Face{path: path}).withLoaders(func(loaders []*opentype.Loader, _ int64) error {
		for i, loader := range loaders {
			raw, _ := loader.RawTable(opentype.MustNewTag("name")) // the file's name stands in
			names, _, _ := tables.ParseName(raw)
			family := cmp.Or(names.Name(nameTypographicFamily), names.Name(nameFamily), filepath.Base(path))
			style := cmp.Or(names.Name(nameTypographicStyle), names.Name(nameStyle), "Regular")
			face := newFace(family, style)
			face.path, face.index = path, i
			faces = append(faces, face)
		}
		return nil
	})
	return faces, err
}

func (f *Face) regular() bool {
	return f.style == "Regular" || f.style == "Book" || f.style == "Roman"
}

// blackletter matches the names of the kinds of broken script, and of the faces that have none of them in theirs.
var blackletter = regexp.MustCompile(`(?i)fraktur|schwabacher|textura?\b|gotisch|blackletter|blankenburg`)

// Blackletter reports whether the face's name tells that it is a Fraktur or one of its kin, which
// has no italics and is never set in capitals alone.
func (f *Face) Blackletter() bool { return f.gothic }

func newFace(family, style string) *Face {
	name := family + " " + style
	return &Face{Name: name, family: family, style: style, gothic: blackletter.MatchString(name)}
}

// pairStyles links each face to the bold and the italic one of its family.
func pairStyles(faces []*Face) {
	byName := map[string]*Face{}
	for _, face := range faces {
		byName[face.Name] = face
	}
	for _, face := range faces {
		face.Bold = cmp.Or(face.Bold, byName[face.family+" Bold"])
		// An optical size or a weight has its own italic, such as "08 Italic" or "Bold Italic".
		face.Italic = cmp.Or(face.Italic, byName[strings.TrimSuffix(face.Name, " Regular")+" Italic"])
		if face.regular() || strings.HasSuffix(face.style, " Regular") {
			face.Italic = cmp.Or(face.Italic, byName[face.family+" Italic"])
		}
	}
}
