package latin

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/choice"
	"cogpad/models/internal/portable"
	"cogpad/models/relation"
	"cogpad/models/trial"
)

// A Solver is a trial.Model that sees only the covariate "grid". It is our own reading of Halford's limit on
// relational complexity, and not a published model.
//
// It stores the grid as the tensor Σ row ⊗ column ⊗ symbol, and probes that for symbols to bar from the target. It
// relates more dimensions at each step, until one symbol is left or its capacity runs out:
//
//	2   it bars the symbols in the fuller of the target's row and column
//	3   it bars those in either
//	4   a symbol with nowhere else to go in that row or column bars all the others
//
// Then it chooses, drawn towards the symbols that it has seen most:
//
//	P(symbol) ∝ exp((Familiarity × its share of the symbols shown − barred) / Temperature)
//
// Its probabilities and times are exact, so a fit needs no simulation.
type Solver struct {
	Capacity float64 // the most dimensions that it relates at once; 4 solves any one-step puzzle; 0 sets no limit
	Spread   float64 // the SD of a normal Capacity between trials, which is then rounded

	Familiarity float64         // the pull of symbols that are common in the grid; commonly 0 to 1
	Temperature float64         // noise in the choice, commonly 0.2; at 0 it takes the best, or guesses among a tie
	Damage      relation.Damage // to the tensor's 64 units, alike on every trial

	Step        float64 // the median milliseconds of a step; 0 gives no times
	NonDecision float64 // milliseconds outside the steps
	Variation   float64 // the SD of the log of the steps' time; 0 means 0.3
}

func (m Solver) clock() choice.Clock {
	return choice.Clock{NonDecision: m.NonDecision, Step: m.Step, Variation: m.Variation}
}

// An ending is one way for a trial to go.
type ending struct {
	chance, steps float64
	choices       scores // the probability of each symbol
}

// endings are with no line read, with the row, the column or both, and with the whole grid.
type endings [5]ending

// reaches is the probability that a trial's capacity is at least so many dimensions.
func (m Solver) reaches(dimensions float64) float64 {
	switch short := dimensions - 0.5 - m.Capacity; {
	case m.Capacity == 0 || m.Spread == 0 && short <= 0:
		return 1
	case m.Spread == 0:
		return 0
	default:
		return portable.Above(short / m.Spread)
	}
}

func (m Solver) solve(s trial.Stimulus) (all endings, err error) {
	g, err := m.read(s)
	if err != nil {
		return all, err
	}
	v, err := look(g, m.Damage)
	if err != nil {
		return all, err
	}
	row, column, both := v.rows[g.row], v.columns[g.column], v.barredByLines(g)
	one, two, whole := m.reaches(2), m.reaches(3), m.reaches(4)
	if max(row.held(), column.held()) >= side-1 {
		two = 0
	}
	if both.held() >= side-1 {
		whole = 0
	}
	byRow := float64(1+cmp.Compare(row.held(), column.held())) / 2
	end := func(chance, steps float64, barred scores) ending {
		e := ending{chance: chance, steps: steps}
		if chance > 0 {
			for i := range e.choices {
				e.choices[i] = float64(m.Familiarity*v.share[i]) - barred[i]
			}
			choice.Softmax(e.choices[:], m.Temperature)
		}
		return e
	}
	return endings{
		end(1-one, 1, scores{}), end((one-two)*byRow, 1, row), end((one-two)*(1-byRow), 1, column),
		end(two-whole, 2, both), end(whole, 3, v.barredByGrid(g)),
	}, nil
}

func (m Solver) read(s trial.Stimulus) (grid, error) {
	if err := cmp.Or(
		choice.Within("Capacity", m.Capacity, 0, choice.Largest), choice.Within("Spread", m.Spread, 0, choice.Largest),
		choice.Within("Familiarity", m.Familiarity, -choice.Largest, choice.Largest),
		choice.Within("Temperature", m.Temperature, 0, choice.Largest), m.clock().Check(),
	); err != nil {
		return grid{}, err
	}
	if !s.Has("grid") {
		return grid{}, fmt.Errorf(`a latin.Solver was given %v; expected the covariate "grid", as from latin.Puzzle`, s)
	}
	for i := 0; i < side && len(s.Options()) > 0; i++ {
		if len(s.Options()) != side || !slices.Contains(s.Options(), symbols[i]) {
			return grid{}, fmt.Errorf("the options of %v are %q; expected %q", s, s.Options(), symbols)
		}
	}
	return parse(s.Text("grid"))
}

func (m Solver) mustSolve(s trial.Stimulus) endings {
	all, err := m.solve(s)
	if err != nil {
		panic(err)
	}
	return all
}

// expect sums P(ending) × P(symbol) × f(steps). A symbol of "" stands for any.
func (m Solver) expect(s trial.Stimulus, symbol string, f func(steps float64) float64) (sum float64) {
	i := slices.Index(symbols, symbol)
	for _, e := range m.mustSolve(s) {
		if i >= 0 {
			sum += float64(e.chance * e.choices[i] * f(e.steps))
		} else if symbol == "" {
			sum += float64(e.chance * f(e.steps))
		}
	}
	return sum
}

// Check reports why the model cannot answer a stimulus.
func (m Solver) Check(s trial.Stimulus) error {
	_, err := m.solve(s)
	return err
}

// Respond draws a capacity, a symbol and a time.
func (m Solver) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	all := m.mustSolve(s)
	var chances [len(all)]float64
	for i, e := range all {
		chances[i] = e.chance
	}
	e := all[choice.Draw(chances[:], rng)]
	return trial.Response{Choice: symbols[choice.Draw(e.choices[:], rng)], RT: m.clock().Time(e.steps, rng)}
}

// Probability is that of choosing a symbol. Give it s.Answer() for the model's accuracy.
func (m Solver) Probability(s trial.Stimulus, symbol string) float64 {
	return m.CDF(s, symbol, math.Inf(1))
}

// Steps is the mean number of steps that a puzzle takes, from 1 to 3.
func (m Solver) Steps(s trial.Stimulus) float64 {
	return m.expect(s, "", func(steps float64) float64 { return steps })
}

// CDF is the probability of choosing a symbol within ms milliseconds.
func (m Solver) CDF(s trial.Stimulus, symbol string, ms float64) float64 {
	if symbol == "" {
		return 0
	}
	return m.expect(s, symbol, func(steps float64) float64 { return m.clock().Done(steps, ms) })
}

// LogLikelihood is the log density of a trial's choice and time, or with no time the log probability of its choice.
func (m Solver) LogLikelihood(t trial.Trial) float64 {
	return portable.Log(m.expect(t.Stimulus, t.Choice, func(steps float64) float64 {
		return m.clock().Likelihood(steps, t.Response)
	}))
}
