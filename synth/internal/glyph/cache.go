// Package glyph turns text into positioned glyphs and glyphs into bitmaps. What it works out is
// remembered once for the whole process, within a fixed budget, and never alters a result.
package glyph

import (
	"sync"
	"sync/atomic"

	"foxing/synth/fonts"
)

// budget bounds the bytes remembered. The built-in faces at PHD's sizes need about a third of
// it, and the garbage collector may hold as much again.
const budget = 64 << 20

// A generation is everything remembered since the budget was last spent. Dropping it whole keeps
// look-ups free of locks and book-keeping.
type generation struct {
	fonts sync.Map // *fonts.Face to func() (*Font, error)
	bytes atomic.Int64
}

var current atomic.Pointer[generation]

func init() { current.Store(new(generation)) }

// Load returns a face ready for use. Hold the result no longer than a page takes, or the budget
// cannot free it.
func Load(face *fonts.Face) (*Font, error) {
	g := current.Load()
	load, ok := g.fonts.Load(face)
	if !ok {
		load, _ = g.fonts.LoadOrStore(face, sync.OnceValues(func() (*Font, error) { return newFont(face, g) }))
	}
	return load.(func() (*Font, error))()
}

func (g *generation) spend(bytes int) {
	if g.bytes.Add(int64(bytes)) > budget && current.Load() == g {
		current.CompareAndSwap(g, new(generation))
	}
}

// table is a sparse array that needs no lock, since two writers of a key hold equal values.
type table[T any] [256]atomic.Pointer[[256]atomic.Pointer[T]]

const tableBytes = 256 * 8 // of the table, and of each of its parts

func (t *table[T]) get(key uint16) *T {
	if part := t[key>>8].Load(); part != nil {
		return part[uint8(key)].Load()
	}
	return nil
}

func (t *table[T]) put(key uint16, value *T, g *generation) {
	if t[key>>8].Load() == nil {
		t[key>>8].CompareAndSwap(nil, new([256]atomic.Pointer[T]))
		g.spend(tableBytes)
	}
	t[key>>8].Load()[uint8(key)].Store(value)
}
