package fit

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"foxing/internal/files"
	"foxing/internal/typecase"
	"foxing/recipe"
	"foxing/synth/fonts"
)

// A candidate is a face that the recipe may name.
type candidate struct {
	*fonts.Face
	*typecase.Specimen
	spec, written string // how it is opened from here, and from the recipe's folder
	proportions   typecase.Proportions
}

// openCandidates opens the faces that the user named, or else all that the presets set text in.
func openCandidates(specs []string, folder string) (candidates []candidate, _ error) {
	var optional []string
	if len(specs) == 0 {
		for i, name := range []string{"newsprint", "fraktur", "broadsheet", "reading"} {
			preset, err := recipe.Load(name)
			if err != nil {
				return nil, err
			}
			if i == 0 { // whose own are built in
				specs = preset.Typesetting.Fonts
			}
			optional = slices.Concat(optional, preset.Typesetting.Fonts, preset.Typesetting.OptionalFonts)
		}
	}
	set, err := fonts.Open(specs, optional...)
	if err != nil {
		return nil, err
	}
	paths, err := userFiles(specs)
	if err != nil {
		return nil, err
	}
	for _, face := range set.Faces() {
		specimen, err := typecase.NewSpecimen(face)
		if err != nil {
			return nil, err
		}
		c := candidate{Face: face, Specimen: specimen, spec: face.Name, written: face.Name}
		if path := paths[face.Name]; path != "" {
			c.spec, c.written = path, relative(path, folder)
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}

// userFiles returns the file of each face that was given by a path.
func userFiles(specs []string) (map[string]string, error) {
	paths := map[string]string{}
	for _, spec := range specs {
		if !files.Exists(spec) {
			continue
		}
		set, err := fonts.Open([]string{spec})
		if err != nil {
			return nil, err
		}
		files, err := set.Files(nil)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			paths[file.Name] = file.Path
		}
	}
	return paths, nil
}

// relative names a file from a folder that holds it, and otherwise in full.
func relative(path, folder string) string {
	path, _ = filepath.Abs(path) // fails only without a working directory, where the file would not have opened
	folder, _ = filepath.Abs(folder)
	if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// nearest returns the faces that the cases are most like, the nearest first. Each case has its say, so
// a collection in roman and Fraktur gets both.
func nearest(candidates []candidate, cases []typecase.Case) (chosen []candidate) {
	const most = 3
	votes := map[*fonts.Face]float64{}
	for _, c := range cases {
		likeness := map[*fonts.Face]float64{}
		for _, face := range candidates {
			likeness[face.Face] = face.Likeness(c)
		}
		for place, face := range ranked(candidates, likeness)[:min(len(candidates), 2)] {
			votes[face.Face] += likeness[face.Face] / float64(place+1)
		}
	}
	chosen = ranked(candidates, votes)[:min(len(votes), most)]
	for i := range chosen {
		chosen[i].proportions = chosen[i].Proportions(cases)
	}
	return chosen
}

// cut gives the face the proportions of the scans' letters, and a share of their weight.
func (c candidate) cut(from string, weightShare float64) fonts.Cut {
	within := func(value, low, high float64) float64 { return math.Round(min(max(value, low), high)*1000) / 1000 }
	return fonts.Cut{
		Name: "Fitted " + c.Name, From: from, Width: within(c.proportions.Width, 0.75, 1.3),
		Extenders: within(c.proportions.Extenders, 0.6, 1.3), Weight: within(weightShare*c.proportions.Weight, -0.01, 0.06),
	}
}

func ranked(candidates []candidate, scores map[*fonts.Face]float64) []candidate {
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b candidate) int { return cmp.Compare(scores[b.Face], scores[a.Face]) })
}
