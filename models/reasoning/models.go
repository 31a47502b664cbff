package reasoning

import (
	"errors"
	"math"
	"math/rand/v2"

	"cogpad/internal/report"
	"cogpad/models/analogy"
	"cogpad/models/decision"
	"cogpad/models/internal/portable"
	"cogpad/models/relation"
	"cogpad/models/trial"
)

// A Chooser is a trial.Model that puts a Rule on fixed Evidence, so all its noise is in the choice. It takes
// 1 + H steps, where H is the entropy of the choice in bits (Hick and Hyman's law). Its probabilities and times are
// exact, so a fit needs no simulation.
type Chooser struct {
	Evidence   decision.Evidence // from Ratings, Support or Comparison, or your own
	Vocabulary []string          // the candidates where a stimulus has no options, such as a reasoner's Symbols()
	Rule       Rule              // how it chooses, and how long it takes
}

func (m Chooser) weigh(s trial.Stimulus) (verdict, error) {
	if m.Evidence == nil {
		return verdict{}, errors.New("the Chooser has no Evidence; expected some, such as reasoning.Ratings(model)")
	}
	options := s.Options()
	if len(options) == 0 {
		options = m.Vocabulary
	}
	scores := make([]float64, len(options))
	for i, option := range options {
		scores[i] = m.Evidence(s, option)
	}
	return m.Rule.weigh(s, options, scores)
}

func (m Chooser) mustWeigh(s trial.Stimulus) verdict {
	v, err := m.weigh(s)
	require(err)
	return v
}

// Check reports why the model cannot answer a stimulus.
func (m Chooser) Check(s trial.Stimulus) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			panic(r)
		}
	}()
	_, err = m.weigh(s)
	return err
}

// Respond draws a choice and a time.
func (m Chooser) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	return m.Rule.respond(m.mustWeigh(s), rng)
}

// Probability is that of choosing an option. Give it s.Answer() for the model's accuracy.
func (m Chooser) Probability(s trial.Stimulus, option string) float64 {
	return m.CDF(s, option, math.Inf(1))
}

// CDF is the probability of choosing an option within ms milliseconds.
func (m Chooser) CDF(s trial.Stimulus, option string, ms float64) float64 {
	v := m.mustWeigh(s)
	return v.of(option) * m.Rule.clock().Done(v.steps, ms)
}

// LogLikelihood is the log density of a trial's choice and time, or with no time the log probability of its choice.
func (m Chooser) LogLikelihood(t trial.Trial) float64 {
	v := m.mustWeigh(t.Stimulus)
	likelihood := m.Rule.clock().Likelihood(v.steps, t.Response)
	if t.Choice != "" {
		likelihood *= v.of(t.Choice)
	}
	return portable.Log(likelihood)
}

// Noisy is a trial.Model of a Proportion or a Judgement whose noise is in the reasoner's own units. It damages them
// afresh on each trial, and then acts as a Chooser does. That rewrites every unit, so it suits small memories. For a
// lesion that stays with a person, give Design.Person a model on the reasoner's Damaged copy.
type Noisy struct {
	Reasoner relation.Reasoner // any model of proportional analogy
	Damage   relation.Damage   // its Seed is drawn on each trial
	Rule     Rule              // how it chooses, and how long it takes
}

func (m Noisy) weigh(s trial.Stimulus, seed int) (v verdict, err error) {
	if m.Damage.Seed = seed; m.Reasoner != nil {
		if m.Reasoner, err = m.Reasoner.Damaged(report.With(report.Caller(), nil), m.Damage); err != nil {
			return v, err
		}
	}
	options, scores, err := rate(m.Reasoner, s)
	if err != nil {
		return v, err
	}
	return m.Rule.weigh(s, options, scores)
}

// Check reports why the model cannot answer a stimulus.
func (m Noisy) Check(s trial.Stimulus) error {
	_, err := m.weigh(s, 0)
	return err
}

// Respond draws the damage, a choice and a time.
func (m Noisy) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	v, err := m.weigh(s, int(rng.Int32()))
	require(err)
	return m.Rule.respond(v, rng)
}

// A SceneMapper is a trial.Model of a Scene or an Ordering. It maps the scenes on each trial, and puts its Rule on
// each option's analogy.Support. An analogy.Mapper gets a new Seed each time, so a limited Capacity makes it guess.
// Its steps are 1 + the mapping's Cycles. If nothing matches it guesses, and if the matcher stops before it is done,
// as ACME does when it fails to settle, the trial is a time-out.
type SceneMapper struct {
	Matcher analogy.Matcher // any model of mapping
	Rule    Rule            // how it chooses, and how long it takes
}

// Check reports why the model cannot answer a stimulus.
func (m SceneMapper) Check(s trial.Stimulus) error {
	found, err := match(m.Matcher, s)
	if err == nil {
		_, err = m.Rule.weigh(s, found.options, found.support)
	}
	return err
}

// Respond maps the scenes, and draws a choice and a time.
func (m SceneMapper) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	if mapper, ok := serial(m.Matcher); ok {
		mapper.Seed = int(rng.Int32())
		m.Matcher = mapper
	}
	found, err := match(m.Matcher, s)
	require(err)
	if found.cutShort {
		return trial.Response{}
	}
	v, err := m.Rule.weigh(s, found.options, found.support)
	require(err)
	v.steps = float64(1 + found.cycles)
	return m.Rule.respond(v, rng)
}
