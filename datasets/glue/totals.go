package glue

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"strings"
)

// totalWord matches the whole of what spreadsheets and their users write beside a column's sum or mean.
var totalWord = regexp.MustCompile(`(?i)^(((grand|sub|overall)[- ]?)?totals?|sum|average|avg|mean|count|` +
	`(gesamt)?(summe|ergebnis)|gesamt|mittelwert|durchschnitt|total (général|general|geral)|somme|moyenne|` +
	`totale|totaal|suma|summa|soma|promedio|media|итого?|всего|合计|总计|合計|總計|集計|합계)\s*[:.]?$`)

const (
	// By chance, a label is hardly ever both the sum of this many others and beyond all of them.
	manyLabels = 10
	// A foot has no more rows than this, notes included.
	maxFootRows = 30
)

// column sums up the labels that are numbers.
type column struct {
	sum, low, high float64
	rows, nonzero  int
}

func (c *column) add(value float64) {
	if c.rows == 0 {
		c.low, c.high = value, value
	}
	c.sum, c.low, c.high, c.rows = c.sum+value, min(c.low, value), max(c.high, value), c.rows+1
	if value != 0 {
		c.nonzero++
	}
}

// summedUpBy reports whether a row reads as a total of the column. The text alone never decides, since
// "Total" may be a word to rate.
func (c column) summedUpBy(e example) bool {
	value, ok := number(withPoint(e.label))
	if !ok || e.fault != nil {
		return false
	}
	_, decimals, _ := strings.Cut(withPoint(e.label), ".")
	// Rounded labels add up to a little more or less than their rounded sum.
	rounding := max(math.Pow10(-len(decimals))/2, 1e-9*math.Abs(value))
	isSum := math.Abs(value-c.sum) <= rounding*math.Sqrt(float64(c.rows))
	beyond := c.rows == 0 || value < c.low || value > c.high
	text := strings.TrimSpace(strings.Join(e.texts, " "))
	if totalWord.MatchString(text) {
		return beyond || c.nonzero > 1 && (isSum || decimals != "" && math.Abs(value-c.sum/float64(c.rows)) <= rounding)
	}
	const mostWords = 3 // of a caption in any language, such as "All 40 letters"
	return isSum && beyond && c.nonzero >= manyLabels && len(strings.Fields(text)) <= mostWords
}

// markTotals gives a fault to the rows at the foot of one file that sum up the labels above them.
func markTotals(examples iter.Seq2[example, error]) iter.Seq2[example, error] {
	return func(yield func(example, error) bool) {
		var (
			above column
			foot  []example // held back until it is known that no data follows
		)
		release := func() bool {
			for _, e := range foot {
				if value, ok := number(withPoint(e.label)); ok && e.fault == nil {
					above.add(value)
				}
				if !yield(e, nil) {
					return false
				}
			}
			foot = foot[:0]
			return true
		}
		data := false // has been seen
		for e, err := range examples {
			if err != nil {
				yield(e, err)
				return
			}
			isNote := len(foot) > 0 && (e.fault != nil || e.label == "")
			foot = append(foot, e)
			if data && len(foot) <= maxFootRows && (isNote || above.summedUpBy(e)) {
				continue
			}
			data = true
			if !release() {
				return
			}
		}
		for i, e := range foot {
			if above.summedUpBy(e) {
				foot[i].fault = fmt.Errorf("%q with the label %s reads as a spreadsheet's total of the rows above; if it is data, move it up",
					strings.TrimSpace(strings.Join(e.texts, " ")), e.label)
			}
		}
		release()
	}
}
