package objective

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// These tests change what a network must not see, and expect not one bit of its result to change.
// They run both the graph that learns and the one that only predicts, whose attention differs.

const stripPatches = 24

func smallConfig(family model.Family) model.Config {
	c := model.DefaultConfig(family)
	c.ImageSide, c.Vocabulary, c.MaskRatio, c.NormalisePatches = 80, 40, 0.25, true
	c.Width, c.Layers, c.Heads, c.Inner = 16, 2, 2, 24
	c.DecoderWidth, c.DecoderLayers, c.DecoderHeads, c.DecoderInner = 8, 2, 2, 16
	c.TextLayers, c.TextHeads, c.TextInner = 2, 2, 16
	return c
}

// results returns a function from a sample to one of an objective's results, in both graphs.
func results(t *testing.T, o Objective, result func(*model.Pass, []*model.Node) *model.Node) func(feed.Sample) []float32 {
	d, err := device.Open(device.Options{Kind: "cpu"})
	testenv.Check(t, err)
	t.Cleanup(d.Close)
	program := d.Program("results", func(in []*model.Node) []*model.Node {
		return []*model.Node{
			result(model.NewPass(o.Layout(), in[0], d.DType, nil), in[2:]),
			result(model.NewPass(o.Layout(), in[0], d.DType, in[1]), in[2:]),
		}
	})
	fixed := []device.Host{device.NewHost(o.Layout().Initial(1), o.Layout().Size), device.NewHost([]uint32{0}, 1)}
	return func(sample feed.Sample) (values []float32) {
		inputs, err := d.Shard(slices.Concat(fixed, o.Pack([]feed.Sample{sample}))...)
		testenv.Check(t, err)
		outputs, err := program.Run(inputs...)
		testenv.Check(t, err)
		for _, output := range outputs {
			part, _ := device.Read[float32](output)
			values = append(values, part...)
		}
		return values
	}
}

func nth(o Objective, n int) func(*model.Pass, []*model.Node) *model.Node {
	return func(p *model.Pass, batch []*model.Node) *model.Node { return o.Compute(p, batch)[n] }
}

func randomSample(t *rapid.T, c model.Config) (feed.Sample, *rand.Rand) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	sample := feed.Sample{Image: page.NewImage(c.ImageSide, c.ImageSide, 1), Draw: r.Int64()}
	if c.Strips() {
		sample.Image = page.NewImage(stripPatches*page.PatchSide, page.PatchSide, 1)
	}
	sample.TextPatches = int32(rapid.IntRange(8, stripPatches-2).Draw(t, "text patches"))
	for range 5 {
		sample.Tokens = append(sample.Tokens, r.Int32N(30))
	}
	return scribble(c, sample, r, func(int) bool { return true }), r
}

// scribble returns a copy of a sample with new noise in some patches.
func scribble(c model.Config, sample feed.Sample, r *rand.Rand, chosen func(patch int) bool) feed.Sample {
	sample.Image.Pix = slices.Clone(sample.Image.Pix)
	for patch := range c.Patches(sample.Image) {
		left, top := patchOf(c, sample.Image, patch)
		for i := 0; chosen(patch) && i < page.PatchSide*page.PatchSide; i++ {
			sample.Image.Row(top + i/page.PatchSide)[left+i%page.PatchSide] = uint8(r.Uint32())
		}
	}
	return sample
}

func TestMaskedPatchesAndPaddingAreNotSeen(t *testing.T) {
	for _, family := range []model.Family{model.ViTMAE, model.PIXEL, model.PTP} {
		c := smallConfig(family)
		o := NewMasked(c, 0, Exact)
		decoded, totals := results(t, o, nth(o, PretrainingPatches)), results(t, o, nth(o, PretrainingTotals))
		testenv.Property(t, func(t *rapid.T) {
			sample, r := randomSample(t, c)
			mask, padding := o.Mask(sample), func(patch int) bool { return c.Strips() && patch >= int(sample.TextPatches) }
			hidden := scribble(c, sample, r, func(patch int) bool { return mask[patch] || padding(patch) })
			if !slices.Equal(decoded(sample), decoded(hidden)) || totals(sample)[textLoss] != totals(hidden)[textLoss] {
				t.Fatalf("%s sees what is hidden", family)
			}
			if !slices.Equal(totals(sample), totals(scribble(c, sample, r, padding))) {
				t.Fatalf("%s counts padding in its loss", family)
			}
			if slices.Equal(decoded(sample), decoded(scribble(c, sample, r, func(patch int) bool { return !mask[patch] }))) {
				t.Fatalf("%s does not see what is visible", family)
			}
		})
	}
}

func TestAHeadIgnoresPaddingAndItsAmount(t *testing.T) {
	c, head := smallConfig(model.PTP), model.Head{Kind: model.Classes, Classes: []string{"a", "b"}}
	exact, few := NewTask(c, head, nil, Exact), NewTask(c, head, nil, Few)
	short, long := results(t, exact, nth(exact, TaskOutput)), results(t, few, nth(few, TaskOutput))
	testenv.Property(t, func(t *rapid.T) {
		sample, r := randomSample(t, c)
		padded := long(scribble(c, sample, r, func(patch int) bool { return patch >= int(sample.TextPatches) }))
		if !slices.EqualFunc(short(sample), padded, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) {
			t.Fatalf("%v with little padding, %v with much", short(sample), padded)
		}
	})
}

func TestLaterPlacesAreNotSeen(t *testing.T) {
	c := smallConfig(model.LLaMA)
	language := NewLanguage(c, Exact)
	states := results(t, language, func(p *model.Pass, in []*model.Node) *model.Node {
		b := device.Unpack[languageBatch[*model.Node]](in)
		return language.network.Forward(p, model.Sequence{Tokens: b.Tokens, Positions: b.Positions, Patches: b.Patches}, nil)
	})
	masked := NewMasked(smallConfig(model.PTP), 0, Exact)
	written := results(t, masked, func(p *model.Pass, in []*model.Node) *model.Node {
		b := device.Unpack[maskedBatch[*model.Node]](in)
		return masked.network.DecodeText(p, masked.network.Encode(p, b.Visible, b.Order, b.VisibleLengths), b.Targets)
	})
	// firstChange returns the first row that differs in each of the two graphs' results.
	firstChange := func(a, b []float32, width int) (rows [2]int) {
		for graph := range rows {
			for at := graph * len(a) / 2; a[at] == b[at]; at++ {
				rows[graph] = (at + 1 - graph*len(a)/2) / width
			}
		}
		return rows
	}
	testenv.Property(t, func(t *rapid.T) {
		sample, r := randomSample(t, c)
		patch, token := r.IntN(int(sample.TextPatches)), r.IntN(len(sample.Tokens))
		later := scribble(c, sample, r, func(other int) bool { return other >= patch })
		if rows := firstChange(states(sample), states(later), c.Width); rows != [2]int{model.FirstPatch + patch, model.FirstPatch + patch} {
			t.Fatalf("patch %d first changes the places %v", patch, rows)
		}
		later = sample
		later.Tokens = slices.Clone(sample.Tokens)
		later.Tokens[token]++
		place := frameTokens + int(sample.TextPatches) + token
		if rows := firstChange(states(sample), states(later), c.Width); rows != [2]int{place, place} {
			t.Fatalf("token %d first changes the places %v", token, rows)
		}
		if rows := firstChange(written(sample), written(later), 1); rows != [2]int{token, token} {
			t.Fatalf("token %d first changes PTP's losses at %v", token, rows)
		}
	})
}
