package mcmc

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Chain is one sequence of draws. Different chains may run at once.
type Chain struct {
	State
	sampler *Sampler
	rng     *rand.Rand
	logs    []float64 // each person's log likelihood
	people  []tuning
	strides []dial // of the group's walk, for each mean and then for each log spread
	walk    dial   // how many steps that takes

	adapting int // iterations of the present window of the warm-up, or 0 after it
	visited  []visits

	given       conditional
	z, proposal square // a row for each person
	proposed    []float64
}

// tuning is how one person's moves are made.
type tuning struct {
	turn, step dial
	repeats    int
	travelled  float64 // the squared distance of the window's accepted moves, in z
	rounds     int
}

// A dial is a size that the warm-up turns until a share of the moves is accepted.
type dial struct{ size, most, goal float64 }

func (c *Chain) turn(d *dial, chance float64) {
	if c.adapting > 0 {
		d.size = min(d.most, d.size*math.Exp((chance-d.goal)/math.Sqrt(float64(c.adapting)+3)))
	}
}

// accepts is Metropolis's rule.
func (c *Chain) accepts(logRatio float64, d *dial) bool {
	chance := 0.0
	if !math.IsNaN(logRatio) {
		chance = math.Exp(min(logRatio, 0))
	}
	if d != nil {
		c.turn(d, chance)
	}
	return c.rng.Float64() < chance
}

// Step makes the next draw. It moves the group twice: with each person's θ held, which mixes well where people's own
// data pin them down, and with each person's z held, which mixes well where a spread is near 0.
func (c *Chain) Step(ctx context.Context) error {
	for j := range c.Thetas {
		if err := c.movePerson(ctx, j); err != nil {
			return err
		}
	}
	c.drawMeans()
	c.moveSpreads()
	if c.adapting > 0 {
		c.adapting++
	}
	return c.moveTogether(ctx)
}

// movePerson turns z towards a fresh draw, z′ = z·cos α + ξ·sin α, which leaves the conditional as it is. It then tries
// a step of a random walk, which gets out of a tail that the quadratic makes too thin.
func (c *Chain) movePerson(ctx context.Context, j int) error {
	person, q, t := c.sampler.model.People[j], &c.sampler.quadratics[j], &c.people[j]
	c.given.set(person, q, c.Means, c.Spreads)
	z, theta, next := c.z[j], c.Thetas[j], c.proposal[j]
	moved := make([]float64, len(z))
	c.given.standardise(z, theta)
	for move := range 2 * t.repeats {
		d, keep, fresh := &t.step, 1.0, t.step.size
		if move%2 == 0 {
			d = &t.turn
			fresh, keep = math.Sincos(d.size)
			t.rounds++
		}
		for k := range moved {
			moved[k] = keep*z[k] + fresh*c.rng.NormFloat64()
		}
		c.given.place(next, moved)
		log, err := person.LogLikelihood(ctx, next)
		if err != nil {
			return err
		}
		ratio := log - q.at(next, nil) - (c.logs[j] - q.at(theta, nil))
		if d == &t.step {
			ratio += (floats.Dot(z, z) - floats.Dot(moved, moved)) / 2
		}
		accepted := c.accepts(ratio, d)
		if accepted {
			t.travelled += math.Pow(floats.Distance(z, moved, 2), 2)
			copy(z, moved)
			copy(theta, next)
			c.logs[j] = log
		}
		if c.adapting > 0 {
			c.visited[j].add(theta, c.logs[j], accepted, c.given.mu, c.Spreads)
		}
	}
	return nil
}

// drawMeans draws m from its normal distribution given all θ. With D = diag(1/s²), its precision is the prior's plus
// Σ AⱼᵀDAⱼ, and that times its mean is the prior's plus Σ AⱼᵀDθⱼ.
func (c *Chain) drawMeans() {
	model, precision := c.sampler.model, newSquare(len(c.Means))
	for i, prior := range model.Means {
		precision[i][i], c.Means[i] = 1/(prior.SD*prior.SD), prior.Mean/(prior.SD*prior.SD)
	}
	for j, p := range model.People {
		for k, row := range p.Design {
			for i, weight := range row {
				if weight /= c.Spreads[k] * c.Spreads[k]; weight != 0 {
					floats.AddScaled(precision[i], weight, row)
					c.Means[i] += weight * c.Thetas[j][k]
				}
			}
		}
	}
	precision.factor()
	precision.solve(c.Means)
	for i := range c.Means {
		c.Means[i] += c.rng.NormFloat64()
	}
	precision.solveTransposed(c.Means)
}

