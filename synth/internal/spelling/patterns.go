package spelling

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Patterns are Liang's, as TeX has them. They are safe for concurrent use.
type Patterns struct {
	// A trie, as a hash table of its edges. A node is the slot of the edge that leads to it, and the root is slot 0.
	edges   []edge
	weights []uint8 // for each pattern, their number, and then those before each letter and after the last
}

type edge struct {
	from, letter int32 // the letter is 0 in a free slot
	weights      int32 // where those of the pattern that ends here begin, or 0
}

// slot returns the node to which a letter leads from another, or else the free slot for it.
func (p *Patterns) slot(from int32, letter rune) int32 {
	at := int32(uint64(uint32(from*1021+letter)*0x9e3779b9) * uint64(len(p.edges)) >> 32)
	for {
		if e := &p.edges[at]; at > 0 && (e.letter == 0 || e.letter == letter && e.from == from) {
			return at
		}
		if at++; int(at) == len(p.edges) {
			at = 0
		}
	}
}

// Real ones have under 50 bytes.
const longestPattern = 200

// An exception is kept as a pattern of a whole word, with weights above any digit.
const forbidden, allowed = 10, 11

var (
	comment = regexp.MustCompile(`%[^\r\n]*`)
	group   = regexp.MustCompile(`\\(?:patterns|hyphenation)\s*\{([^}]*)\}`)
)

// ParsePatterns reads a file of TeX's hyph-utf8: either its \patterns and \hyphenation groups, or a
// bare list. Words with hyphens, such as ta-ble, are exceptions.
func ParsePatterns(text string) (*Patterns, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8 text")
	}
	if strings.Contains(text, "%") {
		text = comment.ReplaceAllString(text, "")
	}
	if strings.Contains(text, `\`) {
		var inside strings.Builder
		for _, found := range group.FindAllStringSubmatch(text, -1) {
			inside.WriteString(found[1] + "\n")
		}
		text = inside.String()
	}
	// Each edge takes a byte of the text, or the space after an exception, so some slots stay free.
	p := &Patterns{edges: make([]edge, len(text)+4), weights: []uint8{0}}
	useful := false
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsAny(field, "\\{}^/=,;:|#<>\"()\x00") || len(field) > longestPattern || field == "NEXTLEVEL" || field == "UTF-8" {
			return nil, fmt.Errorf("%.40q is no pattern; give a file of TeX's hyph-utf8, such as hyph-nl.tex or hyph-nl.pat.txt", field)
		}
		useful = useful || strings.ContainsAny(field, "13579-")
		p.add(field)
	}
	if !useful {
		return nil, errors.New("it has no patterns, such as 1ba, and no parted words, such as ta-ble")
	}
	return p, nil
}

func (p *Patterns) add(pattern string) {
	exception, unsaid := !strings.ContainsAny(pattern, ".0123456789"), uint8(0)
	if exception {
		pattern, unsaid = "."+pattern+".", forbidden
	}
	node, start := int32(0), len(p.weights)
	weights := append(p.weights, 0, unsaid)
	for _, r := range pattern {
		switch {
		case r >= '0' && r <= '9':
			weights[len(weights)-1] = uint8(r - '0')
		case r == '-' && exception:
			weights[len(weights)-1] = allowed
		default:
			next := p.slot(node, unicode.ToLower(r))
			p.edges[next].from, p.edges[next].letter, node = node, unicode.ToLower(r), next
			weights = append(weights, unsaid)
		}
	}
	weights[start] = uint8(len(weights) - start - 1)
	p.weights, p.edges[node].weights = weights, int32(start)
}

// knows reports whether a word can begin with a letter.
func (p *Patterns) knows(letter rune) bool {
	return p.edges[p.slot(0, letter)].letter != 0 || p.edges[p.slot(p.slot(0, '.'), letter)].letter != 0
}

// weigh returns the weight before each letter of a word in lower case, and after its last. The word
// may be parted where that is odd. Without patterns, all are 0.
func (p *Patterns) weigh(room []uint8, word []rune) []uint8 {
	weights := append(room, make([]uint8, len(word)+3)...)
	for start := 0; p != nil && start <= len(word); start++ {
		node := int32(0)
		for at := start; at < len(word)+2; at++ {
			letter := '.'
			if at > 0 && at <= len(word) {
				letter = word[at-1]
			}
			if node = p.slot(node, letter); p.edges[node].letter == 0 {
				break
			}
			found := p.weights[p.edges[node].weights:]
			for i, weight := range found[1 : 1+found[0]] {
				weights[start+i] = max(weights[start+i], weight)
			}
		}
	}
	return weights[1 : len(word)+2]
}
