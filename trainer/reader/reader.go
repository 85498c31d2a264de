// Package reader reads print with a model that `trainer pretrain --model reader` has made, or with
// the built-in one. A grey page and its layout go in, and the layout comes out with lines, words and text.
package reader

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"foxing/internal/reading"
	"foxing/layout"
	"foxing/page"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
)

// BuiltIn names the reader of English, German and French that comes with Foxing.
const BuiltIn = checkpoint.BuiltInReader

// Model is a trained reader. It is safe for concurrent use, and is an ocr.Model.
type Model struct {
	id       string
	device   *device.Device
	network  *model.LetterNetwork
	weights  device.Array
	alphabet *reading.Alphabet
	language *reading.Language

	mutex sync.Mutex
	idle  []*worker
}

// Open loads the reader in a run folder or on the hub, or for "" the built-in one.
func Open(ctx context.Context, name string) (*Model, error) {
	stored, err := checkpoint.Open(ctx, cmp.Or(name, BuiltIn))
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	if stored.Config.Family != model.Lettering {
		return nil, fmt.Errorf("%s is a %s model, and no reader; the models reader and reader-tiny are", name, stored.Config.Family)
	}
	m := &Model{network: model.NewLetterNetwork(stored.Config), alphabet: reading.NewAlphabet(stored.Config.Alphabet)}
	m.language, err = reading.NewLanguage(stored.Words)
	if err != nil {
		return nil, fmt.Errorf("%s: %s, %w", name, checkpoint.VocabularyName, err)
	}
	m.device, err = device.Open(device.Options{Kind: "cpu"})
	if err != nil {
		return nil, err
	}
	m.weights, err = m.device.Fill(m.network.Layout().Size, func(weights []float32) error {
		_, err := stored.Weights(weights, m.network.Layout(), stored.Head, 0)
		m.id = checkpoint.Fingerprint(weights, stored.Config.Alphabet, string(stored.Words))
		return err
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close frees the model's memory.
func (m *Model) Close() { m.device.Close() }

// ID is the same for two models exactly when they read alike.
func (m *Model) ID() string { return m.id }

// Transcribe finds the lines of a grey page's text regions, where those have none, and gives the
// lines their words and text. A line of which it is unsure gets no text.
func (m *Model) Transcribe(ctx context.Context, grey page.Image, l *layout.Layout) error {
	w := m.hire()
	defer m.release(w)
	if err := w.transcribe(ctx, grey, l); err != nil {
		return err
	}
	for i, region := range l.TextRegions() { // a few words on their side may not show which way they run
		if region.Skew == 0 || math.Abs(math.Remainder(float64(region.Skew-l.Skew), 180)) < 45 || isMostlyRead(region) {
			continue
		}
		region.Skew, region.Lines = float32(math.Remainder(float64(region.Skew)+180, 360)), nil
		turned := &layout.Layout{Regions: []layout.Region{region}}
		if err := w.transcribe(ctx, grey, turned); err != nil {
			return err
		}
		if isMostlyRead(turned.Regions[0]) {
			l.Regions[i] = turned.Regions[0]
		}
	}
	return nil
}

func isMostlyRead(region layout.Region) bool {
	const sure = 0.8 // type on its head reads at less
	read := 0
	for _, line := range region.Lines {
		if line.Confidence >= sure {
			read++
		}
	}
	return 2*read > len(region.Lines)
}

func (w *worker) transcribe(ctx context.Context, grey page.Image, l *layout.Layout) error {
	err := w.read(ctx, grey, l, func(line scoredLine, letters []reading.Letter) {
		line.Text, line.Words, line.Confidence = "", nil, 0
		if line.strip.Width > 0 {
			line.strip.Transcribe(line.Line, letters, w.alphabet)
		}
	})
	regions := l.TextRegions()
	dropDoubtful(regions)
	for i := range regions {
		regions[i].Text = layout.JoinLines(regions[i].Lines)
	}
	return err
}

func (m *Model) hire() *worker {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.idle) == 0 {
		return newWorker(m)
	}
	w := m.idle[len(m.idle)-1]
	m.idle = m.idle[:len(m.idle)-1]
	return w
}

func (m *Model) release(w *worker) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.idle = append(m.idle, w)
}
