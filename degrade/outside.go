package degrade

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"foxing/page"
)

// Effect is an effect of your own: a pointer to a struct of settings, whose `yaml` tags are its keys
// in a recipe and whose `within:"0,1"` tags are their limits.
type Effect interface {
	// Apply changes the page, and reports false if it found no place to act. All workers call it at
	// once, so it must not change the settings.
	Apply(canvas *Canvas) bool
}

// Canvas is what an [Effect] works with, until it returns.
type Canvas struct {
	// Page is grey or RGB. An effect that moves pixels moves the labels with [page.Page.MoveLabels].
	*page.Page
	// Random is the step's own stream for this page. With no other source of chance, a page depends
	// only on its seed and index.
	Random *rand.Rand
	// Strength is 1 at the recipe's own severity, and less or more at others.
	Strength float64
	// Em is the size of the page's main type in pixels, as it is judged from them.
	Em float64

	job *job
}

// Amount draws a number, multiplies it by Strength, and records it with the page's effects.
func (c *Canvas) Amount(name string, from Range[float64]) float64 { return c.job.amount(name, from) }

// StepOf returns a step that always applies an effect with the settings that it has.
func StepOf(name string, effect Effect) Step {
	return Step{Name: name, Probability: 1, effect: outsider{effect}, needs: wholePixels, strength: 1}
}

var registry struct {
	sync.Mutex
	entries []entry
}

// Register lets recipes and [NewStep] name an effect. The function returns a new one with its default
// settings. Register panics if the name is taken, or if the effect is no pointer to a struct.
func Register(name string, build func() Effect) {
	if t := reflect.TypeOf(build()); t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		panic(fmt.Sprintf("degrade: the effect %s is a %v, not a pointer to a struct", name, t))
	}
	registry.Lock()
	defer registry.Unlock()
	if slices.ContainsFunc(slices.Concat(builtIn, registry.entries), func(e entry) bool { return e.name == name }) {
		panic("degrade: there is already an effect " + name)
	}
	registry.entries = append(registry.entries, entry{name, func() effect { return outsider{build()} }, wholePixels})
}

func known() []entry {
	registry.Lock()
	defer registry.Unlock()
	return slices.Concat(builtIn, registry.entries)
}

// An outsider runs an Effect among the built-in ones.
type outsider struct{ Effect }

func (o outsider) apply(j *job) bool {
	// Damage is judged by comparing pixels, which tells nothing once the effect has moved them.
	j.judge()
	j.watch()
	size, places := j.Bounds(), make([]page.Quad, len(j.Words))
	for i := range j.Words {
		places[i] = j.Words[i].Quad
	}
	acted := o.Apply(&Canvas{Page: j.Page, Random: j.random, Strength: j.strength, Em: j.em(), job: j})
	if size != j.Bounds() || !slices.EqualFunc(j.Words, places, func(w page.Word, q page.Quad) bool { return w.Quad == q }) {
		j.before.Pix = j.before.Pix[:0]
	}
	return acted
}
