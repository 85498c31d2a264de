// Package markup carries the structure of a text from the corpus to the typesetter. It travels inside
// the text, as control characters that a corpus holds in no other way.
package markup

import (
	"slices"
	"strings"
)

// Each of these begins a stress, and the next of its kind ends it.
const (
	Italic = '\x01'
	Bold   = '\x02'

	Stresses = "\x01\x02"
)

// Kind says what a block is.
type Kind byte

// The kinds of block. The blocks of an advert stand between AdvertStart and AdvertEnd.
const (
	Paragraph   Kind = 'p' // in which a line feed, between spaces, ends a line
	Heading     Kind = 'h'
	Subheading  Kind = 's'
	Cells       Kind = 't' // a [Table]
	AdvertStart Kind = '['
	AdvertEnd   Kind = ']'
)

// Block is one part of a structured text.
type Block struct {
	Kind  Kind
	Text  string
	Table Table
}

// Table has a cell in every row for each letter of Aligns: l, c or r.
type Table struct {
	Aligns string
	Headed bool // its first row holds the heads of the columns
	Rows   [][]string
}

const blockMark, rowMark, cellMark = "\x1e", "\x1d", "\x1f"

// Append adds a block to a structured text.
func (b Block) Append(text []byte) []byte {
	text = append(append(append(text, blockMark...), byte(b.Kind)), b.Text...)
	if b.Kind == Cells {
		if text = append(text, b.Table.Aligns...); b.Table.Headed {
			text = append(text, '!')
		}
		for _, row := range b.Table.Rows {
			text = append(append(text, rowMark...), strings.Join(row, cellMark)...)
		}
	}
	return text
}

// Blocks returns the blocks of a structured text, and nil for any other.
func Blocks(text string) (blocks []Block) {
	if !strings.HasPrefix(text, blockMark) {
		return nil
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == rune(blockMark[0]) }) {
		block := Block{Kind: Kind(part[0]), Text: part[1:]}
		if block.Kind == Cells {
			rows := strings.Split(block.Text, rowMark)
			block.Table.Aligns, block.Table.Headed = strings.CutSuffix(rows[0], "!")
			for _, row := range rows[1:] {
				if cells := strings.Split(row, cellMark); len(cells) == len(block.Table.Aligns) {
					block.Table.Rows = append(block.Table.Rows, cells)
				}
			}
			block.Text = ""
		}
		blocks = append(blocks, block)
	}
	return blocks
}

var unstressed = strings.NewReplacer(string(Italic), "", string(Bold), "")

// Plain returns the words of any text, with single spaces.
func Plain(text string) string {
	blocks := Blocks(text)
	if blocks == nil {
		return text
	}
	var parts []string
	for _, block := range blocks {
		parts = append(append(parts, block.Text), slices.Concat(block.Table.Rows...)...)
	}
	return strings.Join(strings.Fields(unstressed.Replace(strings.Join(parts, " "))), " ")
}

// HasLines reports whether a paragraph says where its lines end.
func HasLines(paragraph string) bool { return strings.Contains(paragraph, "\n") }
