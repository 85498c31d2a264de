package fit

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"foxing/internal/plural"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
)

// typesetting returns that section of the preset, with what was measured put in.
func (s *shop) typesetting(shape Shape, letters string, nameOf func(candidate) string) (*yaml.Node, error) {
	const mostLines, largestSide = 20, 16384
	section, err := sectionOf(s.preset)
	if err != nil {
		return nil, err
	}
	em := s.sizes()[1]
	margin := em / 2
	width := max(s.column, 6*em) + 2*margin
	height := min(width, int(mostLines*s.meanPitch()))
	switch shape {
	case Crop:
		width, height, margin = page.Side, page.Side, 4
	case Page:
		whole, err := recipe.Load("broadsheet")
		if err != nil {
			return nil, err
		}
		other, err := sectionOf(whole)
		if err != nil {
			return nil, err
		}
		const narrowest, widest = 6, 200 // ems
		columns := child(other, "columns")
		set(columns, "width", span{min(max(s.measure[0], narrowest), widest), min(max(s.measure[1], narrowest), widest)})
		set(section, "columns", columns)
		width, height, margin = s.width, s.height, min(s.width, s.height)/25
	}
	set(section, "width", min(width, largestSide))
	set(section, "height", min(height, largestSide))
	s.setFaces(section, letters, nameOf)
	set(section, "size", s.sizes())
	set(section, "margin", margin)
	set(child(section, "period"), "leading", s.leading())
	if s.compared {
		set(child(section, "period"), "long_s", math.Round(100*s.longS)/100)
	}
	if s.letters != nil { // whose umlauts are as the scans have them
		set(child(section, "period"), "small_e", nil)
	}
	return section, nil
}

// setFaces names the file of the scans' letters if there is one, and cuts of the nearest faces.
func (s *shop) setFaces(section *yaml.Node, letters string, nameOf func(candidate) string) {
	var names []string
	cuts := &yaml.Node{Kind: yaml.SequenceNode}
	weightShare := 0.5 // the spread of the ink does the rest
	if s.letters != nil {
		names, weightShare = []string{letters}, 1
	}
	for _, face := range s.faces {
		name := nameOf(face)
		if s.compared {
			cut, node := face.cut(name, weightShare), &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
			set(node, "name", cut.Name)
			set(node, "from", cut.From)
			set(node, "width", cut.Width)
			set(node, "weight", cut.Weight)
			set(node, "extenders", cut.Extenders)
			name, cuts.Content = cut.Name, append(cuts.Content, node)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if s.named {
		set(section, "display_fonts", nil)
		set(section, "roman_fonts", nil)
	} else if at := keyAt(section, "cuts"); at < len(section.Content) {
		for _, cut := range section.Content[at+1].Content {
			if slices.Contains(s.preset.Typesetting.DisplayFonts, child(cut, "name").Value) {
				cuts.Content = append(cuts.Content, cut)
			}
		}
	}
	set(section, "fonts", names)
	set(section, "optional_fonts", nil)
	set(section, "cuts", cuts)
}

// style returns the typesetting of the proofs, which show one column whatever the recipe's shape.
func (s *shop) style(shape Shape, letters string) (synth.Style, error) {
	if shape == Page {
		shape = Column
	}
	section, err := s.typesetting(shape, letters, func(c candidate) string { return c.spec })
	if err != nil {
		return synth.Style{}, err
	}
	r, err := recipe.Parse("the fitted recipe", marshal(map[string]any{"typesetting": section}))
	if err != nil {
		return synth.Style{}, err
	}
	return r.Typesetting, nil
}

// document returns the text of the recipe.
func (s *shop) document(o Options, pages int, fitted ageing) ([]byte, error) {
	section, err := s.typesetting(o.Shape, filepath.Base(o.beside(fontsEnding)), func(c candidate) string { return c.written })
	if err != nil {
		return nil, err
	}
	head := &yaml.Node{Kind: yaml.MappingNode, HeadComment: strings.Join(s.findings(), "\n")}
	set(head, "description", "Fitted to "+plural.Count(pages, "scanned pages"))
	set(head, "typesetting", section)
	text := marshal(head) + "\n# Applied from top to bottom. Lengths are ems.\ndegrade:\n" + fitted.String()
	_, err = recipe.Parse(o.Out, text)
	return []byte(text), err
}

func sectionOf(preset *recipe.Recipe) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(preset.Source), &root); err != nil {
		return nil, fmt.Errorf("%s: %w", preset.Name, err)
	}
	return child(root.Content[0], "typesetting"), nil
}

// keyAt returns the place of a key in a mapping, or the end.
func keyAt(mapping *yaml.Node, key string) (at int) {
	for at < len(mapping.Content) && mapping.Content[at].Value != key {
		at += 2
	}
	return at
}

func child(mapping *yaml.Node, key string) *yaml.Node { return mapping.Content[keyAt(mapping, key)+1] }

// set gives a key a value in place of its old one and of its comments. Nil removes the key.
func set(mapping *yaml.Node, key string, value any) {
	node, ok := value.(*yaml.Node)
	if !ok {
		node = new(yaml.Node)
		if s, ok := value.(span); ok {
			value = [2]float64{math.Round(s[0]*1000) / 1000, math.Round(s[1]*1000) / 1000}
		}
		_ = node.Encode(value) // numbers, strings and lists of them cannot fail
		if node.Kind == yaml.SequenceNode {
			node.Style = yaml.FlowStyle
		}
	}
	pair := []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, node}
	if value == nil {
		pair = nil
	}
	at := keyAt(mapping, key)
	mapping.Content = slices.Replace(mapping.Content, at, min(at+2, len(mapping.Content)), pair...)
}

func marshal(value any) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(value) // nodes that were parsed or encoded cannot fail
	return text.String()
}
