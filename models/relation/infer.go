package relation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
)

// maxDeepening is how many levels inference may add to the deepest stored fact.
const maxDeepening = 32

// Infer returns the new facts that follow from the memory's implications. This
// is the paper's systematicity: from implies(greater(?a, ?b), less(?b, ?a)) and
// greater(whale, dolphin) comes less(dolphin, whale).
//
// Either side of implies may be and(…) of several facts, and the premises may
// have or(…), which holds if one of its facts does. A variable may stand for a
// symbol, a relation or a nested fact. A missing fact is not false: not(…)
// matches only a fact that says so.
//
// Rules and facts are both retrieved from the tensors, so damage can lose or
// invent them. A conclusion has the weight of its weakest premise, times the
// rule's weight if that is below 1, by the derivation that gives it the most.
// Conclusions feed further rounds until nothing is new. The memory is
// unchanged; use Add.
func (m *Memory) Infer(ctx context.Context) ([]Fact, error) {
	recalled, err := m.Recall(ctx)
	if err != nil {
		return nil, err
	}
	r := inference{ctx: ctx, positions: map[string]int{}}
	var rules []rule
	var ground []Fact
	for _, fact := range recalled {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.deepest = max(r.deepest, fact.depth()+maxDeepening)
		more, err := rulesOf(ctx, fact)
		if err != nil {
			return nil, err
		}
		rules = append(rules, more...)
		if !fact.has(isVariable) {
			ground, r.positions[fact.Weighted(1).String()] = append(ground, fact), stated
		}
	}
	if len(rules) == 0 {
		report.Warnf(ctx, "nothing can be inferred: the memory retrieves no rule such as "+
			"implies(greater(?a, ?b), less(?b, ?a))")
		return nil, nil
	}
	derived, err := r.run(rules, ground)
	if err == nil {
		warnOfMisreadings(ctx, rules, ground, derived)
	}
	return derived, err
}

// stated is the position among the conclusions of a fact that is not one.
const stated = -1

type inference struct {
	ctx           context.Context
	known, latest *Memory        // latest has what the last round added to known, or strengthened
	positions     map[string]int // of each fact among the derived
	derived, news []Fact
	deepest       int
}

// run takes one premise from the latest facts, so that no round repeats the
// work of an earlier one.
func (r *inference) run(rules []rule, latest []Fact) (_ []Fact, err error) {
	if r.known, err = Store(nil); err != nil {
		return nil, err
	}
	for len(latest) > 0 {
		if r.latest, err = Store(nil); err != nil {
			return nil, err
		}
		for batch := range slices.Chunk(latest, cellsPerPoll) {
			if err := errors.Join(r.ctx.Err(), r.known.Set(batch...), r.latest.Set(batch...)); err != nil {
				return nil, err
			}
		}
		r.news = nil
		for _, rule := range rules {
			for i, premise := range rule.premises {
				order := slices.Concat([]Fact{premise}, rule.premises[:i], rule.premises[i+1:])
				if err := r.satisfy(rule, order, r.latest, nil, math.Inf(1)); err != nil {
					return nil, err
				}
			}
		}
		latest = r.news
		report.Progress(r.ctx, "inferences", len(r.derived), 0)
	}
	return r.derived, nil
}

func (r *inference) satisfy(rule rule, premises []Fact, source *Memory, bound bindings, weakest float64) error {
	if len(premises) == 0 {
		return r.conclude(rule, bound, weakest*min(1, rule.whole.Weight()))
	}
	query := bound.fill(premises[0])
	answers, err := source.ask(r.ctx, query, nil)
	for i := 0; i < len(answers) && err == nil; i++ {
		more, _ := match(query, answers[i].Fact, slices.Clip(bound))
		err = r.satisfy(rule, premises[1:], r.known, more, min(weakest, answers[i].Score))
	}
	return err
}

func (r *inference) conclude(rule rule, bound bindings, weight float64) error {
	for _, conclusion := range rule.conclusions {
		fact := bound.fill(conclusion)
		text := fact.String()
		fact = fact.Weighted(weight)
		if i, seen := r.positions[text]; seen {
			if i != stated && weight > r.derived[i].Weight() {
				r.derived[i], r.news = fact, append(r.news, fact)
			}
			continue
		}
		if err := fact.Validate(); err != nil {
			return fmt.Errorf("from %s: %w", brief(rule.whole), err)
		}
		if fact.depth() > r.deepest {
			return fmt.Errorf("%s nests its own conclusions without end; stopped at %d levels", brief(rule.whole),
				r.deepest)
		}
		if len(r.derived) == maxFacts {
			return fmt.Errorf("more than %d facts follow, which is the limit", maxFacts)
		}
		r.positions[text], r.derived, r.news = len(r.derived), append(r.derived, fact), append(r.news, fact)
	}
	return r.ctx.Err()
}
