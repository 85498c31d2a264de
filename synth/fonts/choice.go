package fonts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Choice is the faces that a recipe asks for. Each name is a folder, a font file, a built-in or
// installed family or face, or a cut.
type Choice struct {
	Body []string // none means the built-in faces
	// These are added to Body, set headlines and adverts, and set foreign words in blackletter text.
	// Each is left out where it does not exist.
	Optional, Display, Roman []string
	Cuts                     []Cut
	Features                 []string // of OpenType, for all the faces
}

// Open finds the faces.
func (c Choice) Open() (*Set, error) {
	if err := checkFeatures(c.Features); err != nil {
		return nil, err
	}
	set := &Set{probes: map[*Face]probe{}}
	o := opener{Choice: c, set: set, libraries: newLibraries(), known: map[identity]*Face{}}
	if len(c.Body) == 0 {
		set.faces = o.admit(builtIn().body)
	}
	err := cmp.Or(o.add(&set.faces, c.Body, false), o.add(&set.faces, c.Optional, true),
		o.add(&set.display, c.Display, true), o.add(&set.roman, c.Roman, true))
	if err != nil {
		return nil, err
	}
	pairStyles(o.files)
	for _, faces := range [][]*Face{set.faces, set.display, set.roman} {
		for i := 0; i < len(faces) && len(c.Features) > 0; i++ {
			cut := faces[i].Cut
			cut.Features = slices.Concat(c.Features, cut.Features) // the last word is the cut's
			faces[i] = faces[i].recut(cut, faces[i].Lender)
		}
	}
	return set, nil
}

type identity struct{ name, path string }

// An opener reads each face once, however often it is named.
type opener struct {
	Choice
	set       *Set
	libraries []func() []*Face
	known     map[identity]*Face
	files     []*Face
}

func (o *opener) add(to *[]*Face, specs []string, optional bool) error {
	for _, spec := range specs {
		faces, err := o.find(spec)
		if optional && (errors.Is(err, errUnknown) || errors.Is(err, fs.ErrNotExist)) {
			if !slices.Contains(o.set.missing, spec) {
				o.set.missing = append(o.set.missing, spec)
			}
		} else if err != nil {
			return err
		}
		for _, face := range faces {
			if !slices.Contains(*to, face) {
				*to = append(*to, face)
			}
		}
	}
	return nil
}

func (o *opener) find(spec string) ([]*Face, error) {
	i := slices.IndexFunc(o.Cuts, func(c Cut) bool { return c.Name == spec })
	if i < 0 {
		return o.findWhole(spec)
	}
	cut, id := o.Cuts[i], identity{name: spec, path: "cut"}
	if o.known[id] == nil {
		from, err := o.findWhole(cut.From)
		lenders := []*Face{nil}
		if err == nil && cut.Letters != "" {
			lenders, err = o.findWhole(cut.Letters)
		}
		if err != nil {
			return nil, fmt.Errorf("the cut %s: %w", spec, err)
		}
		o.known[id] = from[0].recut(cut, lenders[0])
	}
	return []*Face{o.known[id]}, nil
}

// findWhole finds faces that are no cuts, and checks those that are new.
func (o *opener) findWhole(spec string) ([]*Face, error) {
	faces, err := find(spec, o.libraries)
	checked := len(o.files)
	faces = o.admit(faces)
	for _, face := range o.files[checked:] {
		err = cmp.Or(err, face.check())
	}
	return faces, err
}

func (o *opener) admit(faces []*Face) (admitted []*Face) {
	for _, face := range faces {
		id := identity{face.Name, face.path}
		if o.known[id] == nil {
			o.known[id] = face
			if face.path != "" {
				o.files = append(o.files, face)
			}
		}
		admitted = append(admitted, o.known[id])
	}
	return admitted
}
