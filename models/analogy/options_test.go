package analogy

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
	"cogpad/models/rolefiller"
	"cogpad/models/tensor"
)

// matchers gives each model the same options. PAM's words are all unlike, so that only the facts can decide.
func matchers(commutative []string, similar []Likeness) map[string]Matcher {
	acme, pam := NewACME(), NewPAM(must(tensor.OneHot(0).Vectors(strings.Fields("ann bob eve tom sue max")...)))
	acme.Commutative, acme.Similar, pam.Commutative, pam.Similar = commutative, similar, commutative, similar
	return map[string]Matcher{"Mapper": Mapper{Commutative: commutative, Similar: similar}, "ACME": acme, "PAM": pam}
}

func TestEveryMatcherPrefersTheBetterCounterpart(t *testing.T) {
	similar := []Likeness{{"likes", "loves", 0.8}, {"loves", "knows", 0.2}}
	swap := strings.NewReplacer("sue", "eve", "eve", "sue", "max", "tom", "tom", "max")
	for _, c := range []struct{ base, target string }{
		{"loves(ann, bob)", "knows(eve, tom) likes(sue, max)"},
		{"loves(ann, bob)", "likes(eve, tom) loves(sue, max)"},
		{"loves(ann, bob)", "loves(eve, tom) = 0.1 loves(sue, max)"},
		{"loves(ann, bob)", "NOT(loves(eve, tom)) loves(sue, max)"},
		{"not(loves(ann, bob))", "loves(eve, tom) not(loves(sue, max))"},
		{"loves(ann, bob) rich(ann)", "loves(eve, tom) loves(sue, max) rich(sue)"},
		{"married(ann, bob) rich(ann)", "married(max, sue) rich(sue)"},
		{"married(ann, bob) loves(ann, bob)", "loves(eve, tom) loves(sue, max) married(max, sue)"},
	} {
		for name, model := range matchers([]string{"married"}, similar) {
			for target, options := range map[string][]string{c.target: {"sue", "max", "eve", "tom"},
				swap.Replace(c.target): {"eve", "tom", "sue", "max"}} {
				mappings := must(model.Map(t.Context(), facts(c.base), facts(target)))
				support, best := Support(mappings, "ann", options), mappings[0]
				if best.Entities["ann"] != options[0] || best.Entities["bob"] != options[1] || best.Tied ||
					support[0] < floats.Max(support[1:])+0.1 || len(best.Inferences) > 0 {
					t.Errorf("%s, %s onto %s: got %v with support %.2f and the inferences %v",
						name, c.base, target, best.Entities, support, best.Inferences)
				}
			}
		}
	}
}

func TestPAMLeavesDistractorsUnused(t *testing.T) {
	model := NewPAM(tensor.Vectors{
		"bird": {1, 0, 1, 0, 0}, "nest": {1, 0, 0, 1, 0}, "fish": {0, 1, 1, 0, 0}, "reef": {0, 1, 0, 1, 0},
		"sea": {0, 1, 0, 0, 1}, "eel": {0, 1, 0.5, 0, 1},
	})
	target := []string{"fish", "eel", "sea", "reef"}
	for _, base := range [][]string{{"bird"}, {"bird", "nest"}} {
		m := must(model.MapWords(t.Context(), base, target))
		support := Support([]Mapping{m}, "bird", target)
		if m.Entities["bird"] != "fish" || m.Tied || support[0] < 0.9 || math.Abs(floats.Sum(support)-1) > 1e-9 {
			t.Errorf("%v: got %v with support %.2f", base, m.Entities, support)
		}
	}
}

