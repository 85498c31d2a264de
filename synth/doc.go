// Package synth typesets text, and knows where every letter went.
//
// A [Typesetter] fills pages with passages drawn from a corpus by the rules of PHD, or as an old
// printer would ([Period]), in one column or several ([Columns]). Under it, a [Compositor] sets
// one given paragraph: it shapes words, breaks and justifies lines, orders
// mixed directions, stamps the glyphs and writes the labels.
package synth
