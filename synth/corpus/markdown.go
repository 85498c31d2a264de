package corpus

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"

	"foxing/synth/internal/markup"
)

// A Markdown document is parsed whole, and takes some twenty times its size in memory.
const maxMarkdown = 16 << 20

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

func isMarkdown(extension string) bool { return extension == ".md" || extension == ".markdown" }

func (r *reader) readMarkdown(file io.Reader) error {
	source, err := io.ReadAll(io.LimitReader(file, maxMarkdown+1))
	if err != nil {
		return err
	}
	if len(source) <= maxMarkdown {
		if err := checkText(source, 1); err != nil {
			return err
		}
	}
	return r.joiner.markdown(source)
}

// markdown adds a document section by section. A section begins at a heading or after a thematic break.
func (j *joiner) markdown(source []byte) error {
	if len(source) > maxMarkdown {
		return fmt.Errorf("a Markdown document may be up to %d MiB; part it into several files", maxMarkdown>>20)
	}
	if len(j.paragraph) > 0 { // a short plain text that was waiting for more
		j.write(j.paragraph)
		j.paragraph, j.pieceStart = j.paragraph[:0], 0
	}
	// Markdown knows only the plain space after a mark such as #, and the corpus keeps no other.
	source = bytes.ReplaceAll(norm.NFC.Bytes(source), []byte("\u00a0"), []byte(" "))
	unifyLineEnds(source)
	s := sections{joiner: j, source: source}
	s.children(markdownParser.Parse(text.NewReader(source)))
	s.endSection()
	return j.end()
}

// sections turns a parsed document into the blocks of the typesetter.
type sections struct {
	*joiner
	source   []byte
	section  []byte
	hasBody  bool // the section has more than headings
	inAdvert bool
	bullet   string     // begins the next paragraph
	tabbed   [][]string // lines with tabs in them, which make a table together
}

func (s *sections) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			s.heading(node)
		case *ast.Paragraph, *ast.TextBlock:
			s.prose(s.bullet + s.inline(node))
			s.bullet = ""
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			s.prose(string(node.Lines().Value(s.source)))
		case *tables.Table:
			s.table(node)
		case *ast.ThematicBreak:
			if !s.inAdvert {
				s.endSection()
			}
		case *ast.Blockquote:
			s.advert(node)
		case *ast.List:
			s.list(node)
		}
	}
}

func (s *sections) heading(node *ast.Heading) {
	const lastMainLevel = 2
	if s.endTabbed(); s.hasBody && !s.inAdvert {
		s.endSection()
	}
	kind := markup.Heading
	if node.Level > lastMainLevel {
		kind = markup.Subheading
	}
	s.addText(kind, s.tidy(s.inline(node)))
}

func (s *sections) advert(node ast.Node) {
	if s.inAdvert {
		s.children(node)
		return
	}
	s.endTabbed()
	s.section, s.inAdvert = markup.Block{Kind: markup.AdvertStart}.Append(s.section), true
	s.children(node)
	s.endTabbed()
	s.section, s.inAdvert = markup.Block{Kind: markup.AdvertEnd}.Append(s.section), false
}

func (s *sections) list(list *ast.List) {
	for item, number := list.FirstChild(), list.Start; item != nil; item, number = item.NextSibling(), number+1 {
		if list.IsOrdered() {
			s.bullet = fmt.Sprint(number, ". ")
		}
		s.children(item)
	}
	s.bullet = ""
}

// prose adds a paragraph, of which the lines with tabs are rows of a table.
func (s *sections) prose(text string) {
	var lines []string
	for line := range strings.Lines(text) {
		var cells []string
		for cell := range strings.FieldsFuncSeq(strings.TrimSpace(line), func(r rune) bool { return r == '\t' }) {
			cells = append(cells, s.tidy(cell))
		}
		if len(cells) > 1 {
			s.addText(markup.Paragraph, strings.Join(lines, " \n "))
			lines, s.tabbed = nil, append(s.tabbed, cells)
		} else if len(cells) == 1 && cells[0] != "" {
			lines = append(lines, cells[0])
		}
	}
	s.addText(markup.Paragraph, strings.Join(lines, " \n "))
}

// endTabbed adds the table of tabbed lines, if there are any. Its columns of figures are set flush right.
func (s *sections) endTabbed() {
	table := markup.Table{Rows: s.tabbed}
	s.tabbed = nil
	for _, row := range table.Rows {
		for _, cell := range row[min(len(table.Aligns), len(row)):] {
			if len(table.Aligns) > 0 && strings.ContainsFunc(cell, unicode.IsDigit) {
				table.Aligns += "r"
			} else {
				table.Aligns += "l"
			}
		}
	}
	s.addTable(table)
}

