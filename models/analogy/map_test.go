package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
	"cogpad/models/relation"
)

var (
	water = facts("cause(greater(pressure(beaker), pressure(vial)), flow(beaker, vial, water, pipe)) " +
		"liquid(water) full(tap)  feeds(tap, beaker)")
	heat = facts("greater(temperature(coffee), temperature(ice)) flow(coffee, ice, heat, bar) liquid(coffee)")
)

func TestSystemsOfRelationsBeatAppearance(t *testing.T) {
	mappings := must(Map(t.Context(), water, heat))
	best := mappings[0]
	expectText(t, best.Entities, "map[beaker:coffee pipe:bar vial:ice water:heat]")
	expectText(t, best.Relations, "map[pressure:temperature]")
	expectText(t, best.Inferences, "[cause(greater(temperature(coffee), temperature(ice)), flow(coffee, ice, heat, "+
		"bar)) feeds(?tap, coffee) liquid(heat)]")
	expectText(t, []any{best.Score, best.Optimal, best.CutShort, best.Tied, len(best.Steps)}, "[6 true false false 4]")
	expectText(t, []any{len(mappings), mappings[1].Entities, mappings[1].Optimal}, "[2 map[water:coffee] false]")
}

func TestCapacityHidesWideRelations(t *testing.T) {
	expectText(t, must(Mapper{Capacity: 3}.Map(t.Context(), water, heat))[0].Entities, "map[beaker:coffee vial:ice]")
	expectText(t, must(Mapper{Capacity: 1}.Map(t.Context(), water, heat))[0].Entities, "map[water:coffee]")
}

func TestOptionsOfMatching(t *testing.T) {
	ctx := t.Context()
	base, target := facts("near(a, b) red(a) on(a, c)"), facts("near(x, y) red(y) above(y, z)")
	expectText(t, must(Map(ctx, base, target))[0].Entities, "map[a:x b:y]")
	expectText(t, must(Mapper{Commutative: []string{"near"}}.Map(ctx, base, target))[0].Entities, "map[a:y b:x]")
	expectText(t, must(Mapper{Commutative: []string{"near"}, AnyRelation: true}.Map(ctx, base, target))[0].Relations,
		"map[on:above]")
	expectText(t, must(Map(ctx, facts("near(a, b) red(a) = 9"), target))[0].Entities, "map[a:y]")
	expectText(t, must(Map(ctx, facts("padre(a, b) padre(b, c)"), facts("father(y, z) father(x, y)")))[0].Entities,
		"map[a:x b:y c:z]")
	tied := must(Mapper{Mappings: 1}.Map(ctx, facts("r(a, b)"), facts("r(w, x) r(y, z)")))
	expectText(t, []any{len(tied), tied[0].Tied}, "[2 true]")
	expectErrors(t, map[string]error{
		"in the target, there are no facts": errorOf(Map(ctx, base, nil)),
		"no proposition of the base":        errorOf(Map(ctx, facts("r(a, a)"), facts("r(x, y)"))),
		"within a capacity of 1":            errorOf(Mapper{Capacity: 1}.Map(ctx, facts("r(a, b)"), facts("r(x, y)"))),
	})
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := Map(cancelled, base, target); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}

func rename(f relation.Fact, name func(string) string) relation.Fact {
	f.Args = slices.Clone(f.Args)
	for i, arg := range f.Args {
		if arg.Fact != nil {
			f.Args[i].Fact = new(rename(*arg.Fact, name))
		} else {
			f.Args[i].Symbol = name(arg.Symbol)
		}
	}
	return f
}

// normal writes a fact with the arguments of and in order.
func normal(f relation.Fact, visit func(relation.Fact, string)) string {
	var args []string
	for _, arg := range f.Args {
		if args = append(args, arg.Symbol); arg.Fact != nil {
			args[len(args)-1] = normal(*arg.Fact, visit)
		}
	}
	if f.Relation == "and" {
		slices.Sort(args)
	}
	text := f.Relation + "(" + strings.Join(args, ",") + ")"
	visit(f, text)
	return text
}

func propositions(facts []relation.Fact) map[string]relation.Fact {
	all := map[string]relation.Fact{}
	for _, f := range facts {
		normal(f, func(part relation.Fact, text string) { all[text] = part })
	}
	return all
}