func TestOptionsThatCannotWorkAreRefused(t *testing.T) {
	ctx, base, target := t.Context(), facts("loves(ann, bob)"), facts("likes(sue, max)")
	for _, model := range matchers(nil, []Likeness{{"ann", "sue", 0.5}}) {
		expectErrors(t, map[string]error{"the entities ann and sue": errorOf(model.Map(ctx, base, target))})
	}
	for _, model := range matchers(nil, []Likeness{{"loves", "likes", 0.5}, {"likes", "loves", 0.2}}) {
		expectErrors(t, map[string]error{"expected one degree": errorOf(model.Map(ctx, base, target))})
	}
	pam := matchers([]string{"married"}, nil)["PAM"].(PAM)
	damaged := must(must(rolefiller.Store(base)).Lesion(0.5, 1))
	expectErrors(t, map[string]error{
		"has no relations":  errorOf(pam.MapWords(ctx, []string{"ann"}, []string{"sue"})),
		"before the damage": errorOf(Batch{HoldOut: true}.Solve(ctx, damaged, nil)),
		"of your own":       errorOf(Batch{HoldOut: true}.Solve(ctx, struct{ Offsets }{}, nil)),
	})
}

func TestHoldingOutIsNeverHavingStored(t *testing.T) {
	const others = "mother-of(woman, baby) feeds(woman, baby) feeds(mare, rabbit) chases(rabbit, foal)"
	link := facts("mother-of(mare, foal) feeds(mare, foal)")
	questions := []Question{{A: "woman", B: "baby", C: "mare", D: "foal"}}
	for scheme := rolefiller.TensorSum; scheme <= rolefiller.Separate; scheme++ {
		options := rolefiller.Options{Scheme: scheme, Seed: 1}
		whole, never := must(options.Store(append(facts(others), link...))), must(options.Store(facts(others)))
		held := must(Batch{HoldOut: true}.Solve(t.Context(), whole, questions))[0]
		expected := must(Solve(t.Context(), never, questions))[0]
		if after := must(Solve(t.Context(), whole, questions))[0]; !slices.Equal(held.Answers, expected.Answers) ||
			held.Stored || held.Credit > 0 || scheme >= rolefiller.Bound && after.Credit != 1 || !after.Stored {
			t.Errorf("%v: got %+v held out, expected %+v; and then %+v", scheme, held, expected, after)
		}
	}
}

type worstFirst struct{ Mapper }

func (w worstFirst) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	mappings, err := w.Mapper.Map(ctx, base, target)
	slices.Reverse(mappings)
	for i := range mappings {
		mappings[i].Strengths = nil
	}
	return mappings, err
}

func TestMatchersMayComeInOtherForms(t *testing.T) {
	ctx, base, target := t.Context(), facts("r(a, b) s(b, a)"), facts("r(x, y) s(y, x) r(v, w)")
	expectText(t, Support(must(worstFirst{}.Map(ctx, base, target)), "a", []string{"x", "v"}), "[1 0.5]")
	expectText(t, must(Similarity(ctx, worstFirst{}, base, target)), "0.8")
	expectText(t, must(Similarity(ctx, &Mapper{Presume: []Pair{{"a", "v"}}}, base, target)), "0.4")
}

func TestScreeningNeverRulesOutTheBestScore(t *testing.T) {
	var screen mapping.Screen
	summary := func(story []relation.Fact) mapping.Summary {
		return must(mapping.Summarize(t.Context(), story, mapping.Rules{}))
	}
	rapid.Check(t, func(t *rapid.T) {
		story := rapid.SliceOfN(factOfDepth(2), 1, 6)
		base := story.Draw(t, "base")
		for _, target := range [][]relation.Fact{base, story.Draw(t, "target")} {
			if score := must(bestScore(t.Context(), Mapper{}, base, target, 0)); !screen.MayReach(summary(base),
				summary(target), score-1e-6) {
				t.Fatalf("a score of %v was ruled out", score)
			}
		}
	})
	for _, c := range []struct {
		base, target string
		score        float64
	}{
		{"r(a, b) s(b, c)", "r(x, y) s(x, z)", 1},
		{"and(r(a, b), s(b, c))", "and(s(y, z), r(x, y))", 5},
		{"and(r(a, b), r(b, c))", "and(r(y, z), r(x, y))", 5},
	} {
		base, target := summary(facts(c.base)), summary(facts(c.target))
		if !screen.MayReach(base, target, c.score) || screen.MayReach(base, target, c.score+0.1) {
			t.Errorf("%s onto %s: expected a bound of %v", c.base, c.target, c.score)
		}
	}
}
