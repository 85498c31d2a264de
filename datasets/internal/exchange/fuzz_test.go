package exchange_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"

	"foxing/datasets/internal/exchange"
	"foxing/datasets/internal/shard"
	"foxing/internal/testenv"
	"foxing/page"
)

func FuzzRequests(f *testing.F) {
	type request struct {
		exchange.Image
		Seed  int64
		Boxes []page.Box
	}
	var sound bytes.Buffer
	stream := testenv.Must(shard.NewBareStream[request](&sound))
	batch := stream.NewBatch()
	batch.Add(&request{exchange.Image{Pixels: []byte("abcdef"), Height: 2, Width: 3, Channels: 1}, 7, []page.Box{{X1: 2, Y1: 1}}})
	testenv.Check(f, errors.Join(stream.Write(batch), stream.Close()))
	f.Add(sound.Bytes())

	type answer struct{ exchange.Head }
	f.Fuzz(func(t *testing.T, data []byte) {
		understood := 0
		worker := func(_ context.Context, r exchange.Request, add func(*answer) error) error {
			im, err := r.Image()
			if len(im.Pix) != im.Width*im.Height*im.Channels {
				t.Errorf("an image of %d×%d×%d has %d bytes", im.Width, im.Height, im.Channels, len(im.Pix))
			}
			_, boxErr := r.Boxes("boxes")
			_, _, seedErr := r.Chance(0)
			if err := errors.Join(err, boxErr, seedErr); err != nil {
				return err
			}
			understood++
			return add(&answer{})
		}
		service := exchange.Service[answer]{Workers: 1, NewWorker: func() exchange.Worker[answer] { return worker }}
		err := exchange.Serve(t.Context(), bytes.NewReader(data), io.Discard, service)
		if bytes.Equal(data, sound.Bytes()) && (err != nil || understood != 1) {
			t.Errorf("of a sound stream, %d requests were understood: %v", understood, err)
		}
	})
}
