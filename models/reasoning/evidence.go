package reasoning

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/analogy"
	"cogpad/models/decision"
	"cogpad/models/relation"
	"cogpad/models/trial"
)

// A scorer gives a stimulus's options, or its own candidates if it has none, and their scores.
type scorer func(s trial.Stimulus) (options []string, scores []float64, err error)

// remembered scores each stimulus once, since a fit asks thousands of times. It panics on an error.
func remembered(score scorer) decision.Evidence {
	var lock sync.Mutex
	byKey, byPointer := map[string]map[string]float64{}, map[trial.Stimulus]map[string]float64{}
	return func(s trial.Stimulus, option string) float64 {
		lock.Lock()
		defer lock.Unlock()
		known := byPointer[s]
		if known == nil {
			key := s.Key()
			if known = byKey[key]; known == nil {
				options, scores, err := score(s)
				require(err)
				known = make(map[string]float64, len(options))
				for i, name := range options {
					known[name] = scores[i]
				}
			}
			// Copies of one stimulus may come without end, so only so many are known at sight.
			if len(byPointer) > 4*len(byKey) {
				clear(byPointer)
			}
			byKey[key], byPointer[s] = known, known
		}
		value, ok := known[option]
		if !ok {
			options, _, _ := score(s)
			require(fmt.Errorf("%q is not a candidate for %v%s", option, s, suggest.Clause(option, options)))
		}
		return value
	}
}

// A refusal is how our Evidence, which can return no error, gives one to a Chooser's Check.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func require(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Ratings is a reasoner's evidence on a Proportion or a Judgement. An option's evidence is its Rate. In a judgement
// "valid" has the Rate of d, and "invalid" has 0. Scores are remembered: call Ratings once, outside a fit's Make, and
// again if the model changes.
func Ratings(model relation.Reasoner) decision.Evidence {
	return remembered(func(s trial.Stimulus) ([]string, []float64, error) { return rate(model, s) })
}

func rate(model relation.Reasoner, s trial.Stimulus) (options []string, scores []float64, err error) {
	if model == nil {
		return nil, nil, errors.New("there is no reasoner; expected one such as relation.Store gives")
	}
	if err := needs(s, "reasoning.Proportion or Judgement", "a", "b", "c"); err != nil {
		return nil, nil, err
	}
	if options = s.Options(); isJudgement(s) {
		options = []string{s.Text("d")}
	} else if len(options) == 0 {
		options = model.Symbols()
	}
	if scores, err = model.Rate(s.Text("a"), s.Text("b"), s.Text("c"), slices.Clone(options)); err != nil {
		return nil, nil, fmt.Errorf("%v: %w", s, err)
	}
	if len(scores) != len(options) {
		return nil, nil, fmt.Errorf("the reasoner's Rate gave %d scores for %v; expected %d, one for each candidate",
			len(scores), s, len(options))
	}
	if isJudgement(s) {
		return []string{Valid, Invalid}, []float64{scores[0], 0}, nil
	}
	return options, slices.Clone(scores), nil
}

// Support is a matcher's evidence on a Scene or an Ordering: analogy.Support, from 0 to 1. Scores are remembered, as
// by Ratings. So it panics on a mapper of limited Capacity, whose guess would be the same on every trial: that needs
// a SceneMapper.
func Support(matcher analogy.Matcher) decision.Evidence {
	if m, ok := serial(matcher); ok && m.Capacity > 0 {
		panic(errors.New("a mapper of limited Capacity guesses afresh on each trial, so it has no fixed evidence; " +
			"expected reasoning.SceneMapper{Matcher: mapper}"))
	}
	return remembered(func(s trial.Stimulus) ([]string, []float64, error) {
		m, err := match(matcher, s)
		if err == nil && m.cutShort {
			err = fmt.Errorf("the matcher stopped before it was done with %v; give ACME a lower Excitation, "+
				"or a Mapper more Effort", s)
		}
		return m.options, m.support, err
	})
}

func serial(matcher analogy.Matcher) (analogy.Mapper, bool) {
	if m, ok := matcher.(*analogy.Mapper); ok && m != nil {
		return *m, true
	}
	m, ok := matcher.(analogy.Mapper)
	return m, ok
}

// listedMappings is enough for the weaker readings of a scene to have their support.
const listedMappings = 100

type matched struct {
	options  []string
	support  []float64
	cycles   int
	cutShort bool
}

func match(matcher analogy.Matcher, s trial.Stimulus) (matched, error) {
	if matcher == nil {
		return matched{}, errors.New("there is no matcher; expected one such as analogy.Mapper{} or analogy.NewACME()")
	}
	read, err := sceneOf(s)
	if err != nil {
		return matched{}, err
	}
	if m, ok := serial(matcher); ok && m.Mappings == 0 {
		m.Mappings = listedMappings
		matcher = m
	}
	mappings, err := matcher.Map(report.With(report.Caller(), nil), read.base, read.target)
	if err != nil && !errors.Is(err, analogy.ErrNoMatch) {
		return matched{}, fmt.Errorf("%v: %w", s, err)
	}
	m := matched{options: read.options, support: analogy.Support(mappings, read.entity, read.options)}
	if len(mappings) > 0 {
		m.cycles, m.cutShort = mappings[0].Cycles, mappings[0].CutShort
	}
	return m, nil
}

// Comparison is a memory's evidence for choosing between two things by a relation, such as "larger". An option's
// evidence is the Score of larger(it, the other), or of the converse if the covariate "goal" is "smaller". An option
// stands for the covariate of its name, as "left" does in compare.AsTrials, or else for itself. Scores are
// remembered, as by Ratings.
func Comparison(memory relation.Retriever, name string) decision.Evidence {
	return remembered(func(s trial.Stimulus) ([]string, []float64, error) {
		if memory == nil {
			return nil, nil, errors.New("there is no memory; expected one such as relation.Store gives")
		}
		things := slices.Clone(s.Options())
		if len(things) != 2 {
			return nil, nil, fmt.Errorf("the options of %v are %q; expected two to compare", s, things)
		}
		for i, option := range things {
			if s.Has(option) {
				things[i] = s.Text(option)
			}
		}
		if s.Has("goal") && s.Text("goal") == "smaller" {
			slices.Reverse(things)
		}
		first, err := memory.Score(relation.New(name, things[0], things[1]).String())
		if err != nil {
			return nil, nil, err
		}
		second, err := memory.Score(relation.New(name, things[1], things[0]).String())
		return s.Options(), []float64{first, second}, err
	})
}
