package fit

import (
	"math"

	"cogpad/models/trial"
)

// A forecast is what a model expects of one cell's trials, in milliseconds. Shares are of all trials.
type forecast interface {
	// by is the share that have ended with an option by some time.
	by(option int, time float64) float64
	// outside is the share that end before from, or that have not ended by a finite to.
	outside(from, to float64) float64
}

// A summable forecast can give mean times too.
type summable interface {
	forecast
	// sum is the share that end with an option within a range, and that share times their mean time.
	sum(option int, from, to float64) (share, total float64)
}

// leastKept stops a model from hiding its trials outside the window, where the data could not contradict them.
const leastKept = 0.1

// kept is the share of a model's trials that the data could have held. The data's
// probabilities are divided by it, which is how a fit allows for trimming.
func (c *cell) kept(f forecast) float64 {
	switch w := c.window; {
	case w.correctOnly:
		return max(leastKept, between(f, c.answer, w.from, w.to))
	case w.timeouts:
		return max(leastKept, 1-f.outside(w.from, math.Inf(1)))
	default:
		return max(leastKept, 1-f.outside(w.from, w.to))
	}
}

func between(f forecast, option int, from, to float64) float64 {
	if from == 0 {
		return f.by(option, to)
	}
	return f.by(option, to) - f.by(option, from)
}

// A simulation is a forecast from a model's trials.
type simulation struct {
	size     int
	times    []sample  // for each option, and last for any other choice; sorted on demand
	numbers  [][]int32 // of the trial that gave each time, until they are sorted
	timeouts int
	sorted   bool
	// gaveUp says that its time-outs are no slow responses, which a window might have cut off.
	gaveUp bool
}

func (s *simulation) add(c *cell, responses []trial.Response) {
	if s.times == nil {
		s.times, s.numbers = make([]sample, len(c.options)+1), make([][]int32, len(c.options)+1)
	}
	for _, r := range responses {
		if s.size++; r.Choice == "" {
			s.timeouts, s.gaveUp = s.timeouts+1, s.gaveUp || r.RT > 0 && r.RT < 0.9*c.window.to
			continue
		}
		option := 0
		for option < len(c.options) && c.options[option] != r.Choice {
			option++
		}
		s.times[option], s.numbers[option] = append(s.times[option], r.RT), append(s.numbers[option], int32(s.size))
	}
}

func (s *simulation) by(option int, time float64) float64 {
	if math.IsInf(time, 1) {
		return float64(len(s.times[option])) / float64(s.size)
	}
	for i := 0; i < len(s.times) && !s.sorted; i++ {
		s.times[i] = newSample(s.times[i])
	}
	s.sorted = true
	return s.times[option].below(time) / float64(s.size)
}

func (s *simulation) outside(from, to float64) float64 {
	count := 0
	for i := 0; i < len(s.times) && (from > 0 || !math.IsInf(to, 1)); i++ {
		for _, t := range s.times[i] {
			if t < from && from > 0 || t > to {
				count++
			}
		}
	}
	if !math.IsInf(to, 1) && !s.gaveUp {
		count += s.timeouts
	}
	return float64(count) / float64(s.size)
}

func (s *simulation) sum(option int, from, to float64) (share, total float64) {
	for _, t := range s.times[option] {
		if (t >= from || from == 0) && t <= to {
			share, total = share+1, total+t
		}
	}
	return share / float64(s.size), total / float64(s.size)
}

// A closedForm is a forecast from a model's CDF or, if it has no times, from its likelihood.
type closedForm struct {
	*member
	options  []string
	stimulus trial.Stimulus
	times    sample // the data's, which show where to look
}

func (f closedForm) by(option int, time float64) float64 {
	if f.CDF == nil {
		return choiceProbability(f.member, f.stimulus, f.options[option])
	}
	return f.CDF(f.stimulus, f.options[option], time)
}

func (f closedForm) outside(from, to float64) (share float64) {
	if !math.IsInf(to, 1) {
		share = 1
	}
	for option := range f.options {
		if from > 0 {
			share += f.by(option, from)
		}
		if !math.IsInf(to, 1) {
			share -= f.by(option, to)
		}
	}
	return max(0, share)
}

// sum uses ∫t dF = from·(F(to) − F(from)) + ∫(F(to) − F(t)) dt. It stops far beyond the data's
// times, since some models, the ballistic accumulator among them, have no finite mean.
func (f closedForm) sum(option int, from, to float64) (share, total float64) {
	if f.CDF == nil || len(f.times) == 0 {
		return between(f, option, from, to), 0
	}
	to = min(to, 30*f.times[len(f.times)-1])
	all := f.by(option, to)
	share = between(f, option, from, to)
	return share, float64(from*share) +
		integrate(func(t float64) float64 { return all - f.by(option, t) }, from, to, f.times.quantile(0.5), 1e-4)
}

// A density is a forecast from a likelihood alone, by integration.
type density struct{ closedForm }

func (f density) mass(option int, from, to float64) float64 {
	t := trial.Trial{Stimulus: f.stimulus, Response: trial.Response{Choice: f.options[option]}}
	return integrate(func(time float64) float64 {
		t.RT = time
		return exp(f.LogLikelihood(t))
	}, from, to, f.times.quantile(0.5), 1e-7)
}

func (f density) by(option int, time float64) float64 { return f.mass(option, 0, time) }

// outside integrates only the tails, which are smooth and cheap.
func (f density) outside(from, to float64) (share float64) {
	for option := range f.options {
		share += f.mass(option, 0, from) + f.mass(option, to, math.Inf(1))
	}
	return share
}

func choiceProbability(m *member, s trial.Stimulus, choice string) float64 {
	return exp(m.LogLikelihood(trial.Trial{Stimulus: s, Response: trial.Response{Choice: choice}}))
}
