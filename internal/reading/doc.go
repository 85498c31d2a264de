// Package reading is all that a reader does on either side of its network.
//
// A line of a page is cut out as a strip: level, at one size of type, and in ink from 0 to 255. The
// network scores every class of an alphabet at each frame, which is four columns of the strip.
//
//	strip, band            a line becomes a strip
//	row                    strips are laid end to end, and become the network's input
//	alphabet, direction    characters, their classes and their order
//	lesson, targets        a labelled page becomes a row, and what each frame should say
//	decode, search         scores become letters
//	vocabulary, language   the words seen in training, and what they make likely
//	transcribe             letters become words with boxes
//	align, sheet           a known text is given its places, and real lines become a labelled page
package reading
