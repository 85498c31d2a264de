// Package glyph turns text into positioned glyphs and glyphs into bitmaps. What it works out is
// remembered once for the whole process, within fixed budgets, and never alters a result.
package glyph

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"foxing/synth/fonts"
)

// The budgets are in bytes. The garbage collector may hold as much again.
const (
	// Holds the built-in faces, a CJK font and a dozen others.
	fontBudget = 64 << 20
	// For glyphs and shaped words. English in the built-in faces at PHD's sizes needs less than half of it.
	memoryBudget = 32 << 20
)

var cache struct {
	loaders    sync.Map // *fonts.Face to func() (*Font, error)
	remembered atomic.Int64

	mutex sync.Mutex
	fonts []*Font // oldest first
}

// Load returns a face ready for use. Hold the result no longer than a page takes, or the budget
// cannot free it.
func Load(face *fonts.Face) (*Font, error) {
	load, ok := cache.loaders.Load(face)
	if !ok {
		load, _ = cache.loaders.LoadOrStore(face, sync.OnceValues(func() (*Font, error) {
			font, err := newFont(face)
			if err == nil {
				admit(font)
			}
			return font, err
		}))
	}
	return load.(func() (*Font, error))()
}

// admit makes room for a font by dropping the oldest. Faces are drawn at random, so no other
// choice would do better.
func admit(font *Font) {
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	total := font.bytes
	for _, f := range cache.fonts {
		total += f.bytes
	}
	for total > fontBudget && len(cache.fonts) > 0 {
		oldest := cache.fonts[0]
		cache.loaders.Delete(oldest.Face)
		cache.fonts, total = slices.Delete(cache.fonts, 0, 1), total-oldest.bytes
	}
	cache.fonts = append(cache.fonts, font)
}

// memory is what has been worked out about a font. Dropping it whole keeps look-ups free of
// book-keeping.
type memory struct {
	bytes    atomic.Int64
	outlines table[outline]

	mutex   sync.RWMutex
	strikes map[float64]*Strike
	words   map[wordKey][]Glyph
}

func newMemory() *memory {
	return &memory{strikes: map[float64]*Strike{}, words: map[wordKey][]Glyph{}}
}

// spend accounts for something remembered. Over budget, the font that remembers most forgets.
func (m *memory) spend(bytes int) {
	m.bytes.Add(int64(bytes))
	if cache.remembered.Add(int64(bytes)) <= memoryBudget {
		return
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	size := func(f *Font) int64 { return f.memory.Load().bytes.Load() }
	var total int64 // without the fonts dropped since it was last added up
	for _, f := range cache.fonts {
		total += size(f)
	}
	if total > memoryBudget {
		largest := slices.MaxFunc(cache.fonts, func(a, b *Font) int { return cmp.Compare(size(a), size(b)) })
		total -= size(largest)
		largest.memory.Store(newMemory())
	}
	cache.remembered.Store(total)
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

// put returns the bytes by which the table grew.
func (t *table[T]) put(key uint16, value *T) (bytes int) {
	if t[key>>8].Load() == nil {
		t[key>>8].CompareAndSwap(nil, new([256]atomic.Pointer[T]))
		bytes = tableBytes
	}
	t[key>>8].Load()[uint8(key)].Store(value)
	return bytes
}
