package textindex

import (
	"cmp"
	"context"
	"io"

	"foxing/internal/option"
	"foxing/internal/passage"
	"foxing/internal/whereabouts"
	"foxing/pipeline"
)

// Model gives texts vectors of unit length, which are close if their meanings are. It is safe for concurrent use.
type Model interface {
	// ID is the same for two models exactly when their vectors are.
	ID() string
	Passages(ctx context.Context, texts []string) ([][]float32, error)
	Query(ctx context.Context, text string) ([]float32, error)
	Close()
}

// Models opens models by their name on the hub, or their folder.
type Models func(ctx context.Context, name string) (Model, error)

// NoModel is the name for an index by wording alone.
const NoModel = "none"

// model returns where the index's model is and its id, or "" if none was chosen yet.
func (d database) model(t *transaction) (name, id string) {
	if t.query("SELECT name, id FROM model", nil, &name, &id).first() && id != "" {
		name = whereabouts.Places(d.folder, name, id)[0]
	}
	return name, id
}

// ChooseModel opens the named model, or else the index's own, or else the fallback, and makes it the
// index's. The vectors of any other are dropped. For [NoModel] it returns nil.
func (w *Writer) ChooseModel(ctx context.Context, open Models, name, fallback string) (m Model, err error) {
	var own, ownID, id string
	if err := w.db.transact(ctx, func(t *transaction) { own, ownID = w.db.model(t) }); err != nil {
		return nil, err
	}
	if name = cmp.Or(name, own, fallback); name != NoModel {
		if m, err = open(ctx, name); err != nil {
			return nil, option.Errorf("an index needs a sentence model, unless {Model|--model} is %s: %w", NoModel, err)
		}
		id = m.ID()
		name = whereabouts.Record(w.db.folder, name, id)
	}
	err = w.db.transact(ctx, func(t *transaction) {
		if id != ownID {
			t.exec("DELETE FROM meanings; DELETE FROM signs")
		}
		t.exec("REPLACE INTO model (rowid, name, id) VALUES (1, ?, ?)", name, id)
	})
	if err != nil && m != nil {
		m.Close()
	}
	return m, err
}

// unembedded picks the passages that have no vector. They get theirs in the order of their ids.
const unembedded = "id > (SELECT coalesce(max(passage), 0) FROM meanings)"

// Embed gives a vector to each passage that has none. The model must be the chosen one.
func (w *Writer) Embed(ctx context.Context, m Model, workers int, log io.Writer) error {
	const batchSize = 64
	var count int64
	if err := w.db.transact(ctx, func(t *transaction) {
		t.query("SELECT count(*) FROM passages WHERE "+unembedded, nil, &count).first()
	}); err != nil || count == 0 {
		return err
	}
	type batch struct {
		storedPassages
		vectors [][]float32
	}
	batches := func(yield func(batch, error) bool) {
		for id, text := int64(0), ""; ; {
			var b batch
			err := w.db.transact(ctx, func(t *transaction) {
				for range t.query("SELECT id, text FROM passages WHERE id > max(?, (SELECT coalesce(max(passage), 0) FROM meanings)) LIMIT ?", with(id, batchSize), &id, &text) {
					b.ids, b.texts = append(b.ids, id), append(b.texts, passage.ForModel(text))
				}
			})
			if err == nil && b.ids == nil || !yield(b, err) || err != nil {
				return
			}
		}
	}
	embed := func(ctx context.Context, b batch) (_ batch, err error) {
		b.vectors, err = m.Passages(ctx, b.texts)
		return b, err
	}
	progress := pipeline.NewProgress(log, "passages", count)
	defer progress.Close()
	worker := func() (func(context.Context, batch) (batch, error), error) { return embed, nil }
	return pipeline.Map(ctx, workers, batches, worker, func(b batch) error {
		progress.Add(int64(len(b.ids)))
		return w.db.transact(ctx, func(t *transaction) { t.addMeanings(b.ids, b.vectors) })
	})
}
