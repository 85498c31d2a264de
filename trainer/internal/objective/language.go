package objective

import (
	"errors"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// Context is the form in which the autoregressive model is given the text before the one it predicts.
type Context string

// The contexts.
const (
	AsScreenshot Context = "screenshot"
	AsText       Context = "text"
	NoContext    Context = "none"
)

const (
	// maxPlaces is where the authors cut a sequence, which leaves 252 tokens after 512 patches.
	maxPlaces = 768
	// frameTokens are the beginning, <img>, the newline and </img>.
	frameTokens = 4
)

// Language is the pretraining of the autoregressive model: predict each next patch and next token.
type Language struct {
	config  model.Config
	network *model.Screenshot
	shapes  Shapes
	context Context
	// followingOnly scores just the tokens after the context, so that contexts can be compared.
	followingOnly bool
}

// NewLanguage returns the objective.
func NewLanguage(config model.Config, shapes Shapes) *Language {
	o := &Language{config: config, network: model.NewScreenshot(config), shapes: shapes, context: AsScreenshot}
	if config.TextOnly {
		o.context = AsText
	}
	return o
}

// Given returns an objective over the same weights that scores the same tokens after another context.
func (o *Language) Given(context Context) *Language {
	other := *o
	other.context, other.followingOnly = context, true
	return &other
}

// Layout returns the network's tensors.
func (o *Language) Layout() *model.Layout { return &o.network.Layout }

// Check implements [Objective].
func (o *Language) Check(sample feed.Sample) error {
	if len(sample.Tokens) == 0 || len(sample.InputTokens) > 0 {
		return errors.New("it has no tokens that follow the image; `synth generate --recipe screenshot-lm` makes strips that do")
	}
	if err := o.config.CheckImage(sample.Image.Width, sample.Image.Height); err != nil {
		return err
	}
	return checkTokens(o.config, sample.Tokens, sample.ContextTokens)
}

// sequence is one sample as the network reads it.
type sequence struct {
	tokens, positions []int32
	patches           int
	scored            []int32 // the places whose next token counts
}

// add appends tokens at the next positions.
func (s *sequence) add(scored bool, tokens ...int32) {
	for _, token := range tokens {
		position := int32(0)
		if last := len(s.tokens) - 1; last >= 0 {
			position = s.positions[last] + 1
			if scored {
				s.scored = append(s.scored, int32(last))
			}
		}
		s.tokens, s.positions = append(s.tokens, token), append(s.positions, position)
	}
}

// prompt returns the sequence up to the following text. Blank patches are left out, but keep their
// positions, which is the same as hiding them from attention and is quicker.
func (o *Language) prompt(sample feed.Sample) sequence {
	c := o.config
	var s sequence
	s.add(false, c.Specials.Begin)
	switch o.context {
	case AsText:
		s.add(!o.followingOnly, sample.ContextTokens...)
	case AsScreenshot:
		s.patches = textPatches(c, sample)
		s.add(false, c.ImageBegin())
		s.add(false, slices.Repeat([]int32{c.PatchToken()}, s.patches)...)
		s.add(!o.followingOnly, c.Specials.Newline)
		s.positions[len(s.positions)-1] += int32(c.Patches(sample.Image) - s.patches)
		s.add(false, c.ImageEnd())
	}
	return s
}

// languageBatch is the inputs of [Language]. Counts are int32 [batch], and leave out padding.
type languageBatch[T any] struct {
	Tokens, Positions T // int32 [batch, place]
	// Scored are the places, int32 [batch, token], after which the targets are predicted.
	Scored, Targets, TargetCounts T
	Patches, PatchCounts          T // uint8 [batch, patch, value], of a screenshot
}

// Pack implements [Objective].
func (o *Language) Pack(samples []feed.Sample) []device.Host {
	count, sequences := len(samples), make([]sequence, len(samples))
	var places, patches, scored int
	for i, sample := range samples {
		s, following := o.prompt(sample), sample.Tokens
		if o.context == AsScreenshot || o.followingOnly {
			following = following[:min(len(following), maxPlaces-frameTokens-min(o.config.Patches(sample.Image), o.config.Grid().Patches()))]
		}
		s.add(true, following...)
		sequences[i], places, patches, scored = s, max(places, len(s.tokens)), max(patches, s.patches), max(scored, len(s.scored))
	}
	const unlimited = 1 << 30
	places = o.shapes.fit(places, lengthStep, unlimited)
	// Following the places keeps the number of shapes as small as theirs.
	patches = max(patches, min(places-frameTokens-scored+1, o.config.Patches(samples[0].Image)))
	scored = o.shapes.fit(scored, lengthStep, unlimited)
	tokens, positions := make([]int32, count*places), make([]int32, count*places)
	where, targets := make([]int32, count*scored), make([]int32, count*scored)
	patchCounts, tokenCounts := make([]int32, count), make([]int32, count)
	for i, s := range sequences {
		copy(tokens[i*places:], s.tokens)
		copy(positions[i*places:], s.positions)
		for j, place := range s.scored {
			where[i*scored+j], targets[i*scored+j] = place, s.tokens[place+1]
		}
		patchCounts[i], tokenCounts[i] = int32(s.patches), int32(len(s.scored))
	}
	batch := languageBatch[device.Host]{
		Tokens: device.NewHost(tokens, count, places), Positions: device.NewHost(positions, count, places),
		Scored: device.NewHost(where, count, scored), Targets: device.NewHost(targets, count, scored),
		TargetCounts: device.NewHost(tokenCounts, count),
	}
	if o.context == AsScreenshot {
		batch.Patches, batch.PatchCounts = packPatches(o.config, samples, patches, inOrder), device.NewHost(patchCounts, count)
	}
	return device.Pack(batch)
}

// Compute returns the results listed at [PretrainingLoss].
func (o *Language) Compute(p *model.Pass, inputs []*model.Node) []*model.Node {
	batch := device.Unpack[languageBatch[*model.Node]](inputs)
	states := o.network.Forward(p, model.Sequence{Tokens: batch.Tokens, Positions: batch.Positions, Patches: batch.Patches}, nil)
	var sums [totalColumns]*model.Node
	losses := model.CrossEntropy(o.network.NextTokens(p, states, batch.Scored), batch.Targets)
	sums[textLoss], sums[tokenCount] = sumWithin(losses, batch.TargetCounts), batch.TargetCounts
	if batch.Patches != nil && o.config.PatchLoss {
		counts := batch.PatchCounts
		predicted, flat := o.config.PatchErrors(o.network.NextPatches(p, states, batch.Patches.Shape().Dim(1)), batch.Patches)
		sums[patchError], sums[flatError], sums[patchCount] = sumWithin(predicted, counts), sumWithin(flat, counts), counts
	}
	return pretrainingResults(sums)
}

// Prompt returns what [Language.Continue] takes first: a sample's context, and the position after it.
// Unless begins is set, a text is given without the mark of a beginning.
func (o *Language) Prompt(sample feed.Sample, begins bool) (inputs []device.Host, places int, position int32) {
	s := o.prompt(sample)
	if !begins && o.context == AsText {
		s.tokens, s.positions = s.tokens[1:], s.positions[:len(s.positions)-1]
	}
	places = len(s.tokens)
	batch := languageBatch[device.Host]{Tokens: device.NewHost(s.tokens, 1, places), Positions: device.NewHost(s.positions, 1, places)}
	if o.context == AsScreenshot {
		batch.Patches = packPatches(o.config, []feed.Sample{sample}, s.patches, inOrder)
	}
	return device.Pack(batch), places, s.positions[places-1] + 1
}

// Next returns what [Language.Continue] takes after the prompt: one more token, and its position.
func (o *Language) Next(token, position int32) []device.Host {
	return device.Pack(languageBatch[device.Host]{Tokens: device.NewHost([]int32{token}, 1, 1), Positions: device.NewHost([]int32{position}, 1, 1)})
}

// Continue returns the logits of the next token, and then the cache.
func (o *Language) Continue(p *model.Pass, inputs []*model.Node, cache *model.Cache) []*model.Node {
	batch := device.Unpack[languageBatch[*model.Node]](inputs)
	states := o.network.Forward(p, model.Sequence{Tokens: batch.Tokens, Positions: batch.Positions, Patches: batch.Patches}, cache)
	last := graph.Const(states.Graph(), [][]int32{{int32(states.Shape().Dim(1) - 1)}})
	return append([]*model.Node{model.CastF32(o.network.NextTokens(p, states, last))}, cache.After...)
}
