package analogy

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"cogpad/internal/report"
	"cogpad/models/relation"
)

func topScore(t testing.TB, m Mapper, base, target string) float64 {
	mappings, err := m.Map(t.Context(), facts(base), facts(target))
	if errors.Is(err, ErrNoMatch) {
		return 0
	}
	return must(mappings, err)[0].Score
}

func TestScoresFollowTheirRule(t *testing.T) {
	similar := Mapper{Similar: []Likeness{{"bites", "hits", 0.8}}}
	for _, c := range []struct {
		mapper       Mapper
		base, target string
		expected     float64
	}{
		{Mapper{}, "cause(hits(a, b), cries(b))", "enable(feeds(x, y), grows(y))", 0},
		{Mapper{AnyRelation: true}, "hits(a, b)", "feeds(x, y)", 0.5},
		{Mapper{}, "r(a, b) = 0.5", "r(x, y) = 3", 1.5},
		{Mapper{}, "r(a, b)", "not(r(x, y))", 0},
		{Mapper{AnyRelation: true}, "happens(r(a, b))", "NOT(r(x, y))", 0},
		{Mapper{}, "r(a, b)", "not(not(r(x, y)))", 1},
		{Mapper{}, "not(r(a, b))", "NOT(r(x, y))", 3.5},
		{Mapper{}, "AND(r(a, b), s(a, b))", "and(s(x, y), r(x, y))", 5},
		{Mapper{Commutative: []string{"r"}}, "and(r(a, b), s(a, b))", "and(s(x, y), r(y, x))", 5},
		{Mapper{Commutative: []string{}}, "and(r(a, b), s(a, b))", "and(s(x, y), r(x, y))", 3},
		{Mapper{}, "believes(a, guilty(b)) r(a, b)", "believes(x, innocent(y)) r(x, y)", 1},
		{Mapper{}, "cause(rich(a), rich(b)) r(a, b)", "cause(poor(x), poor(y)) r(x, y)", 1},
		{Mapper{}, "outweighs(mass(a), mass(b))", "outweighs(charge(x), charge(y))", 3.5},
		{Mapper{Functions: []string{"f", "g"}}, "equals(mass(a), f(b, c))", "equals(heat(x), g(y, z))", 3.5},
		{similar, "hits(a, b)", "bites(x, y)", 0.8},
		{similar, "hits(a, b)", "bites(x, y) hits(v, w)", 1},
		{similar, "cause(hits(a, b), cries(b))", "cause(bites(x, y), cries(y))", 2 + 1.2 + 1.5},
		{similar, "hits(a, b) bites(c, d) r(a, c)", "r(x, y) s(x, w)", 1},
	} {
		if got := topScore(t, c.mapper, c.base, c.target); math.Abs(got-c.expected) > 1e-9 {
			t.Errorf("%s onto %s scores %v, expected %v", c.base, c.target, got, c.expected)
		}
	}
}

func TestACommonalityNeverLowersTheScore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		some := rapid.SliceOfN(factOfDepth(2), 1, 4)
		text := func(label string) string { return strings.Trim(fmt.Sprint(some.Draw(r, label)), "[]") }
		base, target, common := text("base"), text("target"), text("common")
		if before, after := topScore(t, Mapper{}, base, target),
			topScore(t, Mapper{}, base+common, target+common); after < before {
			r.Fatalf("the score fell from %v to %v", before, after)
		}
	})
}

func TestWeightsAndHintsAgreeWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entities, weights := []string{"a", "b", "c", "d"}, rapid.SampledFrom([]float64{0.1, 0.3, 1, 2})
		var sides [2][]relation.Fact
		var weight [2][4][4]float64
		for side := range sides {
			for i, j := range []int{1, 2, 3, 0} {
				for _, k := range []int{j, rapid.IntRange(0, 3).Draw(t, "other")} {
					weight[side][i][k] = max(weight[side][i][k], weights.Draw(t, "weight"))
					sides[side] = append(sides[side],
						relation.New("r", entities[i], entities[k]).Weighted(weight[side][i][k]))
				}
			}
		}
		presumed, forbidden := rapid.IntRange(0, 3).Draw(t, "presumed"), rapid.IntRange(0, 3).Draw(t, "forbidden")
		expected := 0.0
		for _, image := range combin.Permutations(4, 4) {
			score := 0.0
			for i := range 16 {
				if from, to := i/4, i%4; image[0] == presumed && (image[1] != forbidden || from != 1 && to != 1) {
					score += weight[0][from][to] * weight[1][image[from]][image[to]]
				}
			}
			expected = max(expected, score)
		}
		m := Mapper{Presume: []Pair{{"a", entities[presumed]}}, Forbid: []Pair{{"b", entities[forbidden]}}}
		got := must(m.Map(t.Context(), sides[0], sides[1]))[0]
		if math.Abs(got.Score-expected) > 1e-6 || got.Entities["a"] != entities[presumed] ||
			got.Entities["b"] == entities[forbidden] {
			t.Fatalf("got %v with %v, expected a score of %v", got.Entities, got.Score, expected)
		}
	})
}

func TestInferencesKeepWeightsAndContradictNothing(t *testing.T) {
	best := must(Map(t.Context(), facts("r(a, b) s(b, a) = 0.4 t(a) not(u(b))"), facts("r(x, y) not(t(x)) u(y)")))[0]
	expectText(t, best.Inferences, "[s(y, x) = 0.4]")
}

