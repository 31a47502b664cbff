package bayes

import (
	"context"
	"fmt"
	"math"
	"strings"

	"cogpad/models/bayes/internal/diagnose"
	"cogpad/models/bayes/internal/mcmc"
	"cogpad/models/internal/bulk"
)

// A posterior is the draws that were kept, with a summary of each quantity.
type posterior struct {
	*hierarchy
	chains     [][]mcmc.State
	quantities []quantity
	variables  []string
	places     map[string]int // of the variables
	summaries  []diagnose.Summary
	options    Options
}

func newPosterior(ctx context.Context, h *hierarchy, chains [][]mcmc.State, o Options) (*posterior, error) {
	p := &posterior{hierarchy: h, chains: chains, quantities: h.quantities(), places: map[string]int{}, options: o}
	for i, q := range p.quantities {
		p.variables, p.places[q.variable()] = append(p.variables, q.variable()), i
	}
	err := bulk.InOrder(ctx, h.study.Workers, len(p.quantities),
		func(ctx context.Context, i int, s *diagnose.Summary, _ *bulk.Workspace) error {
			*s = p.summarize(func(d Draw) float64 { return p.quantities[i].of(*d.state) })
			return ctx.Err()
		}, func(s *diagnose.Summary) { p.summaries = append(p.summaries, *s) })
	return p, err
}

func (p *posterior) summarize(f func(Draw) float64) diagnose.Summary {
	values := make([][]float64, len(p.chains))
	for _, d := range p.draws() {
		values[d.Chain-1] = append(values[d.Chain-1], f(d))
	}
	return diagnose.Summarize(values)
}

func (p *posterior) suffices(s diagnose.Summary) bool {
	return s.RHat < mostRHat && min(s.BulkESS, s.TailESS) > float64(p.options.ESS)
}

func (p *posterior) estimate(name, participant string, s diagnose.Summary) Estimate {
	if !p.suffices(s) {
		s.Mean, s.SD, s.Low, s.High = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	}
	// The last digits of these are the sampler's noise, and would only keep a replay from agreeing.
	return Estimate{
		participant, name, s.Mean, s.SD, s.Low, s.High, math.Round(s.BulkESS), math.Round(s.TailESS),
		math.Floor(s.RHat*1e4) / 1e4,
	}
}

// spaced returns at most n draws, evenly through the chains.
func (p *posterior) spaced(n int) []Draw {
	all := p.draws()
	picked := make([]Draw, min(n, len(all)))
	for i := range picked {
		picked[i] = all[i*len(all)/len(picked)]
	}
	return picked
}

func (p *posterior) draws() []Draw {
	all := make([]Draw, 0, len(p.chains)*len(p.chains[0]))
	for c, chain := range p.chains {
		for i := range chain {
			all = append(all, Draw{c + 1, i + 1, p, &chain[i]})
		}
	}
	return all
}

// find panics if there is no such quantity, which is a slip in the script.
func (p *posterior) find(name string, participant []string) int {
	q := quantity{name: name}
	if len(participant) > 0 {
		q.participant = participant[0]
	}
	i, ok := p.places[q.variable()]
	if !ok {
		var names []string
		for _, other := range p.quantities {
			if other.participant == q.participant {
				names = append(names, other.name)
			}
		}
		if len(names) == 0 {
			panic(fmt.Errorf("the fit has no participant %q; the result's People lists them", q.participant))
		}
		panic(fmt.Errorf("the fit has no quantity %q; expected one of %s", name, strings.Join(names, ", ")))
	}
	return i
}

// A Draw is one set of values from the posterior.
type Draw struct {
	Chain     int // from 1
	Iteration int // among the chain's draws, from 1

	posterior *posterior
	state     *mcmc.State
}

// Value is that of one of the group's quantities, or of a participant's, by the name that the result's rows have.
func (d Draw) Value(name string, participant ...string) float64 {
	return d.posterior.quantities[d.posterior.find(name, participant)].of(*d.state)
}

// Columns gives tables and files the draw as a row, in the layout that as_draws_df of R's package posterior reads.
func (d Draw) Columns(yield func(name string, value any) bool) {
	if d.posterior == nil {
		return
	}
	more := yield(".chain", d.Chain) && yield(".iteration", d.Iteration) &&
		yield(".draw", (d.Chain-1)*len(d.posterior.chains[0])+d.Iteration)
	for i := 0; more && i < len(d.posterior.quantities); i++ {
		more = yield(d.posterior.variables[i], d.posterior.quantities[i].of(*d.state))
	}
}