// moveSpreads walks each log s given all θ, for which its log density is log prior(s) − (J − 1)·log s − Σ(θ − μ)² /
// 2s².
func (c *Chain) moveSpreads() {
	const steps = 6
	model := c.sampler.model
	people := float64(len(model.People))
	for k, prior := range model.Spreads {
		var squares float64
		for j, p := range model.People {
			squares += math.Pow(c.Thetas[j][k]-floats.Dot(p.Design[k], c.Means), 2)
		}
		density := func(s float64) float64 { return prior.logDensity(s) - (people-1)*math.Log(s) - squares/(2*s*s) }
		for i := 0; i < steps && !prior.Fixed; i++ {
			s := c.Spreads[k] * math.Exp(c.rng.NormFloat64()*2.4/math.Sqrt(2*people))
			if c.accepts(density(s)-density(c.Spreads[k]), nil) {
				c.Spreads[k] = s
			}
		}
	}
}

// marginal is the log density of m and log s if the quadratics were exact.
func (c *Chain) marginal(means, spreads []float64) (log float64) {
	model := c.sampler.model
	for i, prior := range model.Means {
		log -= math.Pow((means[i]-prior.Mean)/prior.SD, 2) / 2
	}
	for k, prior := range model.Spreads {
		log += prior.logDensity(spreads[k]) + math.Log(spreads[k])
	}
	for j, p := range model.People {
		log += c.given.set(p, &c.sampler.quadratics[j], means, spreads)
	}
	return log
}

// walkGroup walks m and s under marginal, which costs no likelihood. Each step picks its coordinate at random, so that
// the whole walk is as likely backwards as forwards.
func (c *Chain) walkGroup() (means, spreads []float64, moved bool) {
	group := slices.Concat(c.Means, c.Spreads)
	means, spreads = group[:len(c.Means)], group[len(c.Means):]
	log := c.marginal(means, spreads)
	for range int(math.Ceil(c.walk.size)) {
		i := c.rng.IntN(len(group))
		before, stride := group[i], c.strides[i].size*c.rng.NormFloat64()
		switch k := i - len(means); {
		case k < 0:
			group[i] += stride
		case c.sampler.model.Spreads[k].Fixed:
			continue
		default:
			group[i] *= math.Exp(stride)
		}
		if next := c.marginal(means, spreads); c.accepts(next-log, &c.strides[i]) {
			log, moved = next, true
		} else {
			group[i] = before
		}
	}
	return means, spreads, moved
}

// moveTogether takes the group's walk, and carries each person along at the same z.
func (c *Chain) moveTogether(ctx context.Context) error {
	means, spreads, moved := c.walkGroup()
	if !moved {
		return nil
	}
	var ratio float64
	for j, p := range c.sampler.model.People {
		q := &c.sampler.quadratics[j]
		c.given.set(p, q, c.Means, c.Spreads)
		c.given.standardise(c.z[j], c.Thetas[j])
		c.given.set(p, q, means, spreads)
		c.given.place(c.proposal[j], c.z[j])
		var err error
		if c.proposed[j], err = p.LogLikelihood(ctx, c.proposal[j]); err != nil {
			return err
		}
		if ratio += c.proposed[j] - q.at(c.proposal[j],
			nil) - (c.logs[j] - q.at(c.Thetas[j], nil)); math.IsInf(ratio, -1) {
			break
		}
	}
	if c.accepts(ratio, &c.walk) {
		c.Means, c.Spreads = means, spreads
		c.Thetas, c.proposal, c.logs, c.proposed = c.proposal, c.Thetas, c.proposed, c.logs
	}
	return nil
}
