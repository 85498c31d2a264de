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
	// A trie, whose root is node 0.
	next    map[edge]int32
	weights [][]uint8 // of each node: before each letter of its pattern, and after the last
}

// An edge is a node in its upper half, and a letter in its lower.
type edge uint64

func edgeOf(node int32, letter rune) edge { return edge(node)<<32 | edge(letter) }

// An exception is kept as a pattern of a whole word, with weights above any digit.
const forbidden, allowed = 10, 11

var (
	comment = regexp.MustCompile(`(?m)%.*$`)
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
	p := &Patterns{next: make(map[edge]int32, len(text)/4), weights: make([][]uint8, 1, 1+len(text)/4)}
	useful := false
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsAny(field, `\{}^/=,`) || field == "NEXTLEVEL" || field == "UTF-8" {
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
	node, weights := int32(0), append(make([]uint8, 0, len(pattern)+1), unsaid)
	for _, r := range pattern {
		switch {
		case r >= '0' && r <= '9':
			weights[len(weights)-1] = uint8(r - '0')
		case r == '-' && exception:
			weights[len(weights)-1] = allowed
		default:
			along := edgeOf(node, unicode.ToLower(r))
			if node = p.next[along]; node == 0 {
				node = int32(len(p.weights))
				p.next[along], p.weights = node, append(p.weights, nil)
			}
			weights = append(weights, unsaid)
		}
	}
	p.weights[node] = weights
}

// knows reports whether a word can begin with a letter.
func (p *Patterns) knows(letter rune) bool {
	return p.next[edgeOf(0, letter)] != 0 || p.next[edgeOf(p.next[edgeOf(0, '.')], letter)] != 0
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
			if node = p.next[edgeOf(node, letter)]; node == 0 {
				break
			}
			for i, weight := range p.weights[node] {
				weights[start+i] = max(weights[start+i], weight)
			}
		}
	}
	return weights[1 : len(word)+2]
}
