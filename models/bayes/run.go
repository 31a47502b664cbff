package bayes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/bayes/internal/mcmc"
	"cogpad/models/fit"
)

// Options holds the settings of a hierarchical fit. The zero value suits most data.
type Options struct {
	Priors   []Prior // in place of the default ones of the same names
	Seed     int     // of the chains
	Chains   int     // from 2 to 64; 0 means 4
	ESS      int     // the effective sample size that every quantity must reach; 0 means 400
	MaxSteps int     // of each chain after its warm-up; 0 means 20,000
	// as in fit.Options: by default, each person's share of guesses is set to its most likely value
	Contaminants float64
	Workers      int // as in fit.Options
}

const (
	mostRHat   = 1.01
	firstSteps = 250
	mostKept   = 2000 // draws of each chain; beyond that, every other one is dropped
	mostTries  = 3    // at the warm-up
)

// Run fits a model to each participant and to their group at once. The trials are a []trial.Trial or a
// []compare.Trial. It samples until every quantity has an R-hat under 1.01 and effective sample sizes over 400.
// If it cannot, or is interrupted, it warns, and those that fall short have no estimates.
func Run(ctx context.Context, model fit.Model, trials any) (Result, error) {
	return Options{}.Run(ctx, model, trials)
}

// Run is bayes.Run with these options.
func (o Options) Run(ctx context.Context, model fit.Model, trials any) (Result, error) {
	o.Chains, o.ESS, o.MaxSteps = cmp.Or(o.Chains, 4), cmp.Or(o.ESS, 400), cmp.Or(o.MaxSteps, 20_000)
	switch {
	case o.Chains < 2 || o.Chains > 64:
		return Result{}, fmt.Errorf("the option Chains is %d; expected 2 to 64, since they must agree", o.Chains)
	case o.ESS < 100 || o.ESS > mostKept/2*o.Chains:
		return Result{}, fmt.Errorf("ESS is %d; expected 100 to %d, or more Chains", o.ESS, mostKept/2*o.Chains)
	case o.MaxSteps < 20:
		return Result{}, fmt.Errorf("MaxSteps is %d; expected 20 or more", o.MaxSteps)
	}
	h, err := o.newHierarchy(ctx, model, trials)
	if err != nil {
		return Result{}, err
	}
	r := &run{options: o, hierarchy: h, latest: Result{Model: model.Name, Priors: h.priors()}}
	if err = r.start(ctx); err == nil {
		err = r.sample(ctx)
	}
	if err != nil && (ctx.Err() == nil || r.latest.posterior == nil) {
		return Result{}, err
	}
	result := r.latest
	result.Interrupted = err != nil
	result.Notes = append(r.doubts, result.shortfall(o)...)
	for _, note := range result.Notes {
		report.Warnf(ctx, "%s", note)
	}
	return result, nil
}

// A run is a fit in the making.
type run struct {
	options Options
	*hierarchy
	sampler *mcmc.Sampler
	doubts  []string
	latest  Result // as of the last check, since an interruption leaves no time for another

	kept         [][]mcmc.State // for each chain
	steps, every int            // since the warm-up, and between draws that are kept
}

func (r *run) start(ctx context.Context) (err error) {
	r.sampler, err = mcmc.New(ctx, r.model, r.options.Chains, r.options.Seed, r.study.Workers, func(done, total int) {
		report.Progress(ctx, "finding starts", done, total)
	})
	if j, ok := errors.AsType[mcmc.Impossible](err); ok {
		return fmt.Errorf("participant %q has no likelihood at any value that the priors allow; "+
			"look for a time or a choice "+
			"that the model rules out, and check the priors' units", r.study.People[j].Participant())
	} else if err != nil {
		return err
	}
	doubt, err := r.study.People[0].Verify(ctx, r.values(r.sampler.Best(0)))
	if doubt != "" {
		r.doubts = []string{doubt}
	}
	return err
}

