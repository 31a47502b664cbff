package reasoning

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"cogpad/models/internal/choice"
	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// A Rule turns the scores of n options into a choice, by Luce's rule, and some steps into a time:
//
//	P(option) = Lapse/n + (1 − Lapse) × exp(score/Temperature) / Σ exp(score/Temperature)
//	time      = NonDecision + Step × steps × exp(Variation × z),  with z standard normal
//
// The zero Rule takes the best option, guesses among a tie, and gives no time.
type Rule struct {
	Temperature float64 // noise in the choice, on the scale of the scores; 0 or more
	Lapse       float64 // the share of choices that are blind guesses
	Criterion   float64 // added to the score of "invalid", so that a Judgement's rating must exceed it

	Step        float64 // the median milliseconds of a step; 0 gives no times
	NonDecision float64 // milliseconds outside the steps
	Variation   float64 // the SD of the log of the steps' time; 0 means 0.3
}

func (r Rule) clock() choice.Clock {
	return choice.Clock{NonDecision: r.NonDecision, Step: r.Step, Variation: r.Variation}
}

func (r Rule) check() error {
	return cmp.Or(choice.Within("Temperature", r.Temperature, 0, choice.Largest), choice.Within("Lapse", r.Lapse, 0, 1),
		choice.Within("Criterion", r.Criterion, -choice.Largest, choice.Largest), r.clock().Check())
}

// A verdict is each option's probability, and the steps that choosing takes.
type verdict struct {
	options       []string
	probabilities []float64
	steps         float64
}

// weigh overwrites scores. Its steps follow Hick and Hyman: 1 + the entropy of the choice in bits, lapses aside.
func (r Rule) weigh(s trial.Stimulus, options []string, scores []float64) (verdict, error) {
	if err := r.check(); err != nil {
		return verdict{}, err
	}
	if len(options) == 0 {
		return verdict{}, fmt.Errorf("%v has no options; expected some, or a Vocabulary such as model.Symbols()", s)
	}
	for i, option := range options {
		if math.IsNaN(scores[i]) || math.IsInf(scores[i], 0) {
			return verdict{}, fmt.Errorf("the score of %q in %v is %v; expected a finite number", option, s, scores[i])
		}
		if option == Invalid {
			scores[i] += r.Criterion
		}
	}
	choice.Softmax(scores, r.Temperature)
	v := verdict{options, scores, 1}
	for i, p := range scores {
		if p > 0 && r.Step > 0 {
			v.steps -= p * portable.Log(p) / math.Ln2
		}
		scores[i] = r.Lapse/float64(len(scores)) + float64((1-r.Lapse)*p)
	}
	return v, nil
}

func (r Rule) respond(v verdict, rng *rand.Rand) trial.Response {
	return trial.Response{Choice: v.options[choice.Draw(v.probabilities, rng)], RT: r.clock().Time(v.steps, rng)}
}

func (v verdict) of(option string) (probability float64) {
	for i, name := range v.options {
		if name == option {
			probability += v.probabilities[i]
		}
	}
	return probability
}
