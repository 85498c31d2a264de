package glue

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// number reads a finite number.
func number(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// plainNumber spells a number that was typed in wide digits or with a true minus sign in ASCII, and
// leaves other text alone.
func plainNumber(text string) string {
	plain := strings.Replace(norm.NFKC.String(text), "−", "-", 1)
	if _, ok := number(withPoint(plain)); ok {
		return plain
	}
	return text
}

// withPoint turns the number 3,5 into 3.5, and leaves other text alone.
func withPoint(text string) string {
	pointed := strings.Replace(text, ",", ".", 1)
	if _, ok := number(pointed); ok {
		return pointed
	}
	return text
}

// grouped matches a number whose point may part thousands, as it does where the comma is decimal.
var grouped = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// hasDecimalPoints reports whether some label shows that the file's points are decimal, as 0.125 does.
func (f file) hasDecimalPoints() bool {
	for row, err := range f.Rows() {
		if err != nil { // which the survey reports
			break
		}
		if row.Fault == "" {
			label := strings.TrimSpace(row.Cell(f.label))
			if _, ok := number(label); ok && strings.Contains(label, ".") && !grouped.MatchString(label) {
				return true
			}
		}
	}
	return false
}

func checkGrouping(label string) error {
	if !grouped.MatchString(label) {
		return nil
	}
	return fmt.Errorf("in a file with semicolons, the label %s may mean %s or %s; write it as one of those",
		label, strings.Replace(label, ".", "", 1), strings.Replace(label, ".", ",", 1))
}
