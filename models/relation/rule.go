package relation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/report"
)

// maxAlternatives bounds the ways in which one implication's or(…)s can be met.
const maxAlternatives = 1024

// A rule is one way to meet an implication: its conclusions follow from all its premises.
type rule struct {
	whole                 Fact
	premises, conclusions []Fact
}

// joins reports whether f is the given connective of facts. The paper writes
// IMPLIES in capitals, so letter case is ignored.
func (f Fact) joins(connective string) bool {
	return strings.EqualFold(f.Relation, connective) && len(f.Args) > 0 &&
		!slices.ContainsFunc(f.Args, func(arg Term) bool { return arg.Fact == nil })
}

// rulesOf returns the usable rules of a fact, which has none unless it is an implication.
func rulesOf(ctx context.Context, f Fact) ([]rule, error) {
	if !f.joins("implies") || len(f.Args) != 2 {
		return nil, nil
	}
	ways, ok := alternatives(*f.Args[0].Fact)
	if !ok {
		return nil, fmt.Errorf("the premises of %s can be met in more than %d ways, which is the limit", brief(f),
			maxAlternatives)
	}
	rules := make([]rule, len(ways))
	for i, premises := range ways {
		rules[i] = rule{f, premises, conjuncts(*f.Args[1].Fact)}
		if unbound := rules[i].unbound(); unbound != "" {
			report.Warnf(ctx, "%s is not used: its premises do not always bind %s", brief(f), unbound)
			return nil, nil
		}
	}
	return rules, nil
}

func conjuncts(f Fact) []Fact {
	if !f.joins("and") {
		return []Fact{f}
	}
	var parts []Fact
	for _, arg := range f.Args {
		parts = append(parts, conjuncts(*arg.Fact)...)
	}
	return parts
}

// alternatives lists the sets of facts that would each make a condition true,
// unless there are too many.
func alternatives(condition Fact) (ways [][]Fact, ok bool) {
	all := condition.joins("and")
	if all {
		ways = [][]Fact{nil}
	} else if !condition.joins("or") {
		return [][]Fact{{condition}}, true
	}
	for _, arg := range condition.Args {
		more, ok := alternatives(*arg.Fact)
		if all && len(ways)*len(more) > maxAlternatives || !all && len(ways)+len(more) > maxAlternatives || !ok {
			return nil, false
		}
		if all {
			ways = combinations(ways, more)
		} else {
			ways = append(ways, more...)
		}
	}
	return ways, true
}

func combinations(firsts, seconds [][]Fact) (both [][]Fact) {
	for _, first := range firsts {
		for _, second := range seconds {
			both = append(both, slices.Concat(first, second))
		}
	}
	return both
}

// unbound returns a variable that only the conclusions have, or "".
func (r rule) unbound() (variable string) {
	bound := map[string]bool{}
	for _, premise := range r.premises {
		premise.eachSymbol(func(_ int, symbol string) { bound[symbol] = true })
	}
	r.whole.Args[1].Fact.eachSymbol(func(_ int, symbol string) {
		if isVariable(symbol) && !bound[symbol] {
			variable = symbol
		}
	})
	return variable
}

// warnOfMisreadings points out rules that can look right and yet never apply.
func warnOfMisreadings(ctx context.Context, rules []rule, stored, derived []Fact) {
	denies := func(facts []Fact) bool { return slices.ContainsFunc(facts, Fact.isDenial) }
	i := slices.IndexFunc(rules, func(r rule) bool { return denies(r.premises) })
	if i >= 0 && !denies(stored) && !denies(derived) {
		report.Warnf(ctx, "in %s, not(…) matches only a fact that says not(…), and there is none; "+
			"a missing fact does not count as false", brief(rules[i].whole))
	}
	if len(derived) == 0 && !slices.ContainsFunc(rules, func(r rule) bool { return r.whole.has(isVariable) }) {
		report.Warnf(ctx, `nothing follows, and %s applies only to the symbols that it names; `+
			`a variable starts with "?", as in ?a`, brief(rules[0].whole))
	}
}
