package model

import (
	"cmp"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"
)

// ImageTokens is how many tokens a screenshot model adds to the end of its vocabulary: <img>,
// </img> and <patch>.
const ImageTokens = 3

// ImageBegin returns the id of <img>.
func (c Config) ImageBegin() int32 { return int32(c.Vocabulary - ImageTokens) }

// ImageEnd returns the id of </img>.
func (c Config) ImageEnd() int32 { return c.ImageBegin() + 1 }

// PatchToken returns the id that stands where a patch goes.
func (c Config) PatchToken() int32 { return c.ImageBegin() + 2 }

// FirstPatch is the place of the first patch in a sequence, after the beginning and <img>.
const FirstPatch = 2

// DefaultPositions is LLaMA's max_position_embeddings, and more than any sequence that we train on.
const DefaultPositions = 2048

func (c Config) headSize() int { return cmp.Or(c.HeadSize, c.Width/max(c.Heads, 1)) }

func (c Config) keyHeads() int { return cmp.Or(c.KeyHeads, c.Heads) }

// Explicit returns the configuration with LLaMA's defaults written out, for other programs to read.
func (c Config) Explicit() Config {
	c.KeyHeads, c.HeadSize, c.Rotary.Type = c.keyHeads(), c.headSize(), c.Rotary.kind()
	c.MaxPositions = cmp.Or(c.MaxPositions, DefaultPositions)
	return c
}

// Screenshot is the autoregressive model: LLaMA, with a way in and a way out for patches unless it
// reads text only.
type Screenshot struct {
	Layout
	config                Config
	tokens, output        *Tensor
	stack                 stack
	projection, patchHead linear
}

// NewScreenshot declares the network. The configuration must pass [Config.Check].
func NewScreenshot(c Config) *Screenshot {
	m := &Screenshot{config: c}
	l, start := &m.Layout, normal(tokenDeviation)
	l.begin(Body)
	m.tokens = newVocabulary(l, "model.embed_tokens", c, tokenDeviation)
	m.output = m.tokens
	if !c.Tied {
		m.output = newVocabulary(l, "lm_head", c, tokenDeviation)
	}
	queries, keys := c.Heads*c.headSize(), c.keyHeads()*c.headSize()
	m.stack = newStack(c.Layers, func(number int) block {
		name := fmt.Sprintf("model.layers.%d.", number)
		matrix := func(part string, in, out int) linear { return newMatrix(l, name+part, in, out, start) }
		return block{
			attention: attention{
				norm:  newRMSNorm(l, name+"input_layernorm", c.Width, c.NormEpsilon),
				query: matrix("self_attn.q_proj", c.Width, queries), key: matrix("self_attn.k_proj", c.Width, keys),
				value: matrix("self_attn.v_proj", c.Width, keys), output: matrix("self_attn.o_proj", queries, c.Width),
				headSize: c.headSize(),
			},
			feedForward: feedForward{
				norm:         newRMSNorm(l, name+"post_attention_layernorm", c.Width, c.NormEpsilon),
				expand:       []linear{matrix("mlp.gate_proj", c.Width, c.Inner), matrix("mlp.up_proj", c.Width, c.Inner)},
				nonlinearity: silu,
				contract:     matrix("mlp.down_proj", c.Inner, c.Width),
			},
		}
	}, newRMSNorm(l, "model.norm", c.Width, c.NormEpsilon), c.Dropout)
	if !c.TextOnly {
		l.begin(patchLayers)
		m.projection = newLinear(l, "model.patch_projection", c.PatchValues(), c.Width)
		m.patchHead = newLinear(l, "patch_head", c.Width, c.PatchValues())
		m.projection.weight.start, m.patchHead.weight.start = start, start
	}
	l.seal()
	return m
}

// Sequence is the input of a [Screenshot]. Padding comes last, where causal attention hides it.
type Sequence struct {
	Tokens, Positions *Node // int32 [batch, place]
	// Patches, uint8 [batch, patch, value] or nil, go from FirstPatch on wherever the token is <patch>.
	Patches *Node
}

// Forward returns the states [batch, place, width]. With a cache it also keeps the keys and values.
func (m *Screenshot) Forward(p *Pass, in Sequence, cache *Cache) *Node {
	batch := size(in.Tokens, 0)
	x := p.cast(lookUp(p.master(m.tokens), in.Tokens))
	if in.Patches != nil {
		seen := unrows(m.projection.apply(p, rows(p.cast(m.config.levels(in.Patches)))), batch)
		around := graph.PadAxis{Start: FirstPatch, End: size(x, 1) - FirstPatch - size(seen, 1)}
		seen = graph.Pad(seen, graph.ScalarZero(x.Graph(), x.DType()), graph.PadAxis{}, around)
		x = graph.Where(graph.Equal(in.Tokens, graph.Const(x.Graph(), m.config.PatchToken())), seen, x)
	}
	s := span{causal: true, window: m.config.Window, rotate: m.config.Rotary.rotation(in.Positions, m.config.headSize()), cache: cache}
	if cache != nil && cache.Before != nil { // one new token, which sees all before it
		s.causal, s.lengths = false, graph.AddScalar(cache.Used, 1)
	}
	return unrows(m.stack.apply(p, x, s), batch)
}

// NextPatches returns the prediction of each of the first patches, f32 [batch, patch, value], from
// the state one place before it.
func (m *Screenshot) NextPatches(p *Pass, states *Node, count int) *Node {
	before := head(after(FirstPatch-1)(states), count)
	return unrows(CastF32(m.patchHead.apply(p, rows(before))), size(states, 0))
}

// NextTokens returns the logits [row, token] of what follows some places, int32 [batch, count].
// There may be more columns than tokens.
func (m *Screenshot) NextTokens(p *Pass, states, places *Node) *Node {
	return logits(p, rows(at(places)(states)), m.output)
}
