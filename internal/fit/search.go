package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"foxing/degrade"
	"foxing/page"
	"foxing/pipeline"
	"foxing/recipe"
)

const (
	rounds = 7
	// A round that leaves this share of the cost is the last.
	settled = 0.98
	// widening spreads the real measures, since pages that were not seen differ a little more.
	widening = 1.15
	// pull holds a knob near its start where the measures do not tell it from another.
	pull = 1.2
)

// A profile is the mean of each fifth of the windows, in order of each measure.
type profile [measures][5]float64

func profileOf(looks []look) (p profile) {
	for m := range p {
		var values []float64
		for _, l := range looks {
			values = append(values, l.values[m])
		}
		slices.Sort(values)
		// The very ends are left out: they are pictures, blots and bare paper.
		for i := range p[m] {
			from := int(float64(len(values)) * (0.05 + 0.18*float64(i)))
			fifth := values[from:max(int(float64(len(values))*(0.23+0.18*float64(i))), from+1)]
			p[m][i] = floats.Sum(fifth) / float64(len(fifth))
		}
	}
	return p
}

// misses returns how far a profile lies from this one, in units of this one's own spread. A measure
// that cannot be matched must not outweigh the rest, so great misses count less than their squares.
func (p profile) misses(made profile) (all []float64) {
	for m, fifths := range p {
		unit := math.Hypot(finest[m], (fifths[4]-fifths[0])/3)
		for i, real := range fifths {
			wanted := fifths[2] + widening*(real-fifths[2])
			if m == paperLevel || m == inkLevel {
				wanted = min(max(wanted, 0), page.White)
			}
			all = append(all, math.Asinh((made[m][i]-wanted)/unit))
		}
	}
	return all
}

// A trial is an ageing, and how its windows miss the real ones.
type trial struct {
	ageing
	misses []float64
}

func (t trial) cost() float64 { return floats.Dot(t.misses, t.misses) }

// search moves the knobs by Levenberg and Marquardt's method. Every trial ages the same proofs with
// the same seed, so that only the knobs make a difference.
func (s *shop) search(ctx context.Context, o Options, windows []window) (ageing, error) {
	var looks []look
	for _, w := range windows {
		looks = append(looks, w.look)
	}
	real, start := profileOf(looks), newAgeing(windows, o.Shape == Crop)
	try := func(candidates ...[]float64) (trials []trial, _ error) {
		run := func(_ context.Context, places []float64) (trial, error) {
			t := trial{ageing: start}
			t.places = places
			var made []look
			err := s.age(t.ageing, 1, func(im page.Image) { made = append(made, lookOf(im)) })
			if err != nil {
				return t, err
			}
			t.misses = real.misses(profileOf(made))
			for i, place := range places {
				t.misses = append(t.misses, pull*(place-start.places[i]))
			}
			return t, nil
		}
		newWorker := func() (func(context.Context, []float64) (trial, error), error) { return run, nil }
		err := pipeline.Map(ctx, o.Workers, pipeline.Each(candidates), newWorker, func(t trial) error {
			trials = append(trials, t)
			return nil
		})
		return trials, err
	}
	trials, err := try(start.places)
	if err != nil {
		return start, err
	}
	best, progress := trials[0], pipeline.NewProgress(o.Progress, "rounds of fitting", 0)
	defer progress.Close()
	for round := range rounds {
		before := best.cost()
		probes, err := try(probesAround(best.places, round)...)
		if err != nil {
			return start, err
		}
		trials, err = try(stepsFrom(best, probes)...)
		if err != nil {
			return start, err
		}
		for _, t := range slices.Concat(probes, trials) {
			if t.cost() < best.cost() {
				best = t
			}
		}
		progress.Add(1)
		if round > 0 && best.cost() > settled*before {
			break
		}
	}
	return best.ageing, nil
}

// probesAround moves each knob in turn, one way in one round and the other in the next. The moves are
// large, since levels and counts are whole numbers.
func probesAround(places []float64, round int) (probes [][]float64) {
	for i, place := range places {
		move := 0.14 * math.Pow(-0.85, float64(round))
		if place+move < 0 || place+move > 1 {
			move = -move
		}
		probes = append(probes, slices.Clone(places))
		probes[i][i] += move
	}
	return probes
}

// stepsFrom returns where the probes' slopes lead, from a bold step to a timid one.
func stepsFrom(from trial, probes []trial) (steps [][]float64) {
	slopes := mat.NewDense(len(from.misses), len(probes), nil)
	for i, probe := range probes {
		for row, miss := range probe.misses {
			slopes.Set(row, i, (miss-from.misses[row])/(probe.places[i]-from.places[i]))
		}
	}
	var gradient mat.VecDense
	gradient.MulVec(slopes.T(), mat.NewVecDense(len(from.misses), from.misses))
	for _, damping := range []float64{1, 8, 40, 200} {
		var curvature mat.Dense
		var step mat.VecDense
		curvature.Mul(slopes.T(), slopes)
		for i := range probes {
			curvature.Set(i, i, curvature.At(i, i)+damping)
		}
		if step.SolveVec(&curvature, &gradient) != nil {
			continue
		}
		places := slices.Clone(from.places)
		for i := range places {
			places[i] = min(max(places[i]-step.AtVec(i), 0), 1)
		}
		steps = append(steps, places)
	}
	return steps
}

// age shows each proof as an ageing leaves it. The image is valid until the next.
func (s *shop) age(a ageing, channels int, use func(page.Image)) error {
	r, err := recipe.Parse("the fitted recipe", "degrade:\n"+a.String())
	if err != nil {
		return err
	}
	var p page.Page
	degrader := degrade.New(r.Degrade, channels)
	degrader.Verso = func(_, _ int, _ float64, seed uint64) page.Image { return s.proofs[seed%uint64(len(s.proofs))] }
	for i, proof := range s.proofs {
		p.Reset(proof.Width, proof.Height)
		copy(p.Pix, proof.Pix)
		degrader.Apply(&p, 0, int64(i))
		use(p.Image)
	}
	return nil
}
