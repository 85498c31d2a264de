package reading

import (
	"math"
	"unicode"
)

// Language tells how likely a letter is after the others of its word. Known words are a tree of
// their beginnings. For the rest, such as names and compounds, the last few letters decide.
type Language struct {
	tree   []beginning // the first is the empty one
	counts []uint16    // of runs of letters in the tree, by their hash
}

type beginning struct {
	letter       rune
	count        float32 // of the words that begin so
	child, older int32   // its newest continuation, and the next older one of its parent's
}

// wordEnd is the letter after a word's last.
const wordEnd = ' '

const (
	longestRun = 4 // letters before the one in question
	letterBits = 16
	hashBits   = 21
)

// NewLanguage reads the text of a [Vocabulary]. It returns nil if there is no word.
func NewLanguage(words []byte) (*Language, error) {
	l := &Language{tree: make([]beginning, 1, len(words)/3+1), counts: make([]uint16, 1<<hashBits)}
	err := eachWord(words, func(word string, count int) {
		at, run := int32(0), uint64(wordEnd)
		l.tree[0].count += float32(count)
		for _, letter := range word + string(wordEnd) {
			child := l.childOf(at, letter)
			if child == 0 {
				child = int32(len(l.tree))
				l.tree = append(l.tree, beginning{letter: letter, older: l.tree[at].child})
				l.tree[at].child = child
				l.countRuns(run, letter)
			}
			l.tree[child].count += float32(count)
			at, run = child, longer(run, letter)
		}
	})
	if err != nil || len(l.tree) == 1 {
		return nil, err
	}
	return l, nil
}

// Knows reports whether a word is in the language, which may be nil.
func (l *Language) Knows(word string) bool {
	if l == nil {
		return false
	}
	var at int32
	for _, letter := range word + string(wordEnd) {
		at = l.childOf(at, folded(letter))
		if at == 0 {
			return false
		}
	}
	return true
}

func (l *Language) childOf(parent int32, letter rune) int32 {
	child := l.tree[parent].child
	for child != 0 && l.tree[child].letter != letter {
		child = l.tree[child].older
	}
	return child
}

func longer(run uint64, letter rune) uint64 { return run<<letterBits | uint64(uint16(letter)) }

// cell returns where the count lies of a letter, or for 0 of any, after the last few of a run.
func cell(run uint64, length int, letter rune) uint64 {
	run &= 1<<(letterBits*length) - 1
	return ((run+uint64(length))*0x9E3779B97F4A7C15 + uint64(letter)) * 0xD1B54A32D192ED03 >> (64 - hashBits)
}

func (l *Language) countRuns(run uint64, letter rune) {
	for length := 1; length <= longestRun; length++ {
		if total := &l.counts[cell(run, length, 0)]; *total < math.MaxUint16 {
			*total++
			l.counts[cell(run, length, letter)]++
		}
	}
}

// A context is what has been read of the word in hand. The zero value is between words.
type context struct {
	at   int32 // in the tree; strange if the word has left it
	run  uint64
	last rune // as it was printed
}

const strange = -1

// chance returns how likely a folded letter is in a context, and the place in the tree after it.
func (l *Language) chance(c context, letter rune) (chance float32, at int32) {
	const (
		anyLetter  = 1.0 / 30
		runTrust   = 6    // a run seen so often counts for as much as the shorter one
		treeTrust  = 4    // the same for a word's beginning
		newWordMix = 0.03 // the chance at each letter that the word is not in the tree
	)
	chance = anyLetter
	for length := 1; length <= longestRun; length++ {
		total := float32(l.counts[cell(c.run, length, 0)])
		chance = (min(float32(l.counts[cell(c.run, length, letter)]), total) + runTrust*chance) / (total + runTrust)
	}
	if c.at == strange {
		return chance, strange
	}
	var count float32
	at = l.childOf(c.at, letter)
	if at == 0 {
		at = strange
	} else {
		count = l.tree[at].count
	}
	known := (count + treeTrust*chance) / (l.tree[c.at].count + treeTrust)
	return (1-newWordMix)*known + newWordMix*chance, at
}

// after returns the logarithm of the chance of a character, less that of a usual one, and the
// context that it leaves.
func (l *Language) after(c context, r rune) (float32, context) {
	const (
		usual    = -1.7
		punctual = -3.0 // of a digit or a mark of punctuation
		unusual  = -5.0 // a capital after a small letter, or a digit beside a letter
	)
	var score float32
	if unicode.IsLower(c.last) && unicode.IsUpper(r) || unicode.IsDigit(c.last) && inWord(r) || inWord(c.last) && unicode.IsDigit(r) {
		score = unusual
	}
	log := func(chance float32) float32 { return float32(math.Log(float64(chance))) }
	if inWord(r) {
		if !inWord(c.last) {
			c = context{run: wordEnd}
		}
		letter := folded(r)
		chance, at := l.chance(c, letter)
		return score + log(chance) - usual, context{at, longer(c.run, letter), r}
	}
	if inWord(c.last) {
		chance, _ := l.chance(c, wordEnd)
		score += log(chance) - usual
	}
	if r != ' ' {
		score += punctual - usual
	}
	return score, context{last: r}
}