// everyMapping tries every partial one-to-one mapping of the entities a to d,
// and returns the scores of those that are part of no other.
func everyMapping(base, target []relation.Fact) []float64 {
	// Mapping the base onto itself gives each proposition's score.
	worth, present := map[string]float64{}, propositions(target)
	for _, step := range must(Mapper{Functions: []string{}}.Map(context.Background(), base, base))[0].Steps {
		worth[normal(step.Base, func(relation.Fact, string) {})] = step.Score
	}
	scores, parts := map[[4]byte]float64{}, propositions(base)
	for code := range 625 {
		image := [4]byte{"-abcd"[code%5], "-abcd"[code/5%5], "-abcd"[code/25%5], "-abcd"[code/125]}
		if named := strings.ReplaceAll(string(image[:]), "-",
			""); len(slices.Compact(slices.Sorted(slices.Values([]byte(named))))) < len(named) {
			continue
		}
		score, used := 0.0, [4]byte{'-', '-', '-', '-'}
		for text, part := range parts {
			with := used
			moved := rename(part, func(s string) string {
				with[s[0]-'a'] =
					image[s[0]-'a']
				return string(image[s[0]-'a'])
			})
			if _, ok := present[normal(moved, func(relation.Fact, string) {})]; ok {
				score, used = score+worth[text], with
			}
		}
		if score > 0 {
			scores[used] = score
		}
	}
	var maximal []float64
	for mapping, score := range scores {
		contains := func(other [4]byte) bool {
			for i := range other {
				if mapping[i] != '-' && mapping[i] != other[i] {
					return false
				}
			}
			return other != mapping
		}
		if !slices.ContainsFunc(slices.Collect(maps.Keys(scores)), contains) {
			maximal = append(maximal, score)
		}
	}
	slices.Sort(maximal)
	slices.Reverse(maximal)
	return maximal
}

func factOfDepth(depth int) *rapid.Generator[relation.Fact] {
	return rapid.Custom(func(t *rapid.T) relation.Fact {
		name := rapid.SampledFrom([]string{"f", "g", "r", "r", "s", "and"}).Draw(t, "relation")
		f := relation.Fact{Relation: name,
			Args: make([]relation.Term, map[string]int{"f": 1, "g": 1, "r": 2, "s": 2, "and": 3}[name])}
		for i := range f.Args {
			if depth > 0 && rapid.IntRange(0, 4).Draw(t, "nest") == 4 {
				f.Args[i].Fact = new(factOfDepth(depth-1).Draw(t, "nested"))
			} else {
				f.Args[i].Symbol = rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "entity")
			}
		}
		return f
	})
}

func drawAnalogs(t *rapid.T) (base, target []relation.Fact) {
	some := rapid.SliceOfN(factOfDepth(2), 1, 6)
	shared := some.Draw(t, "shared")
	return slices.Concat(shared, some.Draw(t, "base")), slices.Concat(shared, some.Draw(t, "target"))
}

func scoresOf(mappings []Mapping) (scores []float64) {
	for _, m := range mappings {
		scores = append(scores, m.Score)
	}
	return scores
}

func TestMapAgreesWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, target := drawAnalogs(t)
		count := rapid.SampledFrom([]int{1, 3, 100}).Draw(t, "mappings")
		got, expected := must(Mapper{Functions: []string{}, Mappings: count}.Map(t.Context(), base, target)),
			everyMapping(base, target)
		for count < len(expected) && expected[count] == expected[count-1] { // a tie is never split
			count++
		}
		if !slices.Equal(scoresOf(got), expected[:min(count, len(expected))]) || got[0].CutShort || !got[0].Optimal {
			t.Fatalf("got scores %v, expected %v", scoresOf(got), expected)
		}
	})
}

func TestOrderAndSpellingDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, target := drawAnalogs(t)
		names := rapid.Permutation([]string{"w", "x", "y", "z"}).Draw(t, "names")
		respell := func(s string) string { return names[s[0]-'a'] }
		var other []relation.Fact
		for _, f := range rapid.Permutation(base).Draw(t, "order") {
			other = append(other, rename(f, respell))
		}
		mapper := Mapper{AnyRelation: rapid.Bool().Draw(t, "any relation")}
		a, b := must(mapper.Map(t.Context(), base, target)),
			must(mapper.Map(t.Context(), other, rapid.Permutation(target).Draw(t, "target order")))
		if !slices.Equal(scoresOf(a), scoresOf(b)) {
			t.Fatalf("scores %v became %v", scoresOf(a), scoresOf(b))
		}
		for entity, partner := range a[0].Entities {
			if !a[0].Tied && b[0].Entities[respell(entity)] != partner {
				t.Fatalf("%v became %v", a[0].Entities, b[0].Entities)
			}
		}
	})
}

