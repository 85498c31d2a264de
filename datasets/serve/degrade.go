// Package serve ages and reads images for a program that keeps a command open. Requests and answers
// are Arrow streams, which docs/streams.md describes.
package serve

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"foxing/datasets/internal/exchange"
	"foxing/degrade"
	"foxing/internal/pixel"
	"foxing/page"
	"foxing/scan"
	"foxing/synth/verso"
)

type agedImage struct {
	exchange.Head
	Index int64
	exchange.Image
	Boxes   []movedBox
	Effects []page.Effect
}

// movedBox is empty, cut and illegible if it has left the image.
type movedBox struct {
	page.Box
	Cut, Illegible bool
}

// Degrade ages each image, and moves its boxes. A grey image stays grey. Of the options, it uses the
// recipe, the seed, the channels and the workers.
func Degrade(ctx context.Context, in io.Reader, out io.Writer, options scan.DegradeOptions) error {
	newWorker := func() exchange.Worker[agedImage] {
		return (&ager{options: options, degraders: map[int]*degrade.Degrader{}}).answer
	}
	return exchange.Serve(ctx, in, out, exchange.Service[agedImage]{Workers: options.Workers, NewWorker: newWorker})
}

type ager struct {
	options   scan.DegradeOptions
	degraders map[int]*degrade.Degrader // by channels
	page      page.Page
	rgb       page.Image
}

func (a *ager) answer(_ context.Context, request exchange.Request, add func(*agedImage) error) error {
	clean, imageErr := request.Image()
	seed, index, chanceErr := request.Chance(a.options.Seed)
	boxes, err := request.Boxes("boxes")
	if boxes == nil && err == nil {
		boxes, err = request.Boxes("words")
	}
	if err := cmp.Or(imageErr, chanceErr, err); err != nil {
		return err
	}
	if a.options.Channels == 1 {
		clean = pixel.Grey(clean)
	}
	p, aged := &a.page, agedImage{Index: index, Boxes: make([]movedBox, len(boxes))}
	p.Reset(0, 0)
	a.load(clean)
	for i, box := range boxes {
		aged.Boxes[i] = movedBox{Cut: true, Illegible: true}
		if shown := box.Intersect(p.Bounds()); !shown.Empty() {
			// Start tells the boxes apart after some have been dropped.
			p.Words = append(p.Words, page.Word{Box: shown, Quad: shown.Quad(), Cut: shown != box, Start: int32(i)})
		}
	}
	a.degrader(clean.Channels).Apply(p, seed, index)
	for i := range p.Words {
		word := &p.Words[i]
		aged.Boxes[word.Start] = movedBox{word.Box, word.Cut, word.Illegible()}
	}
	aged.Image, aged.Effects = exchange.ImageOf(exchange.WithChannels(p.Image, clean.Channels, &a.rgb)), p.Effects
	return add(&aged)
}

// load copies an image to the page. RGB that is all grey takes one channel, which ages faster.
func (a *ager) load(im page.Image) {
	p, size := &a.page, im.Width*im.Height
	if im.Channels == 3 {
		a.rgb.Reshape(im.Width, im.Height, 3)
		red, green, blue := a.rgb.Pix[:size], a.rgb.Pix[size:2*size], a.rgb.Pix[2*size:]
		if pixel.Split(red, green, blue, im.Pix); bytes.Equal(red, green) && bytes.Equal(red, blue) {
			im.Pix, im.Channels = red, 1
		}
	}
	p.Reshape(im.Width, im.Height, im.Channels)
	copy(p.Pix, im.Pix)
}

func (a *ager) degrader(channels int) *degrade.Degrader {
	if a.degraders[channels] == nil {
		a.degraders[channels] = degrade.New(a.options.Recipe.Degrade, channels)
		a.degraders[channels].Verso = verso.New()
	}
	return a.degraders[channels]
}
