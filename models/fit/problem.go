package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/stream"
	"cogpad/models/trial"
)

// A problem is a study's model and the part of the data that it should explain.
type problem struct {
	*study
	data    *dataset
	layout  *layout // of the data's rows
	mixture mixture
	allowed kinds   // of contaminant
	price   float64 // in deviance, of each kind that is used
	ruler   ruler
	cores   int          // that one evaluation, or one batch of them, may use
	frozen  *calibration // fixed in advance, when held-out data are scored
}

// A calibration is what a fit settles besides the model's own parameters.
type calibration struct {
	clock        timeMap
	contaminants Contaminants
}

func (s *study) newProblem(used []int, cores int) (p *problem, err error) {
	p = &problem{study: s, cores: cores}
	if p.data, err = s.newDataset(used); err != nil {
		return nil, err
	}
	if p.layout, err = s.layOut(p.data.rows(), s.variant); err != nil {
		return nil, err
	}
	p.mixture, p.ruler = p.newMixture(newGuessRanges(p.data.times)), p.newRuler()
	p.allowed, p.price = s.allowedKinds(), 2+log(p.data.trials)
	return p, nil
}

func quietly(ctx context.Context) context.Context { return report.With(ctx, nil) }

// A cast is the model for each setting.
type cast []*member

// newCast rules out coefficients that put a parameter outside its bounds, unless the data are held out.
func (p *problem) newCast(coefficients []float64) (cast, error) {
	models := make(cast, len(p.layout.settings))
	for i, s := range p.layout.settings {
		values, err := p.values(coefficients, s)
		if err != nil && p.frozen == nil {
			return nil, err
		}
		if models[i], err = p.make(p.named(values, s.variant)); err != nil {
			return nil, err
		}
		m := models[i]
		if m.LogLikelihood == nil && p.hasLikelihood || m.CDF == nil && p.hasCDF || m.Learn == nil && p.learns {
			return nil, misuse{errors.New("the models that it makes differ in their methods; expected the same in all")}
		}
	}
	return models, nil
}

// visit calls see for each cell, with its model and its stimulus. A model that
// learns has then learnt from what the participant really did before that trial.
func (p *problem) visit(ctx context.Context, models cast, see func(i int, m *member, s trial.Stimulus)) (err error) {
	one := func(i, row int, s trial.Stimulus) {
		m := models[p.layout.settingOf[row]]
		if err = cmp.Or(err, ctx.Err()); err == nil && m.Check != nil {
			err = m.Check(s)
		}
		if err == nil && i >= 0 {
			see(i, m, s)
		}
	}
	if !p.learns {
		for i := 0; i < len(p.data.cells) && err == nil; i++ {
			one(i, i, p.data.cells[i].Stimulus)
		}
		return err
	}
	trial.Follow(p.data.history, func(row int, t trial.Trial) { one(p.data.cellAt[row], row, t.Stimulus) },
		func(row int, t trial.Trial) {
			if err == nil {
				models[p.layout.settingOf[row]].Learn(t)
			}
		})
	return err
}

// A sampling is the simulated trials behind a forecast.
type sampling struct {
	effort search.Effort
	stream int
	trials int // for each cell
}

// The streams below 0 are not the search's.
const (
	reportStream = -1 - iota
	checkStream
)

func (p *problem) sampling(effort search.Effort, stream int) sampling {
	cells := len(p.data.cells)
	usual := min(1000, max(100, 24_000/cells))
	if p.options.Trials > 0 {
		usual = p.options.Trials
		if !p.learns {
			usual = max(10, usual*len(p.data.groups)/cells)
		}
	}
	// Ten times the data's trials add a tenth to the estimates' variance. Large data make do with four times.
	data := int(p.data.trials)
	precise := max(4*usual, min(10*data, max(4*data, 50_000), 4_000_000)/cells)
	if p.options.Trials > 0 {
		precise = min(precise, 40*usual)
	}
	return sampling{effort, stream, [...]int{max(min(usual, 25), usual/8), usual, precise}[effort]}
}

// pilots are the trials of each cell that a search tries first, and the share of
// time-outs at which it then gives up: such a model is both hopeless and very slow.
var pilots = []struct {
	trials   int
	hopeless float64
}{{2, 0.7}, {8, 0.3}}