// sample warms up again, for twice as long, while the chains are still far apart.
func (r *run) sample(ctx context.Context) error {
	for try := range mostTries {
		if err := r.warmUp(ctx, 1<<try); err != nil {
			return err
		}
		r.kept, r.steps, r.every = make([][]mcmc.State, r.options.Chains), 0, 1
		for goal := min(firstSteps, r.options.MaxSteps); ; {
			if err := r.extend(ctx, goal); err != nil {
				return err
			}
			worstRHat, leastESS := r.latest.posterior.worst()
			if r.latest.Converged || r.steps == r.options.MaxSteps {
				return nil
			}
			if !(worstRHat < 1.2) && try < mostTries-1 && r.steps >= firstSteps<<try {
				break
			}
			for _, j := range r.latest.posterior.laggards() {
				r.sampler.Attend(j)
			}
			// The effective size grows with the steps, and R-hat − 1 falls with them.
			growth := 1.1 * max(float64(r.options.ESS)/leastESS, (worstRHat-1)/(mostRHat-1))
			if math.IsNaN(growth) {
				growth = 2
			}
			goal = min(int(float64(r.steps)*min(max(growth, 1.25), 2)), r.options.MaxSteps)
		}
	}
	return nil
}

// counter reports each step of each chain.
func (r *run) counter(ctx context.Context, task string, from, to int) func() {
	var done atomic.Int64
	return func() { report.Progress(ctx, task, from+int(done.Add(1))/r.options.Chains, to) }
}

func (r *run) warmUp(ctx context.Context, length int) error {
	windows, total := r.sampler.WarmUp(), 0
	for _, steps := range windows {
		total += length * steps
	}
	stepped := r.counter(ctx, "warming up", 0, total)
	for i, steps := range windows {
		if err := r.sampler.Adapt(ctx, length*steps, i < len(windows)-1, stepped); err != nil {
			return err
		}
	}
	return nil
}

// extend takes the chains to a number of steps, and judges them.
func (r *run) extend(ctx context.Context, goal int) error {
	for ; goal/r.every > mostKept; r.every *= 2 {
		for i, states := range r.kept {
			r.kept[i] = nil
			for pair := range slices.Chunk(states[:len(states)/2*2], 2) {
				r.kept[i] = append(r.kept[i], pair[1])
			}
		}
	}
	task := "sampling"
	if p := r.latest.posterior; p != nil && r.steps > 0 {
		rHat, ess := p.worst()
		task = fmt.Sprintf("sampling (R-hat %.3f, ESS %.0f)", rHat, ess)
	}
	steps, stepped := slices.Repeat([]int{r.steps}, len(r.kept)), r.counter(ctx, task, r.steps, goal)
	err := r.sampler.Run(ctx, goal-r.steps, func(chain int, state mcmc.State) {
		if steps[chain]++; steps[chain]%r.every == 0 {
			r.kept[chain] = append(r.kept[chain], state.Clone())
		}
		stepped()
	})
	if err != nil {
		return err
	}
	r.steps = goal
	p, err := newPosterior(ctx, r.hierarchy, slices.Clone(r.kept), r.options)
	if err == nil {
		r.latest.set(p, r.steps)
	}
	return err
}

// laggards are the people who hold the fit up: their chains have not converged, and mix far more slowly than most.
func (p *posterior) laggards() (people []int) {
	var sizes []float64
	for _, s := range p.summaries {
		sizes = append(sizes, min(s.BulkESS, s.TailESS))
	}
	usual := slices.Sorted(slices.Values(sizes))[len(sizes)/2]
	for i, q := range p.quantities {
		if q.participant != "" && !p.suffices(p.summaries[i]) && sizes[i] < usual/3 {
			people = append(people, q.person)
		}
	}
	return slices.Compact(people)
}

// worst is the largest R-hat and the least effective sample size. Either is NaN if a quantity never moved.
func (p *posterior) worst() (rHat, ess float64) {
	var rHats, sizes []float64
	for _, s := range p.summaries {
		rHats, sizes = append(rHats, s.RHat), append(sizes, s.BulkESS, s.TailESS)
	}
	if floats.HasNaN(rHats) || floats.HasNaN(sizes) {
		return math.NaN(), math.NaN()
	}
	return floats.Max(rHats), floats.Min(sizes)
}
