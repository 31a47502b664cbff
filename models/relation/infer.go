package relation

import (
	"context"
	"errors"
	"fmt"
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
// invent them. Conclusions feed further rounds until nothing is new. The memory
// is unchanged; use Add.
func (m *Memory) Infer(ctx context.Context) ([]Fact, error) {
	recalled, err := m.Recall(ctx)
	if err != nil {
		return nil, err
	}
	r := reasoner{pace: pace{ctx: ctx}, seen: map[string]bool{}}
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
			ground, r.seen[fact.String()] = append(ground, fact), true
		}
	}
	if len(rules) == 0 {
		report.Warnf(ctx, "nothing can be inferred: the memory retrieves no rule such as implies(greater(?a, ?b), less(?b, ?a))")
		return nil, nil
	}
	derived, err := r.run(rules, ground)
	if err == nil {
		warnOfMisreadings(ctx, rules, ground, derived)
	}
	return derived, err
}

type reasoner struct {
	pace
	known, latest *Memory // latest has what the last round added to known
	seen          map[string]bool
	derived       []Fact
	deepest       int
}

// run takes one premise from the latest facts, so that no round repeats the
// work of an earlier one.
func (r *reasoner) run(rules []rule, latest []Fact) (_ []Fact, err error) {
	if r.known, err = Store(nil); err != nil {
		return nil, err
	}
	for len(latest) > 0 {
		if r.latest, err = Store(nil); err != nil {
			return nil, err
		}
		for batch := range slices.Chunk(latest, cellsPerPoll) {
			if err := errors.Join(r.ctx.Err(), r.known.Add(batch...), r.latest.Add(batch...)); err != nil {
				return nil, err
			}
		}
		before := len(r.derived)
		for _, rule := range rules {
			for i, premise := range rule.premises {
				order := slices.Concat([]Fact{premise}, rule.premises[:i], rule.premises[i+1:])
				if err := r.satisfy(rule, order, r.latest, nil); err != nil {
					return nil, err
				}
			}
		}
		latest = r.derived[before:]
		report.Progress(r.ctx, "inferences", len(r.derived), 0)
	}
	return r.derived, nil
}

func (r *reasoner) satisfy(rule rule, premises []Fact, source *Memory, bound bindings) error {
	if len(premises) == 0 {
		return r.conclude(rule, bound)
	}
	query := bound.fill(premises[0])
	answers, err := source.ask(r.pace, query, nil, source.threshold())
	for i := 0; i < len(answers) && err == nil; i++ {
		more, _ := match(query, answers[i].Fact, slices.Clip(bound))
		err = r.satisfy(rule, premises[1:], r.known, more)
	}
	return err
}

func (r *reasoner) conclude(rule rule, bound bindings) error {
	for _, conclusion := range rule.conclusions {
		fact := bound.fill(conclusion)
		text := fact.String()
		if r.seen[text] {
			continue
		}
		if err := fact.Validate(); err != nil {
			return fmt.Errorf("from %s: %w", brief(rule.whole), err)
		}
		if fact.depth() > r.deepest {
			return fmt.Errorf("%s nests its own conclusions without end; stopped at %d levels", brief(rule.whole), r.deepest)
		}
		if len(r.derived) == maxFacts {
			return fmt.Errorf("more than %d facts follow, which is the limit", maxFacts)
		}
		r.seen[text], r.derived = true, append(r.derived, fact)
	}
	return r.ctx.Err()
}
