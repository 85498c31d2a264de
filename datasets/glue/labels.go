package glue

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/internal/option"
)

// maxClasses is ImageNet's number. More different labels than that are measurements or mistakes.
const maxClasses = 1000

// manyRows is enough to see that labels do not repeat.
const manyRows = 20

// noLabel is what Hugging Face has in test sets.
const noLabel = -1

// labelling turns the text of a label into its number.
type labelling struct {
	classes   []string       // none for regression
	byName    map[string]int // the classes' numbers, by canonical form
	low, high float64        // of a regression's values
	own       bool
}

func labellingOf(t task) labelling {
	if t.own {
		return labelling{low: -math.MaxFloat32, high: math.MaxFloat32, own: true}
	}
	return labelling{classes: t.classes, high: 5} // STS-B's scale
}

// index prepares the classes for [labelling.parse]. Of two that are spelt alike, the first counts.
func (l *labelling) index() {
	l.byName = map[string]int{}
	for class, name := range slices.Backward(l.classes) {
		l.byName[canonical(name)] = class
	}
}

func (l labelling) String() string {
	const shown = 8
	switch {
	case l.classes == nil:
		return "the labels are measurements"
	case len(l.classes) > shown:
		return fmt.Sprintf("%d classes, from %q to %q", len(l.classes), l.classes[0], l.classes[len(l.classes)-1])
	}
	return fmt.Sprintf("the classes are %q", l.classes)
}

// canonical spells a label so that "1.0" is "1" and "Positive." is "positive".
func canonical(text string) string {
	text = norm.NFKC.String(text)
	if value, ok := number(text); ok {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.ToLower(cmp.Or(strings.TrimSuffix(text, "."), text))
}

// parse returns the class or the value, or nil where the source has none.
func (l labelling) parse(text string, testSet bool) (*float64, error) {
	if class, ok := l.byName[canonical(text)]; ok {
		return new(float64(class)), nil
	}
	value, isNumber := number(text)
	switch {
	case text == "" && testSet, value == noLabel && (!l.own || l.classes != nil && testSet):
		return nil, nil //nolint:nilnil // No label is no error.
	case text == "":
		return nil, errors.New("the label is empty")
	case l.classes == nil && !isNumber:
		return nil, fmt.Errorf("the label %q is not a number such as 3.5", text)
	case l.classes == nil && (value < l.low || value > l.high):
		return nil, fmt.Errorf("the label %s is not between %g and %g", text, l.low, l.high)
	case l.classes == nil, isNumber && l.numbers(value):
		return &value, nil
	}
	return nil, fmt.Errorf("the label %q is none of %s", text, strings.Join(l.classes, ", "))
}

// numbers reports whether a value is the number of a class. Where classes are themselves named by
// numbers, it would be mistaken for another.
func (l labelling) numbers(value float64) bool {
	_, numeric := number(l.classes[0])
	return !numeric && value == math.Trunc(value) && value >= 0 && int(value) < len(l.classes)
}

// census collects the labels of a user's table.
type census struct {
	spellings      map[string]string // by canonical form, as first met
	words, numbers int
	decimal        bool
}

func (c *census) add(text string) {
	if value, ok := number(withPoint(text)); ok {
		c.numbers++
		c.decimal = c.decimal || value != math.Trunc(value)
	} else {
		c.words++
	}
	if c.spellings == nil {
		c.spellings = map[string]string{}
	}
	if key := canonical(text); c.spellings[key] == "" && len(c.spellings) <= maxClasses {
		c.spellings[key] = text
	}
}

// classes returns nil if the labels are measurements. Among numbers, a stray word such as "n/a" is
// no class, and its row is set aside later.
func (c *census) classes() ([]string, error) {
	numeric := c.numbers > c.words
	switch {
	case numeric && c.decimal:
		return nil, nil
	case len(c.spellings) == 0:
		return nil, option.Errorf("no row has a label; name the classes with {Classes|--classes}, or give {Regression|--regression}")
	case len(c.spellings) > maxClasses:
		return nil, option.Errorf("there are over %d different labels; give {Regression|--regression}, or name another {LabelColumn|--label-column}", maxClasses)
	case !numeric && c.words >= manyRows && len(c.spellings) > c.words*9/10:
		return nil, option.Errorf("nearly every row has a label of its own; name another {LabelColumn|--label-column}, or give {Classes|--classes}")
	}
	var classes []string
	var values []float64
	for _, key := range slices.Sorted(maps.Keys(c.spellings)) {
		classes = append(classes, c.spellings[key])
		if value, ok := number(key); ok {
			values = append(values, value)
		}
	}
	if !numeric {
		return classes, nil
	}
	slices.SortFunc(values, cmp.Compare)
	if last := values[len(values)-1]; values[0] >= 0 && last < maxClasses { // these keep their numbers
		values = values[:0]
		for class := range int(last) + 1 {
			values = append(values, float64(class))
		}
	}
	classes = classes[:0]
	for _, value := range values {
		classes = append(classes, strconv.FormatFloat(value, 'f', -1, 64))
	}
	return classes, nil
}
