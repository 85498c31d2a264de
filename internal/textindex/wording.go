package textindex

import (
	"cmp"
	"database/sql"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/internal/passage"
)

// The table wording is SQLite's full-text index, in which each gram is a word. The table grams says how
// many passages have each, which the full-text index could tell only by reading all their ids.

// termOf returns a gram's word in the full-text index. SQLite's hash of so short a word has some 14
// bits, and its collisions took three quarters of the time of writing, so three letters are added.
func termOf(gram string) string {
	sum := crc32.ChecksumIEEE([]byte(gram))
	return gram + string([]byte{'a' + byte(sum%26), 'a' + byte(sum>>8%26), 'a' + byte(sum>>16%26)})
}

// tally counts the passages that have each gram.
type tally struct {
	places map[passage.Gram]int
	grams  []gramCount
}

type gramCount struct {
	gram, term     string
	passages, last int64
}

// add counts the grams of a page, and returns the distinct ones of each passage as words.
func (c *tally) add(p storedPassages) [][]byte {
	if c.places == nil {
		c.places = map[passage.Gram]int{}
	}
	words := make([][]byte, len(p.ids))
	passage.Grams(p.texts, func(i int, g passage.Gram) {
		place, known := c.places[g]
		if !known {
			place, c.grams = len(c.grams), append(c.grams, gramCount{gram: g.String(), term: termOf(g.String())})
			c.places[g] = place
		}
		if count := &c.grams[place]; count.last != p.ids[i] {
			count.passages, count.last = count.passages+1, p.ids[i]
			words[i] = append(append(words[i], count.term...), ' ')
		}
	})
	return words
}

// save adds the counts to the index's, or with a sign of -1 takes them away.
func (c *tally) save(t *transaction, sign int64) {
	slices.SortFunc(c.grams, func(a, b gramCount) int { return strings.Compare(a.gram, b.gram) })
	for _, count := range c.grams {
		t.exec("INSERT INTO grams VALUES (?, ?) ON CONFLICT DO UPDATE SET passages = passages + excluded.passages", count.gram, sign*count.passages)
	}
}

func (t *transaction) addWording(pages []storedPassages) {
	var counts tally
	for _, p := range pages {
		for i, words := range counts.add(p) {
			t.exec("INSERT INTO wording (rowid, grams) VALUES (?, ?)", p.ids[i], string(words))
		}
	}
	counts.save(t, 1)
}

func (t *transaction) dropWording(pages []storedPassages) {
	var counts tally
	for _, p := range pages {
		counts.add(p)
		for _, id := range p.ids {
			t.exec("DELETE FROM wording WHERE rowid = ?", id)
		}
	}
	if counts.save(t, -1); len(pages) > 0 {
		t.exec("DELETE FROM grams WHERE passages = 0")
	}
}

func (t *transaction) countHaving(gram string) (passages int64) {
	t.query("SELECT passages FROM grams WHERE gram = ?", with(gram), &passages).first()
	return passages
}

// mostPostings bounds the ids that are read for one query. The commonest grams say the least and
// cost the most, so in a large index they count only when the candidates are compared.
const mostPostings = 800_000

// nearInWording weighs a query, and returns the passages that have the most of its rarer grams.
// SQLite's own ranking would look at every passage that has any.
func (t *transaction) nearInWording(q *passage.Query, count int) []int64 {
	var all, lastID int64
	t.query("SELECT (SELECT count(*) FROM passages), (SELECT coalesce(max(id), 0) FROM passages)", nil, &all, &lastID).first()
	having, order := make([]int64, len(q.Grams)), make([]int, len(q.Grams))
	for i, g := range q.Grams {
		having[i], order[i] = t.countHaving(g.String()), i
	}
	q.Weigh(having, all)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(having[a], having[b]) })
	if lastID < 0 || lastID >= 1<<31 {
		t.ok(errDamaged)
		return nil
	}
	sums, read := make([]float32, lastID+1), int64(0)
	for _, i := range order {
		if read > 0 && read+having[i] > mostPostings {
			break
		}
		read += having[i]
		var ids sql.RawBytes
		for range t.query("SELECT group_concat(rowid) || ',' FROM wording(?)", with(`"`+termOf(q.Grams[i].String())+`"`), &ids) {
			addTo(sums, ids, float32(q.Weights[i]))
		}
	}
	best := newShortlist(count)
	for id, sum := range sums {
		if sum > 0 {
			best.offer(int64(id), sum)
		}
	}
	return best.ids()
}

// addTo adds a weight to the sum of each id in a list such as "3,14,".
func addTo(sums []float32, ids []byte, weight float32) {
	id := uint(0)
	for _, c := range ids {
		if c != ',' {
			id = 10*id + uint(c-'0')
			continue
		}
		if id < uint(len(sums)) {
			sums[id] += weight
		}
		id = 0
	}
}

// mayHave returns a full-text query for the passages in which a phrase may start.
func (t *transaction) mayHave(p *passage.Phrase) string {
	const mostGrams = 12 // the rarest; more would seldom rule out a passage
	var spellings []string
	for _, grams := range p.Needs() {
		having := map[string]int64{}
		for _, gram := range grams {
			having[gram] = t.countHaving(gram)
		}
		slices.SortStableFunc(grams, func(a, b string) int { return cmp.Compare(having[a], having[b]) })
		terms := grams[:min(len(grams), mostGrams)]
		for i, gram := range terms {
			terms[i] = `"` + termOf(gram) + `"`
			if utf8.RuneCountInString(gram) < len(passage.Gram{}) {
				terms[i] = `"` + gram + `"*`
			}
		}
		spellings = append(spellings, "("+strings.Join(terms, " AND ")+")")
	}
	return strings.Join(spellings, " OR ")
}

// occurrences yields, in the order of the index, the passages in which a phrase starts and its places
// there. It looks into at most so many passages, or with -1 into all.
func (t *transaction) occurrences(p *passage.Phrase, reach, most int) func(yield func(int64, []passage.Span) bool) {
	return func(yield func(int64, []passage.Span) bool) {
		var id int64
		var text, following string
		query := "SELECT p.id, p.text, " + followingText + " FROM wording(?2) w CROSS JOIN passages p ON p.id = w.rowid LIMIT ?3"
		for range t.query(query, with(reach, t.mayHave(p), most), &id, &text, &following) {
			if places := p.Find(text, following); places != nil && !yield(id, places) {
				return
			}
		}
	}
}

// followingText is that of up to ?1 passages after passage p on its page.
const followingText = "(SELECT coalesce(group_concat(n.text, ''), '') FROM passages n WHERE n.id > p.id AND n.id <= p.id + ?1 AND +n.page = p.page)"
