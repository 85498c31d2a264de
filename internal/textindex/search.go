package textindex

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"foxing/internal/option"
	"foxing/internal/passage"
)

// Query is what to look for.
type Query struct {
	Text  string
	Exact bool // only passages with these words in this order, as they come in the index
	Top   int
}

// Result is what a search found.
type Result struct {
	Hits       []Hit
	More       bool // an exact search stopped at Top
	Unfinished bool // some passages have no vector yet
}

// longestQuery is in characters. A query longer than a passage finds nothing better.
const longestQuery = 2000

// Check reports a query that cannot work.
func (q Query) Check() error {
	switch length := utf8.RuneCountInString(q.Text); {
	case q.Top < 1:
		return fmt.Errorf("%d hits were asked for; it must be at least 1", q.Top)
	case length > longestQuery:
		return fmt.Errorf("the query has %d characters, and may have %d", length, longestQuery)
	case !utf8.ValidString(q.Text):
		return errors.New("the query is not UTF-8")
	case passage.NewPhrase(q.Text) == nil:
		return errors.New("the query has no letter or figure")
	}
	return nil
}

// Search returns the passages that fit a query, best first.
func (x *Index) Search(ctx context.Context, q Query) (r Result, _ error) {
	if err := q.Check(); err != nil {
		return r, err
	}
	if !q.Exact {
		return x.rank(ctx, q)
	}
	err := x.db.transact(ctx, func(t *transaction) {
		maker := x.newHitMaker(t)
		for id, places := range t.occurrences(passage.NewPhrase(q.Text), passage.Reach(len(q.Text)), -1) {
			if r.More = len(r.Hits) == q.Top; r.More || !t.ok(context.Cause(ctx)) {
				break
			}
			r.Hits = append(r.Hits, maker.hit(id, places, 1))
		}
	})
	return r, err
}

// shortlistSize is how many passages the wording, the phrase and the meaning each put forward to be compared in full.
const shortlistSize = 500

// candidate is a passage that is compared in full.
type candidate struct {
	id   int64
	text string
	passage.Match
	meaning float64 // its cosine, in standard deviations above the usual
}

// The weights were chosen on SQuAD's training paragraphs, and on other real pages than the manual scores.
// The phrase counts by its cube, so that a faint likeness to it does not outweigh the meaning.
const (
	phraseWeight  = 2
	meaningWeight = 0.2
)

func (c candidate) score() float64 {
	return c.Grams + phraseWeight*c.Phrase*c.Phrase*c.Phrase + meaningWeight*c.meaning
}

func (x *Index) rank(ctx context.Context, q Query) (r Result, _ error) {
	var modelErr error
	err := x.db.transact(ctx, func(t *transaction) {
		name, id := x.db.model(t)
		embed := sync.OnceValues(func() ([]float32, error) { return x.embed(ctx, name, id, q.Text) })
		go embed() //nolint:errcheck // the model loads while the wording is looked up, and its results are taken below
		words, size := passage.NewQuery(q.Text), max(shortlistSize, min(q.Top, 1<<30))
		ids := t.nearInWording(words, size)
		for id := range t.occurrences(passage.NewPhrase(q.Text), 1, size) {
			ids = append(ids, id)
		}
		var vector []float32
		if vector, modelErr = embed(); modelErr != nil {
			return
		} else if vector != nil {
			ids = append(ids, t.nearInMeaning(vector, size)...)
			r.Unfinished = t.query("SELECT id FROM passages WHERE "+unembedded+" LIMIT 1", nil, new(int64)).first()
		}
		candidates, maker := t.compare(ids, words, vector), x.newHitMaker(t)
		slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(a.id, b.id)) })
		for _, c := range candidates[:min(len(candidates), q.Top)] {
			r.Hits = append(r.Hits, maker.hit(c.id, append(words.Marks(c.text), c.Place), c.score()))
		}
	})
	return r, cmp.Or(err, modelErr)
}

func (t *transaction) compare(ids []int64, words *passage.Query, vector []float32) (candidates []candidate) {
	var mean, deviation float64
	if vector != nil {
		mean, deviation = t.usualCosine(vector)
	}
	var c candidate
	var following string
	var stored sql.RawBytes
	query := "SELECT id, text, " + followingText + ", vector FROM passages p LEFT JOIN meanings ON passage = id WHERE id IN (SELECT value FROM json_each(?2))"
	for range t.query(query, with(1, list(ids)), &c.id, &c.text, &following, &stored) {
		c.Match, c.meaning = words.Match(c.text, following), 0
		if vector != nil && len(stored) == len(vector) {
			c.meaning = (cosine(vector, stored) - mean) / deviation
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// embed returns nil for an index that has no model.
func (x *Index) embed(ctx context.Context, name, id, text string) ([]float32, error) {
	if id == "" {
		return nil, nil
	}
	model, err := x.openModel(ctx, cmp.Or(x.Model, name), id)
	if err != nil {
		return nil, err
	}
	return model.Query(ctx, passage.ForModel(text))
}

func (x *Index) openModel(ctx context.Context, name, id string) (Model, error) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.opened == nil {
		model, err := x.Models(ctx, name)
		if err != nil {
			return nil, option.Errorf("a search needs the model that made %s, unless it is {Exact|--exact}: %w", x.db.folder, err)
		}
		x.opened = model
	}
	if x.opened.ID() != id {
		return nil, option.Errorf("%s was made by another model than the one opened as %s; name that one with {Model|--model}, or run `scans index` again", x.db.folder, name)
	}
	return x.opened, nil
}