// disguised draws a knowledge base, and a copy with other names that lacks a share of the facts.
func disguised(count, entities, relations int, lost float64) (base, target []relation.Fact, truth map[string]string) {
	rng, truth := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i, j := range rng.Perm(entities) {
		truth[fmt.Sprint("e", i)] = fmt.Sprint("x", j)
	}
	for range count {
		f := relation.New(fmt.Sprint("r", rng.IntN(relations)), fmt.Sprint("e", rng.IntN(entities)),
			fmt.Sprint("e", rng.IntN(entities)))
		if base = append(base, f); rng.Float64() >= lost {
			target = append(target, rename(f, func(s string) string { return truth[s] }))
		}
	}
	return base, target, truth
}

func shareRight(m Mapping, truth map[string]string) float64 {
	right := 0
	for entity, partner := range m.Entities {
		if truth[entity] == partner {
			right++
		}
	}
	return float64(right) / float64(len(truth))
}

func TestLargeKnowledgeBasesAreRecovered(t *testing.T) {
	for _, lost := range []float64{0, 0.2} {
		base, target, truth := disguised(3000, 300, 5, lost)
		best := must(Mapper{Effort: 3_000_000}.Map(t.Context(), base, target))[0]
		if shareRight(best, truth) != 1 || !best.Optimal {
			t.Errorf("with %v lost: %v right, optimal %v", lost, shareRight(best, truth), best.Optimal)
		}
	}
}

func TestTiesAreFoundInLargeSymmetricAnalogs(t *testing.T) {
	var star, ring []relation.Fact
	for i := range 500 {
		star = append(star, relation.New("r", "hub", fmt.Sprint(i)))
		ring = append(ring, relation.New("r", fmt.Sprint(i), fmt.Sprint((i+1)%500)))
	}
	for _, facts := range [][]relation.Fact{star, ring} {
		if best := must(Mapper{Effort: 100_000}.Map(t.Context(), facts, facts))[0]; best.Score != 500 || !best.Tied {
			t.Errorf("%v…: score %v, tied %v", facts[0], best.Score, best.Tied)
		}
	}
}

func TestAHardSearchSaysThatItWasCutShort(t *testing.T) {
	all, _, _ := disguised(400, 40, 1, 0)
	if best := must(Mapper{Effort: 10_000}.Map(t.Context(), all[:200], all[200:]))[0]; !best.CutShort || best.Optimal ||
		best.Score == 0 {
		t.Errorf("got score %v, cut short %v, optimal %v", best.Score, best.CutShort, best.Optimal)
	}
}

type warnings []string

func (w *warnings) Progress(string, int, int) {}
func (w *warnings) Warn(message string)       { *w = append(*w, message) }

func TestAMisspeltOptionIsPointedOut(t *testing.T) {
	facts := must(relation.Parse("greater(pressure(a), pressure(b)) touches(a, b)"))
	var heard warnings
	must(Mapper{Functions: []string{"presure", "voltage"},
		Commutative: []string{"touches", "touched"}}.Map(report.With(t.Context(), &heard), facts, facts))
	if len(heard) != 1 || !strings.Contains(heard[0], `did you mean "pressure"`) {
		t.Errorf("warned %q", heard)
	}
}

func BenchmarkMap(b *testing.B) {
	for _, c := range []struct {
		facts, entities, relations int
		lost                       float64
	}{{1000, 100, 10, 0}, {10_000, 1000, 10, 0}, {100_000, 10_000, 10, 0}, {10_000, 1000, 10, 0.2}, {1000, 200, 1, 0.1},
		{10_000, 100, 25, 0.3}, {3000, 2000, 3, 0}} {
		b.Run(fmt.Sprintf("facts=%d/entities=%d/relations=%d/lost=%v", c.facts, c.entities, c.relations, c.lost),
			func(b *testing.B) {
				base, target, truth := disguised(c.facts, c.entities, c.relations, c.lost)
				var best Mapping
				for b.Loop() {
					best = must(Map(b.Context(), base, target))[0]
				}
				b.ReportMetric(shareRight(best, truth), "right")
				b.ReportMetric(best.Score/float64(len(propositions(target))), "matched")
			})
	}
}
