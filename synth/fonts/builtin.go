package fonts

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavuserif"
	"codeberg.org/go-fonts/latin-modern/lmmono10regular"
	"codeberg.org/go-fonts/latin-modern/lmroman10bold"
	"codeberg.org/go-fonts/latin-modern/lmroman10italic"
	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/latin-modern/lmroman7regular"
	"codeberg.org/go-fonts/latin-modern/lmromancaps10regular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-fonts/stix/stix2textbold"
	"codeberg.org/go-fonts/stix/stix2textitalic"
	"codeberg.org/go-fonts/stix/stix2textregular"
)

// library holds the faces that are compiled in, 3.9 MB in all.
type library struct {
	all     []*Face
	body    []*Face // drawn from when the user names no font, in the order tried for fallback
	symbols *Face   // has the widest range of characters
}

var builtIn = sync.OnceValue(func() *library {
	var lib library
	add := func(family, style string, data []byte) *Face {
		face := newFace(family, style)
		face.data = data
		lib.all = append(lib.all, face)
		return face
	}
	lib.body = []*Face{
		add("Liberation Serif", "Regular", liberationserifregular.TTF),
		add("Liberation Serif", "Bold", liberationserifbold.TTF),
		add("STIX Two Text", "Regular", stix2textregular.TTF),
		add("STIX Two Text", "Italic", stix2textitalic.TTF),
		add("Latin Modern Roman", "Regular", lmroman10regular.TTF),
		add("Latin Modern Roman", "7 Regular", lmroman7regular.TTF),
		add("Latin Modern Roman", "Italic", lmroman10italic.TTF),
		add("Latin Modern Roman", "Bold", lmroman10bold.TTF),
		add("Latin Modern Mono", "Regular", lmmono10regular.TTF),
		add("DejaVu Serif", "Regular", dejavuserif.TTF),
		add("Liberation Sans", "Regular", liberationsansregular.TTF),
	}
	add("STIX Two Text", "Bold", stix2textbold.TTF)
	add("Liberation Sans", "Bold", liberationsansbold.TTF)
	// Not a body face: small capitals would be labelled as the lower case that they stand for.
	add("Latin Modern Roman Caps", "Regular", lmromancaps10regular.TTF)
	lib.symbols = add("DejaVu Sans", "Regular", dejavusans.TTF)
	pairStyles(lib.all)
	return &lib
})