func TestTiesAreListedWholeAndInNoOrderOfName(t *testing.T) {
	var scene []relation.Fact
	for i := range 8 {
		scene = append(scene, relation.New("chases", fmt.Sprint("p", i), fmt.Sprint("q", i)))
	}
	firsts := map[string]int{}
	for seed := range 400 {
		mappings := must(Mapper{Seed: seed, Capacity: seed % 2 * 2}.Map(t.Context(), facts("chases(cat, mouse)"),
			scene))
		if len(mappings) != 8 || !mappings[7].Tied {
			t.Fatalf("got %d mappings, expected 8 that tie", len(mappings))
		}
		firsts[mappings[0].Entities["cat"]]++
	}
	if counts := slices.Sorted(maps.Values(firsts)); len(counts) != 8 || counts[0] < 30 || counts[7] > 70 {
		t.Errorf("first place went to %v; expected about 50 each", firsts)
	}
	var heard warnings
	if all := must(Map(report.With(t.Context(), &heard), scene, scene)); len(all) > 1000 || !all[0].Tied ||
		!all[0].CutShort {
		t.Errorf("40,320 ties gave %d mappings, with the warnings %q", len(all), heard)
	}
}

func TestCapacityMeansWhatComplexityMeans(t *testing.T) {
	const runs = 120
	solved := func(schema, premises string, capacity int) (share float64) {
		for seed := range runs {
			best := must(Mapper{Capacity: capacity, Seed: seed}.Map(t.Context(), facts(schema), facts(premises)))[0]
			if best.Optimal {
				share += 1.0 / runs
			}
			if !best.Optimal && !best.Tied {
				t.Errorf("a wrong guess at capacity %d is not marked as tied", capacity)
			}
		}
		return share
	}
	for _, c := range []struct {
		schema, premises string
		guessing         float64 // the share of the first step's matches that are right
	}{
		{"r(top, mid) r(mid, low) r(top, low)", "r(y, z) r(x, y)", 1.0 / 3},
		{"r(a, b) r(b, c) r(c, d)", "r(y, z) r(w, x) r(x, y)", 0.5},
	} {
		load := must(Complexity(c.premises)).Dimensions
		if enough, less := solved(c.schema, c.premises, load), solved(c.schema, c.premises, load-1); enough < 0.999 ||
			math.Abs(less-c.guessing) > 0.12 {
			t.Errorf("%s: capacities %d and %d solve %.2f and %.2f", c.premises, load, load-1, enough, less)
		}
	}
	// One unambiguous fact lets a chain be segmented into binary steps.
	if share := solved("r(a, b) r(b, c) s(c, d)", "r(w, x) r(x, y) s(y, z)", 2); share < 0.999 {
		t.Errorf("a chain with an anchor was solved %.2f of the time", share)
	}
	expectErrors(t, map[string]error{
		"within a capacity of 2": errorOf(Mapper{Capacity: 2}.Map(t.Context(), facts("and(a, b, c)"),
			facts("and(x, y, z)"))),
	})
}

func TestHintsAreChecked(t *testing.T) {
	ctx, base, target := t.Context(), facts("chases(dog, cat)"), facts("directs(chief, clerk)")
	expectText(t, must(Mapper{Presume: []Pair{{"chases", "directs"}}}.Map(ctx, base, target))[0].Score, "0.5")
	expectErrors(t, map[string]error{
		`did you mean "chief"`:  errorOf(Mapper{Presume: []Pair{{"dog", "cheif"}}}.Map(ctx, base, target)),
		"the base's name first": errorOf(Mapper{Forbid: []Pair{{"chief", "dog"}}}.Map(ctx, base, target)),
		"one to one": errorOf(Mapper{Presume: []Pair{{"dog", "chief"}, {"cat", "chief"}}}.Map(ctx, base,
			target)),
		"expected two entities": errorOf(Mapper{Presume: []Pair{{"dog", "directs"}}}.Map(ctx, base, target)),
		"expected 0 to 1": errorOf(Mapper{Similar: []Likeness{{"chases", "directs", 7}}}.Map(ctx, base,
			target)),
		"analogy.NewACME()":       errorOf(ACME{Excitation: 0.04}.Map(ctx, base, target)),
		"analogy.NewPAM(vectors)": errorOf(PAM{}.Map(ctx, base, target)),
	})
}

func TestCeilingsDoNotFlatterCoinFlips(t *testing.T) {
	const runs = 20
	rng := rand.New(rand.NewPCG(1, 1))
	var fitted, heldOut, chance, learnt float64
	for range runs {
		var flips, lawful []relation.Fact
		for range 60 {
			var args []string
			for range 7 {
				args = append(args, fmt.Sprint(rng.IntN(2)))
			}
			flips = append(flips, relation.New("r", args...))
			lawful = append(lawful, relation.New("r", append(args[:6], fmt.Sprint(args[1] == args[4]))...))
		}
		c := must(Ceilings(t.Context(), flips))[4]
		fitted, heldOut, chance = fitted+c.Accuracy/runs, heldOut+c.HeldOut/runs, chance+c.Chance/runs
		learnt += must(Ceilings(t.Context(), lawful))[2].HeldOut / runs
	}
	if fitted < chance+0.15 || heldOut > chance+0.05 || learnt < 0.99 {
		t.Errorf("coin flips: fitted %.2f, held out %.2f, chance %.2f; a rule: held out %.2f", fitted, heldOut, chance,
			learnt)
	}
}

func TestATransferThatIsCutShortFavoursNoName(t *testing.T) {
	var source []relation.Fact
	var unseen []string
	for i := range 8 {
		source = append(source, relation.New("r", fmt.Sprint("cue", i), fmt.Sprint("response", i)))
		unseen = append(unseen, fmt.Sprintf("r(new%d, ?)", i))
	}
	result := must(Transfer(t.Context(), must(relation.Store(source)), Isomorph{Unseen: unseen}))
	for _, p := range result.Predictions {
		if !result.CutShort || math.Abs(p.Share-0.125) > 0.02 {
			t.Fatalf("got %+v, expected a share of an eighth", p)
		}
	}
}
