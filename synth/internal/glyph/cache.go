// Package glyph turns text into positioned glyphs and glyphs into bitmaps. What it works out is
// remembered once for the whole process, within fixed budgets, and never alters a result.
package glyph

import (
	"slices"
	"sync"
	"sync/atomic"

	"foxing/synth/fonts"
)

// The budgets are in bytes. The garbage collector may hold as much again.
const (
	// Holds some 300 faces for European languages, or a CJK font and half as many.
	fontBudget = 84 << 20
	// The outlines and words of English in as many faces.
	shapesBudget = 24 << 20
	// Enough for the pages in hand. Bitmaps may also take a share of what the fonts leave, of which
	// English in the built-in faces at PHD's sizes needs less than half.
	sizesBudget, spareShare = 4 << 20, 3
	// With many faces they may take this much for each instead: English at PHD's ten sizes.
	sizesOfAFace, mostFaces = 512 << 10, 300
)

var cache = struct {
	loaders sync.Map // *fonts.Face to func() (*Font, error)
	shapes  account[shapes]
	sizes   account[sizes]

	mutex sync.Mutex
	fonts []*Font // oldest first
}{
	shapes: account[shapes]{budget: shapesBudget, of: func(f *Font) *memory[shapes] { return &f.shapes }},
	sizes:  account[sizes]{budget: sizesBudget, of: func(f *Font) *memory[sizes] { return &f.sizes }},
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
	cache.sizes.bonus.Store(max((fontBudget-total)/spareShare, int64(min(len(cache.fonts), mostFaces))*sizesOfAFace))
}

// shapes is what has been worked out about a font for any size.
type shapes struct {
	outlines table[outline]

	mutex sync.RWMutex
	words map[wordKey][]Glyph
}

// sizes holds a font's bitmaps. They are many and quick to make again, so they have a budget of
// their own, and never push out the shapes that they are made from.
type sizes struct {
	mutex   sync.RWMutex
	strikes map[strikeKey]*Strike
}

// A memory is dropped whole, which keeps look-ups free of book-keeping.
type memory[T any] struct {
	content atomic.Pointer[T]
	bytes   atomic.Int64
}

func (m *memory[T]) load() *T {
	for {
		if content := m.content.Load(); content != nil {
			return content
		}
		m.content.CompareAndSwap(nil, new(T))
	}
}

// An account keeps one kind of memory of all the fonts within a budget.
type account[T any] struct {
	budget int64
	bonus  atomic.Int64
	of     func(*Font) *memory[T]
	spent  atomic.Int64
}

// spend accounts for something remembered. Over budget, the font that remembers most forgets.
func (a *account[T]) spend(m *memory[T], bytes int) {
	m.bytes.Add(int64(bytes))
	if a.spent.Add(int64(bytes)) <= a.budget+a.bonus.Load() {
		return
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	total, largest := int64(0), m // without the fonts dropped since it was last added up
	for _, f := range cache.fonts {
		other := a.of(f)
		total += other.bytes.Load()
		if other.bytes.Load() > largest.bytes.Load() {
			largest = other
		}
	}
	if total > a.budget+a.bonus.Load() {
		total -= largest.bytes.Swap(0)
		largest.content.Store(nil)
	}
	a.spent.Store(total)
}

// A block is a run of slots that takes memory only once one of them is used.
type block [blockSlots]atomic.Uint64

const blockSlots = 32 // the small letters of ASCII

func slot(blocks []atomic.Pointer[block], i uint32) *atomic.Uint64 {
	b := blocks[i/blockSlots].Load()
	if b == nil {
		b = new(block)
		blocks[i/blockSlots].Store(b) // what another goroutine has just put there is learnt again
	}
	return &b[i%blockSlots]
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
