package synth

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"foxing/internal/chance"
	"foxing/internal/settings"
	"foxing/page"
	"foxing/synth/internal/stock"
)

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// mastheadValues may stand in braces in a title or a date line.
var mastheadValues = []string{"town", "date", "year", "number", "volume", "price"}

func (c Columns) checkMasthead() error {
	const mostParts = 3
	if len(c.Dateline) > mostParts {
		return fmt.Errorf("the dateline has %d parts; it has room for a left, a middle and a right one", len(c.Dateline))
	}
	for _, name := range placeholder.FindAllString(strings.Join(slices.Concat(c.Titles, c.Dateline), " "), -1) {
		if name = strings.Trim(name, "{}"); !slices.Contains(mastheadValues, name) {
			return settings.Unknown("value in braces", name, mastheadValues)
		}
	}
	return nil
}

// issue makes up the words of a masthead. The user's own title and date line take the place of the standing ones.
func (t *Typesetter) issue() (title, motto string, dateline []string) {
	const firstYear, years = 1790, 150
	own, words := t.source.style.Columns, stock.Of(t.galley.rules.Language)
	day := time.Date(firstYear, 1, 1+t.random.IntN(365*years), 0, 0, 0, 0, time.UTC)
	values := map[string]string{
		"{year}": strconv.Itoa(day.Year()), "{date}": day.Format("2. 1. 2006"), "{town}": strings.TrimSuffix(t.excerpt(1), "."),
		"{number}": strconv.Itoa(chance.Between(t.random, 1, pick(t, []int{52, 310, 9999}))), "{price}": t.filled("1#", nil),
		"{volume}": pick(t, []string{"", "X", "XX", "XL", "LX"}) + pick(t, strings.Fields("I II III IV V VI VII VIII IX")),
	}
	title, dateline = t.excerpt(chance.Between(t.random, 2, 3)), []string{"{number}.", "{date}.", "{volume}."}
	if words != nil {
		form := func(forms []string) string { return strings.Map(t.digit, pick(t, forms)) }
		values["{date}"], values["{town}"], values["{price}"] = words.Date(day), pick(t, words.Towns), form(words.Costs)
		title, dateline = pick(t, words.Titles), []string{form(words.Volumes), "{town}, {date}.", form(words.Numbers)}
		if t.happens(0.6) {
			if dateline[2] = "{price}"; !strings.Contains(dateline[0], "{number}") {
				dateline[0] = form(words.Numbers)
			}
		}
		if len(own.Titles) == 0 && t.happens(0.4) {
			motto = pick(t, words.Mottoes)
		}
	}
	if len(own.Titles) > 0 {
		title, dateline[1] = pick(t, own.Titles), "{date}."
	}
	if len(own.Dateline) > 0 {
		dateline = slices.Clone(own.Dateline)
	}
	fill := func(form string) string {
		return placeholder.ReplaceAllStringFunc(form, func(name string) string { return values[name] })
	}
	for i := range dateline {
		dateline[i] = fill(dateline[i])
	}
	return fill(title), motto, dateline
}

// masthead adds a title, and under it a date line between rules.
func (t *Typesetter) masthead(sheet *column) {
	const blackletterChance, tallest = 0.4, 8 // parts of the page's height
	g := &t.galley
	title, motto, dateline := t.issue()
	line := Paragraph{Text: title, Face: t.displayFace(title, g.rest.Face.Blackletter() || t.happens(blackletterChance)), Centre: true}
	if t.happens(0.6) && len(t.source.style.Columns.Titles) == 0 {
		line.Text, _ = capitals(title, line.Face)
	}
	line.Size = min(g.size*chance.Uniform(t.random, 6, 11), float64(t.room(sheet)/tallest))
	t.dress(&line)
	t.displayLine(page.Header, sheet, line)
	if motto != "" {
		t.displayLine(page.Header, sheet, t.displayed(motto, chance.Uniform(t.random, 1.2, 2)))
	}
	t.ruleAcross(sheet, 1, false)

	// All its parts are in one type, small enough for the longest to keep to a third or so of the page.
	sizes, inCapitals, bold := chance.Uniform(t.random, 1.1, 1.6), t.happens(0.6), t.happens(0.4)
	parts, total := make([]Paragraph, len(dateline)), 0
	for i, text := range dateline {
		if inCapitals && len(t.source.style.Columns.Dateline) == 0 {
			text, _ = capitals(text, g.rest.Face)
		}
		if parts[i] = t.plain(text, sizes); bold {
			parts[i].Bold = []Span{{0, len(parts[i].Text)}}
		}
		total += t.widthOf(parts[i]) + times(parts[i].Size, 2)
	}
	scale, room, bottom := min(float64(t.measure(sheet))/float64(total), 1), *sheet, sheet.top
	for i, part := range parts {
		share := t.measure(sheet) * (t.widthOf(part) + times(part.Size, 2)) / total
		room.top, room.right = sheet.top, g.page.Width-room.left-share
		part.Size = max(float64(int(part.Size*scale)), minSize)
		part.Baseline, part.Leading, part.Direction = sheet.top+times(part.Size, 0.85), 0, g.rest.Direction
		part.Centre = len(parts) == 1 || len(parts) == 3 && i == 1
		part.flushRight = (i > 0) != (part.Direction == RightToLeft)
		t.put(page.Header, part, &room)
		room.left, bottom = room.left+share, max(bottom, room.top)
	}
	sheet.top = bottom
	t.ruleAcross(sheet, 1, true)
}
