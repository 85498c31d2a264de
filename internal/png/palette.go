package png

import (
	"encoding/binary"

	"foxing/page"
)

// colourIndex turns an RGB image of few colours, such as a tinted grey page, into palette indices.
type colourIndex struct {
	indexed page.Image
	palette []byte // red, green and blue in order of first appearance
	// slots is a hash table with linear probing. An entry is key<<8 | index, or 0.
	slots *[1 << slotBits]uint64
}

// slotBits keeps the table a sixteenth full at most, so that nearly every first probe hits.
const slotBits = 12

// reduce reports false as soon as it meets a 257th colour.
func (c *colourIndex) reduce(im page.Image) (page.Image, bool) {
	if c.slots == nil {
		c.slots = new([1 << slotBits]uint64)
	}
	clear(c.slots[:])
	c.palette = c.palette[:0]
	c.indexed.Reshape(im.Width, im.Height, 1)
	for done := 0; done < len(c.indexed.Pix); {
		if !c.add(im.Pix[3*done:][:3], &c.indexed.Pix[done]) {
			return page.Image{}, false
		}
		done++
		done += lookUp(c.indexed.Pix[done:], im.Pix[3*done:], c.slots)
	}
	return c.indexed, true
}

// lookUp indexes pixels until one is not found at its first probe, and returns how many it did.
func lookUp(indices, rgb []byte, slots *[1 << slotBits]uint64) int {
	for i := range indices {
		if 3*i+4 > len(rgb) {
			return i
		}
		key := keyOf(binary.LittleEndian.Uint32(rgb[3*i : 3*i+4 : 3*i+4]))
		entry := slots[slotOf(key)]
		if entry>>8 != uint64(key) {
			return i
		}
		indices[i] = byte(entry)
	}
	return len(indices)
}

// add finds one pixel's index, entering its colour if that is new and there is room.
func (c *colourIndex) add(rgb []byte, index *byte) bool {
	key := keyOf(uint32(rgb[0]) | uint32(rgb[1])<<8 | uint32(rgb[2])<<16)
	slot := slotOf(key)
	for c.slots[slot] != 0 && c.slots[slot]>>8 != uint64(key) {
		slot = (slot + 1) % (1 << slotBits)
	}
	if c.slots[slot] == 0 {
		if len(c.palette) == 3*256 {
			return false
		}
		c.slots[slot] = uint64(key)<<8 | uint64(len(c.palette)/3)
		c.palette = append(c.palette, rgb...)
	}
	*index = byte(c.slots[slot])
	return true
}

// keyOf overwrites the fourth byte, which also keeps black apart from an empty slot.
func keyOf(word uint32) uint32 { return word | 0xff<<24 }

// slotOf is Fibonacci hashing.
func slotOf(key uint32) uint32 { return key * 0x9e3779b1 >> (32 - slotBits) }