func (p *problem) simulateHastily(ctx context.Context, models cast, how sampling) ([]simulation, error) {
	for _, pilot := range pilots {
		if how.effort != search.Rough || how.trials < 3*pilot.trials || p.learns {
			break
		}
		simulations, err := p.simulate(ctx, models, sampling{how.effort, how.stream, pilot.trials})
		if err != nil {
			return nil, err
		}
		var lost, observed float64
		for i, s := range simulations {
			lost, observed = lost+float64(s.timeouts), observed+p.data.cells[i].timeouts
		}
		if lost/float64(pilot.trials*len(simulations)) > pilot.hopeless+observed/p.data.trials {
			return simulations, nil
		}
		if lost == 0 {
			break
		}
	}
	return p.simulate(ctx, models, how)
}

// simulate gives times in the model's own unit.
func (p *problem) simulate(ctx context.Context, models cast, how sampling) ([]simulation, error) {
	simulations := make([]simulation, len(p.data.cells))
	if p.learns {
		var failure error
		err := p.visit(ctx, models, func(i int, m *member, s trial.Stimulus) {
			if failure == nil {
				simulations[i], failure = p.respond(i, m, s, how)
			}
		})
		return simulations, cmp.Or(err, failure)
	}
	design := trial.Design{
		Like: p.data.rows(), Trials: how.trials, Seed: p.options.Seed, Workers: p.cores,
		ModelFor: func(row int, _ trial.Trial) (trial.Model, error) {
			return models[p.layout.settingOf[row]].model, nil
		},
	}
	if p.workers == 1 { // the models may be safe on many goroutines even if making them is not
		design.Workers = p.options.Workers
	}
	// A participant unlike any of the user's keeps a fit from sharing its noise with data simulated from its seed.
	participant := fmt.Sprint("fit: stream ", how.stream)
	for i := range design.Like {
		design.Like[i].Participant = participant
	}
	return simulations, trial.Stream(quietly(ctx), nil, design,
		func(row int, _ trial.Trial, responses []trial.Response) {
			simulations[row].add(&p.data.cells[row], responses)
		})
}

// respond simulates one cell from a stimulus that may carry a participant's memory.
func (p *problem) respond(i int, m *member, s trial.Stimulus, how sampling) (sim simulation, err error) {
	seeds := stream.New(p.options.Seed, "fit: responses", how.stream, i)
	var source rand.PCG
	rng, responses := rand.New(&source), make([]trial.Response, how.trials)
	for j := range responses {
		source.Seed(seeds.Uint64(), seeds.Uint64())
		r := m.model.Respond(s, rng)
		known := len(s.Options()) == 0 || slices.Contains(s.Options(), r.Choice)
		if responses[j] = r; r.Choice != "" && !(known && r.RT >= 0 && !math.IsInf(r.RT, 1)) {
			return sim, fmt.Errorf("the model's response to %v is %q at %v; expected one of %q, and a finite "+
				"time of 0 "+
				"or more", s, r.Choice, r.RT, s.Options())
		}
	}
	sim.add(&p.data.cells[i], responses)
	return sim, nil
}

// forecasts calls see for each cell, and returns the map that put the times into milliseconds.
func (p *problem) forecasts(ctx context.Context, models cast, dials []float64, how sampling,
	see func(int, summable)) (timeMap, error) {
	if p.closedForm() {
		return inMilliseconds, p.visit(ctx, models, func(i int, m *member, s trial.Stimulus) {
			see(i, closedForm{m, p.data.cells[i].options, s, p.data.times})
		})
	}
	simulations, clock, err := p.simulateInMilliseconds(ctx, models, dials, how)
	for i := range simulations {
		see(i, &simulations[i])
	}
	return clock, err
}

func (p *problem) simulateInMilliseconds(ctx context.Context, models cast, dials []float64,
	how sampling) ([]simulation, timeMap, error) {
	simulations, err := p.simulateHastily(ctx, models, how)
	if err != nil {
		return nil, timeMap{}, err
	}
	if p.clock == Milliseconds {
		return simulations, inMilliseconds, nil
	}
	var clock timeMap
	if p.frozen != nil {
		clock = p.frozen.clock
	} else {
		clock = p.setClock(simulations, dials)
	}
	draws := exponentials()
	for i := range simulations {
		simulations[i].gaveUp = true // else a small scale would let it hide any trial that it liked
		condition := p.data.groups[p.data.cells[i].group].condition
		for option, times := range simulations[i].times {
			for j, number := range simulations[i].numbers[option] {
				times[j] = clock.milliseconds(condition, times[j], draws[int(number)%len(draws)])
			}
		}
	}
	return simulations, clock, nil
}
