package compare

import (
	"fmt"
	"math"
	"math/rand/v2"

	"cogpad/models/internal/bulk"
	"cogpad/models/trial"
)

// sides is what every stimulus of this task offers.
var sides = trial.Choose(Left.String(), Right.String())

// option is the choice as package trial spells it.
func (c Choice) option() string {
	if c == None {
		return ""
	}
	return c.String()
}

func choiceOf(option string) Choice {
	switch option {
	case "left":
		return Left
	case "right":
		return Right
	}
	return None
}

func responseOf(r trial.Response) Response { return Response{choiceOf(r.Choice), r.RT} }

// A maker makes the stimuli of pairs. They have no covariates but the two numbers, since those name a trial's random
// stream. It keeps each left half, which a large design uses many times.
type maker map[half]trial.Stimulus

type half struct {
	left   float64
	answer Choice
}

func (m maker) stimulus(p Pair, goal Goal) trial.Stimulus {
	h := half{p.Left, goal.Answer(p)}
	s, ok := m[h]
	if !ok {
		s = sides.WithAnswer(h.answer.option()).With("left", p.Left)
		m[h] = s
	}
	return s.With("right", p.Right)
}

func pairOf(s trial.Stimulus) Pair { return Pair{s.Number("left"), s.Number("right")} }

func checkPair(s trial.Stimulus) error {
	if !s.IsNumber("left") || !s.IsNumber("right") {
		return fmt.Errorf(`a model of number comparison was given %v; expected the numbers "left" and "right"`, s)
	}
	return pairOf(s).check()
}

// AsTrials returns the trials as those of package trial, for the models and analyses of any task. The options are
// "left" and "right". With L the larger number and S the smaller, the covariates are left, right, distance (L − S),
// size (L + S), ratio (L/S) and goal ("larger" or "smaller").
func AsTrials(trials []Trial) []trial.Trial {
	type kind struct {
		Pair
		Goal
	}
	stimuli, halves := map[kind]trial.Stimulus{}, maker{}
	general := make([]trial.Trial, len(trials))
	var marked trial.Trial
	for i, t := range trials {
		bulk.Heed(i)
		s, ok := stimuli[kind{t.Pair, t.Goal}]
		if !ok {
			s = halves.stimulus(t.Pair, t.Goal).With("distance", roundedLevel(t.larger()-t.smaller())).
				With("size", roundedLevel(t.Left+t.Right)).With("ratio", roundedLevel(t.larger()/t.smaller())).
				With("goal", t.Goal.String())
			stimuli[kind{t.Pair, t.Goal}] = s
		}
		if t.Window() != marked.Window() {
			marked = marked.WithWindow(t.Window())
		}
		marked.Participant, marked.Condition, marked.Stimulus = t.Participant, t.Condition, s
		marked.Response = trial.Response{Choice: t.Choice.option(), RT: t.RT}
		general[i] = marked
	}
	return general
}

// FromTrial undoes AsTrials. It panics unless the trial has the numbers "left" and "right".
func FromTrial(t trial.Trial) Trial {
	pair, goal := pairOf(t.Stimulus), Larger
	if answer := choiceOf(t.Answer()); answer != None && answer == Smaller.Answer(pair) ||
		t.Has("goal") && t.Text("goal") == Smaller.String() {
		goal = Smaller
	}
	return Trial{t.Participant, t.Condition, goal, pair, responseOf(t.Response), mark(t.Window())}
}

// AsModel returns a model of package trial, for stimuli such as those of AsTrials. The built-in formulas follow the
// goal and keep their likelihoods, and a network keeps its speed.
func AsModel(model Model, goal Goal) trial.Model {
	plain := anyModel{model}
	switch m := model.(type) {
	case nil:
		return nil
	case *Network:
		return networkModel{m, goal}
	case Welford, *Welford, Diffusion, *Diffusion:
		return timedModel{formulaModel{plain, goal}}
	case LinearANS, *LinearANS, LogANS, *LogANS:
		return formulaModel{plain, goal}
	}
	return plain
}

// FromModel undoes AsModel, and reports whether the model came from it.
func FromModel(model trial.Model) (Model, bool) {
	if adapted, ok := model.(interface{ original() Model }); ok {
		return adapted.original(), true
	}
	return nil, false
}

type anyModel struct{ model Model }

func (m anyModel) original() Model { return m.model }

func (m anyModel) Check(s trial.Stimulus) error { return checkPair(s) }

func (m anyModel) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	r := m.model.Respond(pairOf(s), rng)
	return trial.Response{Choice: r.Choice.option(), RT: r.RT}
}

// A formula is a built-in model that only describes choosing correctly or not, so that it can follow either Goal.
type formula interface {
	check(pair Pair) error
	Accuracy(pair Pair) float64
}

type formulaModel struct {
	anyModel
	goal Goal
}

func (m formulaModel) Check(s trial.Stimulus) error {
	if err := checkPair(s); err != nil {
		return err
	}
	return m.model.(formula).check(pairOf(s))
}

func (m formulaModel) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	r := m.model.Respond(pairOf(s), rng)
	if m.goal == Smaller {
		r.Choice = r.Choice.opposite()
	}
	return trial.Response{Choice: r.Choice.option(), RT: r.RT}
}

func (m formulaModel) trial(s trial.Stimulus, choice string, ms float64) Trial {
	return Trial{Goal: m.goal, Pair: pairOf(s), Response: Response{choiceOf(choice), ms}}
}

func (m formulaModel) probability(t Trial) float64 {
	return share(t, m.model.(formula).Accuracy(t.Pair))
}

func (m formulaModel) LogLikelihood(t trial.Trial) float64 {
	return math.Log(m.probability(m.trial(t.Stimulus, t.Choice, t.RT)))
}

// A timedFormula's times do not depend on the choice.
type timedFormula interface {
	CDF(pair Pair, ms float64) float64
	LogLikelihood(t Trial) float64
}

type timedModel struct{ formulaModel }

func (m timedModel) LogLikelihood(t trial.Trial) float64 {
	return m.model.(timedFormula).LogLikelihood(m.trial(t.Stimulus, t.Choice, t.RT))
}

func (m timedModel) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	t := m.trial(s, choice, ms)
	if math.IsInf(ms, 1) {
		return m.probability(t)
	}
	return m.probability(t) * m.model.(timedFormula).CDF(t.Pair, ms)
}