func (s *sections) table(node *tables.Table) {
	s.endTabbed()
	var table markup.Table
	for _, align := range node.Alignments {
		table.Aligns += map[tables.Alignment]string{tables.AlignLeft: "l", tables.AlignNone: "l", tables.AlignCenter: "c", tables.AlignRight: "r"}[align]
	}
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, s.tidy(s.inline(cell)))
		}
		if strings.Join(cells, "") != "" { // Markdown has no table without heads, so people leave them empty
			table.Rows, table.Headed = append(table.Rows, cells), table.Headed || row == node.FirstChild()
		}
	}
	s.addTable(table)
}

// addTable adds a table in parts of a bounded size.
func (s *sections) addTable(table markup.Table) {
	const mostColumns, longestRow = 64, maxParagraph / 4
	tooLong := func(row []string) bool { return len(strings.Join(row, " ")) > longestRow }
	if len(table.Aligns) > mostColumns || slices.ContainsFunc(table.Rows, tooLong) { // no column could hold it
		for _, row := range table.Rows {
			s.addText(markup.Paragraph, s.tidy(strings.Join(row, " ")))
		}
		return
	}
	rows, size := table.Rows, 0
	table.Rows = nil
	for i, row := range rows {
		row = append(row, make([]string, max(len(table.Aligns)-len(row), 0))...)[:len(table.Aligns)]
		size += len(strings.Join(row, " "))
		if table.Rows = append(table.Rows, row); size > longestRow || i+1 == len(rows) {
			s.add(markup.Block{Kind: markup.Cells, Table: table})
			table.Rows, table.Headed, size = nil, false, 0
		}
	}
}

func (s *sections) addText(kind markup.Kind, text string) {
	for text != "" {
		s.endTabbed()
		end := partAt(text, maxParagraph)
		s.add(markup.Block{Kind: kind, Text: text[:end]})
		text = strings.TrimSpace(text[end:])
	}
}

// partAt returns where to end a text that may have so many bytes.
func partAt(text string, most int) int {
	if len(text) <= most {
		return len(text)
	}
	if space := strings.LastIndexByte(text[:most], ' '); space >= most/2 {
		return space
	}
	return wholeRunes([]byte(text[:most]))
}

func (s *sections) add(block markup.Block) {
	encoded := block.Append(nil)
	if len(s.section)+len(encoded) > maxParagraph {
		s.writeSection()
	}
	if words := markup.Plain(string(encoded)); s.marks != nil && len(words) >= minShared {
		s.pieces = append(s.pieces, mark{text: xxhash.Sum64String(words)})
	}
	s.section = append(s.section, encoded...)
	s.hasBody = s.hasBody || block.Kind != markup.Heading && block.Kind != markup.Subheading
}

func (s *sections) endSection() {
	s.endTabbed()
	s.writeSection()
}

func (s *sections) writeSection() {
	if markup.Plain(string(s.section)) != "" {
		s.write(s.section)
	}
	s.section, s.hasBody = s.section[:0], false
}

// inline returns the text of a block with its stresses marked. Line feeds are those to keep.
func (s *sections) inline(block ast.Node) string {
	var out []byte
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Emphasis:
			out = append(out, markup.Stresses[min(node.Level, 2)-1])
		case *ast.AutoLink:
			if entering {
				out = append(out, node.Label(s.source)...)
			}
		case *ast.RawHTML:
			if entering && bytes.HasPrefix(node.Segments.Value(s.source), []byte("<br")) {
				out = append(out, '\n')
			}
		case *ast.Text:
			if entering {
				out = s.appendText(out, node)
			}
		}
		return ast.WalkContinue, nil
	})
	return string(out)
}

func (s *sections) appendText(out []byte, node *ast.Text) []byte {
	value := node.Value(s.source)
	if !node.IsRaw() {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	out = append(out, bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\t' { // or it could pass for markup
			return ' '
		}
		return r
	}, value)...)
	if !node.HardLineBreak() && !node.SoftLineBreak() {
		return out
	}
	// A line with a tab in it is never wrapped prose.
	before, after := s.source[:node.Segment.Stop], s.source[node.Segment.Stop:]
	before, after = before[bytes.LastIndexByte(before, '\n')+1:], after[bytes.IndexByte(after, '\n')+1:]
	after, _, _ = bytes.Cut(after, []byte{'\n'})
	if node.HardLineBreak() || slices.Contains(bytes.TrimSpace(before), '\t') || slices.Contains(bytes.TrimSpace(after), '\t') {
		return append(out, '\n')
	}
	return append(out, ' ')
}

// tidy returns one line with single spaces and no controls but stresses, and notes its characters.
func (s *sections) tidy(line string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == softHyphen || r == byteOrderMark:
			return -1
		case unicode.IsSpace(r) || unicode.IsControl(r) && r != markup.Italic && r != markup.Bold:
			return ' '
		case r > unicode.MaxASCII:
			s.chars[r/64] |= 1 << (r % 64)
		}
		return r
	}, line)), " ")
}
