// Bigindex writes a large index of pages that are made from text, for bench/speed/search.py to time.
//
//	bigindex PAGES OUT BOOK...
//
// A page is 2,000 characters from a random place in the books, with one letter in fifty replaced. The
// pages have no scans. Only the first 1,024 passages are embedded, and the rest take those vectors in turn.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"unicode"

	"foxing/internal/textindex"
	"foxing/internal/transcript"
	"foxing/layout"
	"foxing/scan/archive"
	"foxing/trainer/text"
)

const pageLength, errorRate, embedded = 2000, 0.02, 1024

// reusing is a model for one goroutine.
type reusing struct {
	textindex.Model
	vectors [][]float32
	next    int
}

func (m *reusing) Passages(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	if len(m.vectors) < embedded {
		vectors, err = m.Model.Passages(ctx, texts)
		m.vectors = append(m.vectors, vectors...)
		return vectors, err
	}
	for range texts {
		vectors, m.next = append(vectors, m.vectors[m.next%len(m.vectors)]), m.next+1
	}
	return vectors, nil
}

func makePage(books []rune, random *rand.Rand) transcript.Transcript {
	letters := append([]rune(nil), books[random.IntN(len(books)-pageLength):][:pageLength]...)
	for i, r := range letters {
		if unicode.IsLetter(r) && random.Float64() < errorRate {
			letters[i] = 'a' + random.Int32N(26)
		}
	}
	l := &layout.Layout{Width: 2000, Height: 3000}
	for paragraph := range strings.SplitSeq(string(letters), "\n\n") {
		region := layout.Block(2000, 3000).Regions[0]
		region.Text = paragraph
		l.Regions = append(l.Regions, region)
	}
	return transcript.Of(l)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	ctx, pages, out := context.Background(), must(strconv.Atoi(os.Args[1])), os.Args[2]
	var books []rune
	for _, path := range os.Args[3:] {
		books = append(books, []rune(strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", ""))...)
	}
	w := must(textindex.OpenWriter(ctx, out))
	open := func(ctx context.Context, name string) (textindex.Model, error) {
		return text.OpenEmbedder(ctx, name, nil)
	}
	model := &reusing{Model: must(w.ChooseModel(ctx, open, text.EmbeddingModel, ""))}
	scans := make([]textindex.Scan, pages)
	for i := range scans {
		name := fmt.Sprintf("%06d.png", i)
		scans[i] = textindex.Scan{Scan: archive.Scan{Path: name, Name: name}, Pages: 1}
	}
	must(w.Enter(ctx, scans, nil, false))
	for i, s := range scans {
		if s.Missing != nil {
			check(w.AddPage(ctx, s.ID, 1, makePage(books, rand.New(rand.NewPCG(0, uint64(i))))))
		}
	}
	check(w.Save(ctx))
	check(w.Embed(ctx, model, 1, os.Stderr))
	check(w.Close())
}
