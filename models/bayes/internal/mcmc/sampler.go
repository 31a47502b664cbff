package mcmc

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
)

// A Sampler holds chains, and the quadratics that they share. Its draws do not depend on the number of workers.
type Sampler struct {
	Chains []*Chain

	model      Model
	workers    int
	quadratics []quadratic
}

// New finds each person's best coefficients, and starts chains at random around those.
func New(
	ctx context.Context, model Model, chains, seed, workers int, progress func(done, total int),
) (*Sampler, error) {
	s := &Sampler{model: model, workers: workers}
	err := bulk.InOrder(ctx, workers, len(model.People),
		func(ctx context.Context, j int, q *quadratic, _ *bulk.Workspace) (err error) {
			*q, err = model.survey(ctx, j, stream.New(seed, "bayes: start", j))
			return err
		}, func(q *quadratic) {
			s.quadratics = append(s.quadratics, *q)
			progress(len(s.quadratics), len(model.People))
		})
	for i := 0; i < chains && err == nil; i++ {
		s.Chains = append(s.Chains, &Chain{sampler: s, rng: stream.New(seed, "bayes: chain", i)})
		err = s.Chains[i].start(ctx)
	}
	return s, err
}

// Best is where person j's likelihood was found to be highest, under a wide prior. It holds until the warm-up.
func (s *Sampler) Best(j int) []float64 { return s.quadratics[j].centre }

// start scatters the people more widely than their posteriors, so that chains which then agree have had to meet.
func (c *Chain) start(ctx context.Context) error {
	model := c.sampler.model
	dims, people := len(model.Spreads), len(model.People)
	c.State, c.given = model.FromPrior(c.rng), newConditional(dims)
	c.logs, c.proposed = make([]float64, people), make([]float64, people)
	for j, p := range model.People {
		q := c.sampler.quadratics[j]
		c.logs[j] = math.Inf(-1)
		// it ends at the best itself
		for width := 2.0; math.IsInf(c.logs[j], -1); width = math.Trunc(width*500) / 1000 {
			for k := range dims {
				c.Thetas[j][k] = q.centre[k] + width*c.rng.NormFloat64()/math.Sqrt(q.curvature[k][k])
			}
			var err error
			if c.logs[j], err = p.LogLikelihood(ctx, c.Thetas[j]); err != nil {
				return err
			}
			if width == 0 && math.IsInf(c.logs[j], -1) {
				return Impossible(j)
			}
		}
		c.z, c.proposal = append(c.z, make([]float64, dims)), append(c.proposal, make([]float64, dims))
		c.people = append(c.people, tuning{
			turn: dial{1, math.Pi / 2, 0.5}, step: dial{2 / math.Sqrt(float64(dims)), 10, 0.27}, repeats: 1,
		})
	}
	for k, prior := range model.Spreads {
		if own := make([]float64, people); !prior.Fixed {
			for j := range own {
				own[j] = c.Thetas[j][k]
			}
			c.Spreads[k] = stat.StdDev(own, nil)*(0.7+c.rng.ExpFloat64()) + prior.Scale/100
		}
	}
	c.drawMeans()
	for _, prior := range model.Means {
		c.strides = append(c.strides, dial{prior.SD / 10, math.Inf(1), 0.44})
	}
	c.strides = append(c.strides, slices.Repeat([]dial{{0.5, 5, 0.44}}, dims)...)
	c.walk = dial{2, 3 * float64(len(c.strides)), 0.4}
	return nil
}

// Run takes every chain some steps on, and calls keep after each, on that chain's goroutine.
func (s *Sampler) Run(ctx context.Context, steps int, keep func(chain int, state State)) error {
	return bulk.InOrder(ctx, s.workers, len(s.Chains),
		func(ctx context.Context, i int, _ *struct{}, _ *bulk.Workspace) error {
			for range steps {
				if err := s.Chains[i].Step(ctx); err != nil {
					return err
				}
				keep(i, s.Chains[i].State)
			}
			return nil
		}, func(*struct{}) {})
}

// Attend triples the moves that person j gets in each step. A few such changes leave the draws valid.
func (s *Sampler) Attend(j int) {
	const most = 40
	for _, c := range s.Chains {
		c.people[j].repeats = min(3*c.people[j].repeats, most)
	}
}

// WarmUp is the length of each window of the first warm-up. A quadratic in more coefficients needs more points.
func (s *Sampler) WarmUp() []int {
	unit := 10 + terms(len(s.model.Spreads))
	return []int{unit, unit, 2 * unit, 4 * unit, 2 * unit}
}

// Adapt runs a window of the warm-up, in which the chains tune their moves. If refit is set, it then fits the
// quadratics to what the chains have visited; the last window must not, so that the tuning suits them.
func (s *Sampler) Adapt(ctx context.Context, steps int, refit bool, stepped func()) error {
	for _, c := range s.Chains {
		c.adapting, c.visited = 1, make([]visits, len(s.model.People))
		for j := range c.people {
			c.people[j].travelled, c.people[j].rounds = 0, 0
		}
	}
	err := s.Run(ctx, steps, func(int, State) { stepped() })
	for j := 0; j < len(s.quadratics) && err == nil; j++ {
		var all visits
		var travelled, rounds float64
		for _, c := range s.Chains {
			all.join(c.visited[j])
			travelled, rounds = travelled+c.people[j].travelled, rounds+float64(c.people[j].rounds)
		}
		if refit {
			all.fit(&s.quadratics[j])
			err = ctx.Err()
			continue
		}
		// An independent draw travels 2 for each coefficient. Whoever is far slower gets more moves.
		const wanted, mostRepeats = 0.7, 8
		for _, c := range s.Chains {
			c.people[j].repeats = int(min(mostRepeats,
				max(1, math.Round(wanted*float64(len(s.model.Spreads))*rounds/travelled))))
		}
	}
	for _, c := range s.Chains {
		c.adapting, c.visited = 0, nil
	}
	return err
}
