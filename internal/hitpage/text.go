package hitpage

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"foxing/internal/textindex"
	"foxing/page"
)

type jsonHit struct {
	Source  string    `json:"source"`
	Page    int       `json:"page"`
	Text    string    `json:"text"`
	Boxes   []jsonBox `json:"boxes"`
	Score   float64   `json:"score"`
	Regions []jsonBox `json:"regions"`
	Path    string    `json:"path"`
}

type jsonBox struct {
	X0 int32 `json:"x0"`
	Y0 int32 `json:"y0"`
	X1 int32 `json:"x1"`
	Y1 int32 `json:"y1"`
}

func jsonBoxes(boxes []page.Box) []jsonBox {
	converted := make([]jsonBox, len(boxes))
	for i, box := range boxes {
		converted[i] = jsonBox(box)
	}
	return converted
}

// WriteJSON writes a line for each hit. One with no marked word has its regions as its boxes.
func WriteJSON(w io.Writer, hits []textindex.Hit) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, h := range hits {
		line := jsonHit{h.Page.Source, h.Page.Number, h.Text(), jsonBoxes(h.Boxes()), math.Round(1e4*h.Score) / 1e4, jsonBoxes(h.Regions()), h.Page.Path}
		if len(line.Boxes) == 0 {
			line.Boxes = line.Regions
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// Terminal lists hits for people.
type Terminal struct {
	Width  int // in columns
	Colour bool
}

// Write writes each hit under its place, wrapped to the width.
func (t Terminal) Write(w io.Writer, q textindex.Query, hits []textindex.Hit) error {
	const indent = "    "
	out := bufio.NewWriter(w)
	for i, h := range hits {
		fmt.Fprint(out, t.styled("1", fmt.Sprintf("%2d. %s, page %d", i+1, printable(h.Page.Path), h.Page.Number)))
		if !q.Exact {
			fmt.Fprint(out, t.styled("2", fmt.Sprintf("  score %.2f", h.Score)))
		}
		column := t.Width
		for text, marked := range h.Pieces {
			for rest, state := printable(text), -1; rest != ""; {
				var word string
				word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
				if width := uniseg.StringWidth(strings.TrimRight(word, " ")); column+width > t.Width {
					fmt.Fprint(out, "\n"+indent)
					column, word = len(indent), strings.TrimLeft(word, " ")
				}
				if column += uniseg.StringWidth(word); marked {
					word = t.styled("1;31", word)
				}
				fmt.Fprint(out, word)
			}
		}
		fmt.Fprint(out, "\n\n")
	}
	return out.Flush()
}

func (t Terminal) styled(code, text string) string {
	if !t.Colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// printable keeps a text from giving the terminal orders.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
