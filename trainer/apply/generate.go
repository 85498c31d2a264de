package apply

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"foxing/internal/chance"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
)

// GenerateOptions give a prompt: the image of one line, or a text.
type GenerateOptions struct {
	Options
	Image, Text string
	AsText      bool // give the text as tokens even to a model that reads screenshots
	Tokens      int  // at most
	Temperature float64
	Seed        uint64
	Logits      string // a safetensors file for the logits of each step
}

// maxGenerated bounds the tokens of a prompt and of its continuation, far past what the models train on.
const maxGenerated = 8192

// Generate continues a prompt with an autoregressive model, and returns the new text.
func Generate(ctx context.Context, options GenerateOptions) (string, error) {
	if options.Tokens < 1 || options.Tokens > maxGenerated || !(options.Temperature >= 0) {
		return "", option.Errorf("{Tokens|--max-tokens} must be from 1 to %d, and {Temperature|--temperature} cannot be negative", maxGenerated)
	}
	guard := files.Guard{Inputs: []string{options.Image}}
	if options.Logits != "" {
		if err := guard.Check(options.Logits); err != nil {
			return "", err
		}
	}
	options.Devices = 1
	m, err := inference.Load(ctx, inference.Options(options.Options), model.Head{Kind: model.Pretraining}, feed.Data{})
	if err != nil {
		return "", err
	}
	defer m.Close()
	language, ok := m.Objective.(*objective.Language)
	if !ok {
		return "", fmt.Errorf("%s is a %s model; only screenshot-lm and other LLaMA models continue a text", options.Checkpoint, m.Config.Family)
	}
	sample, form, err := options.prompt(m.Network)
	if err != nil {
		return "", err
	}
	language = language.Given(form)
	prompt, places, position := language.Prompt(sample, m.Preset != "" || addsBeginning(m.Tokenizer))
	if err := m.Config.CheckPositions(int(position) + options.Tokens); err != nil {
		return "", fmt.Errorf("%s: %w", options.Checkpoint, err)
	}
	d := newDecoder(m.Runner, language, places+options.Tokens)
	r := chance.Stream(options.Seed, 0, "tokens")
	var ids []int32
	var all []float32
	logits, err := d.run(d.first, prompt...)
	for err == nil {
		if options.Logits != "" {
			all = append(all, logits[:m.Config.Vocabulary]...)
		}
		next := pick(logits[:m.Tokenizer.Size()], options.Temperature, r)
		if next == m.Tokenizer.Specials.End || slices.Contains(m.Ends, next) {
			break
		}
		ids = append(ids, next)
		if len(ids) == options.Tokens {
			break
		}
		logits, err = d.run(d.next, append(language.Next(next, position), device.NewHost([]int32{int32(places)}, 1))...)
		err, position, places = cmp.Or(err, context.Cause(ctx)), position+1, places+1
	}
	if err == nil && options.Logits != "" {
		err = guard.Replace(options.Logits, func(w io.Writer) error {
			return checkpoint.WriteTensor(w, "logits", []int{len(all) / m.Config.Vocabulary, m.Config.Vocabulary}, all)
		})
	}
	return m.Tokenizer.Decode(ids), err
}

// decoder runs a model on a prompt and then on one token at a time, with the keys and values of all
// before it kept on the device.
type decoder struct {
	*inference.Runner
	first, next *device.Program
	cache       []device.Array
}

func newDecoder(r *inference.Runner, language *objective.Language, capacity int) *decoder {
	pass := func(weights *model.Node) *model.Pass {
		return model.NewPass(language.Layout(), weights, r.Device.DType, nil)
	}
	return &decoder{
		Runner: r,
		first: r.Device.Program("prompt", func(in []*model.Node) []*model.Node {
			return language.Continue(pass(in[0]), in[1:], &model.Cache{Capacity: capacity})
		}),
		next: r.Device.Program("next token", func(in []*model.Node) []*model.Node {
			return language.Continue(pass(in[0]), in[1:3], &model.Cache{Used: in[3], Before: in[4:]})
		}),
	}
}

// run returns the logits of the next token.
func (d *decoder) run(program *device.Program, tensors ...device.Host) ([]float32, error) {
	inputs, err := d.Device.Shard(tensors...)
	if err != nil {
		return nil, err
	}
	for _, layer := range d.cache {
		inputs = append(inputs, layer.Spent())
	}
	defer device.Free(inputs...)
	outputs, err := program.Run(append([]device.Array{d.Weights}, inputs...)...)
	if err != nil {
		return nil, err
	}
	defer device.Free(outputs[0])
	d.cache = outputs[1:]
	return device.Read[float32](outputs[0])
}

// pick returns the likeliest token, or at a temperature above 0 draws one, by Gumbel's trick.
func pick(logits []float32, temperature float64, r *rand.Rand) int32 {
	best, highest := 0, math.Inf(-1)
	for id, logit := range logits {
		score := float64(logit)
		if temperature > 0 {
			score -= temperature * math.Log(r.ExpFloat64())
		}
		if score > highest {
			best, highest = id, score
		}
	}
	return int32(best)
}
