// Package markup carries the structure of a text from the corpus to the typesetter. It travels inside
// the text, as control characters that a corpus holds in no other way.
package markup

// Each of these begins a stress, and the next of its kind ends it.
const (
	Italic = '\x01'
	Bold   = '\x02'

	Stresses = "\x01\x02"
)
