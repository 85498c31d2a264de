package fonts

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-text/typesetting/harfbuzz"
)

// Cut makes a new face of an old one. Open fonts are revivals for books: the type of newspapers is
// narrower and fatter, and has shorter ascenders. Zero values change nothing.
type Cut struct {
	Name string `yaml:"name"`
	From string `yaml:"from"` // a face, or a family's first
	// Letters names a face whose a to z take the place of the first's. A blackletter takes its
	// mathematical Fraktur, if it has one.
	Letters   string   `yaml:"letters"`
	Width     float64  `within:"0.4,2"      yaml:"width"`     // as a multiple
	Weight    float64  `within:"-0.02,0.08" yaml:"weight"`    // added to each stem, in ems
	Extenders float64  `within:"0.4,1.5"    yaml:"extenders"` // the length of ascenders and descenders, as a multiple
	Features  []string `yaml:"features"`                      // of OpenType, such as hlig or -kern
}

// Validate refuses a cut that has no name or no source.
func (c Cut) Validate() error {
	if c.Name == "" || c.From == "" {
		return errors.New("a cut needs a name, and the face that it is made from")
	}
	return checkFeatures(c.Features)
}

func checkFeatures(features []string) error {
	for _, feature := range features {
		parsed, err := harfbuzz.ParseFeature(feature)
		if err != nil || parsed.Start != harfbuzz.FeatureGlobalStart || parsed.End != harfbuzz.FeatureGlobalEnd || slices.Contains([]byte(parsed.Tag.String()), ' ') {
			return fmt.Errorf("%.40q is no OpenType feature; write its four letters, as in hlig, -kern or cv01=2", feature)
		}
	}
	return nil
}

// recut returns the face and its kin as a cut makes them. Without a name, they keep theirs.
func (f *Face) recut(cut Cut, lender *Face) *Face {
	made := func(from *Face, style string) *Face {
		face := &Face{
			Name: from.Name, Cut: cut, Lender: lender,
			family: from.family, style: from.style, path: from.path, data: from.data, index: from.index, gothic: from.gothic,
		}
		if cut.Name != "" {
			face.Name = cut.Name + style
		}
		return face
	}
	face := made(f, "")
	face.gothic = face.gothic || blackletter.MatchString(cut.Name)
	switch {
	case f.Bold == f:
		face.Bold = face
	case f.Bold != nil:
		face.Bold = made(f.Bold, " Bold")
		face.Bold.Bold = face.Bold
	}
	if f.Italic != nil {
		face.Italic = made(f.Italic, " Italic")
	}
	return face
}
