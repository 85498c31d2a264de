package render

import (
	"cmp"
	"context"

	"foxing/datasets"
	"foxing/datasets/internal/exchange"
	"foxing/page"
)

type answer struct {
	exchange.Head
	Index int64
	exchange.Image
	FullWidth int32 // the image goes on in white up to this
	labels
}

// Serve answers the requests of the options' stream on the output's, as docs/streams.md describes.
// With no channels in the output, pages have three and strips one.
func Serve(ctx context.Context, options Options, output datasets.Output) error {
	j, err := open(options, output.Warnings)
	if err != nil {
		return err
	}
	service := exchange.Service[answer]{Omit: j.omitted(), Workers: output.Workers, Batch: j.batch()}
	channels := cmp.Or(output.Channels, 3)
	if j.strip != nil {
		const strips = 128 // of a sentence each, which take as long as a few pages
		service.Batch, channels = strips, cmp.Or(output.Channels, 1)
	}
	service.NewWorker = func() exchange.Worker[answer] {
		s := &server{artist: j.newArtist(channels), seed: output.Seed, channels: channels}
		s.passage.Short = true
		return s.answer
	}
	return exchange.Serve(ctx, options.Stream, output.Stream, service)
}

type server struct {
	*artist
	seed     uint64
	channels int
	rgb      page.Image
	reply    answer
}

func (s *server) answer(_ context.Context, request exchange.Request, add func(*answer) error) error {
	seed, number, chanceErr := request.Chance(s.seed)
	text, textErr := request.Value("text")
	second, secondErr := request.Value("second")
	words, err := request.Value("words")
	texts := []any{text}
	if words != nil {
		texts[0] = words
	}
	if second != nil {
		texts = append(texts, second)
	}
	if err := cmp.Or(chanceErr, textErr, secondErr, err, s.take(texts)); err != nil {
		return err
	}
	width, _ := s.size()
	for im, err := range s.images(seed, number) {
		if err != nil {
			return err
		}
		s.reply = answer{Index: s.index(number), FullWidth: int32(width), labels: s.labels}
		s.reply.Row, s.reply.Image = number, exchange.ImageOf(exchange.WithChannels(im, s.channels, &s.rgb))
		if err := add(&s.reply); err != nil {
			return err
		}
	}
	return nil
}
