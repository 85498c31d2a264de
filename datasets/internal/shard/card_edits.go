package shard

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
)

// A card is Foxing's sections in a frame that is the user's. Each section lies between two comments,
// and the first has a checksum of it. Only a section that still fits its checksum is ever rewritten.
const cardFrame = "---\n%s" + "tags:\n- foxing\n%s---\n\n%s\n%s\n%s"

// cardSections are in the order of cardFrame. The first two are YAML, and the others Markdown.
type cardSections [5]string

var sectionNames = cardSections{"title", "files", "description", "rows", "columns"}

const yamlSections = 2

func markedSection(i int, text string) string {
	comment := "<!-- %s -->\n"
	if i < yamlSections {
		comment = "# %s\n"
	}
	opening := fmt.Sprintf("foxing: %s %08x", sectionNames[i], crc32.ChecksumIEEE([]byte(text)))
	return fmt.Sprintf(comment, opening) + text + fmt.Sprintf(comment, "foxing: end")
}

var sectionPattern = regexp.MustCompile(`(?ms)^(?:# |<!-- )foxing: \w+ [0-9a-f]{8}(?: -->)?\n(.*?)^(?:# |<!-- )foxing: end(?: -->)?\n`)

// card returns a new card.
func (s cardSections) card() string {
	var marked []any
	for i, text := range s {
		marked = append(marked, markedSection(i, text))
	}
	return fmt.Sprintf(cardFrame, marked...)
}

// update puts the sections into a card, and reports whether all of them found their place.
func (s cardSections) update(card string) (updated string, current bool) {
	for _, match := range sectionPattern.FindAllStringSubmatch(card, -1) {
		for i, text := range s {
			if match[0] == markedSection(i, match[1]) {
				card = strings.Replace(card, match[0], markedSection(i, text), 1)
			}
		}
	}
	current = true
	for i, text := range s {
		opening, _, _ := strings.Cut(markedSection(i, text), "\n")
		current = current && strings.Contains(card, opening)
	}
	return card, current
}

func isUnedited(card string) bool {
	emptied, _ := cardSections{}.update(card)
	return emptied == cardSections{}.card()
}
