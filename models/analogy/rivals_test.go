package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"cogpad/internal/report"
	"cogpad/models/relation"
	"cogpad/models/rolefiller"
	"cogpad/models/tensor"
)

var family = tensor.Vectors{
	"woman": {1, 0, 1, 0}, "baby": {1, 0, 0, 1}, "mare": {0, 1, 1, 0}, "foal": {0, 1, 0, 1}, "rabbit": {-1, 1, 1, 1},
}

func TestEveryReasonerSolvesAndSuffers(t *testing.T) {
	product := func(a, b []float64) []float64 { return floats.MulTo(a, a, b) }
	questions := []Question{{A: "woman", B: "baby", C: "mare", D: "foal"}}
	for name, model := range map[string]relation.Reasoner{
		"STAR":          must(relation.Options{Code: tensor.Hadamard(8)}.Store(facts(mothers))),
		"role-filler":   must(rolefiller.Options{Scheme: rolefiller.Bound}.Store(facts(mothers))),
		"own binding":   must(rolefiller.Options{Scheme: rolefiller.Bound, Bind: product}.Store(facts(mothers))),
		"parallelogram": Offsets{Vectors: family},
		"direction":     Offsets{family, Direction},
		"distance":      Offsets{family, Distance},
	} {
		best := must(Proportion(model, "woman", "baby", "mare"))[0]
		rates := must(model.Rate("woman", "baby", "mare", []string{"rabbit", "foal"}))
		if best.Symbol != "foal" || math.Abs(rates[1]-best.Score) > 1e-9 || rates[0] >= rates[1] {
			t.Errorf("%s: got %v and the rates %v", name, best, rates)
		}
		credit := func(d relation.Damage) (mean float64) {
			for d.Seed = range 20 {
				mean += must(Solve(t.Context(), must(model.Damaged(t.Context(), d)), questions))[0].Credit / 20
			}
			return mean
		}
		if whole, noisy := credit(relation.Damage{}), credit(relation.Damage{Noise: 10}); whole < 0.999 || noisy > 0.7 {
			t.Errorf("%s: the credit is %.2f undamaged, and %.2f under heavy noise", name, whole, noisy)
		}
		if wiped := credit(relation.Damage{Deleted: 1}); wiped > 0.2+1e-9 || math.IsNaN(wiped) { // a guess among five
			t.Errorf("%s: the credit is %.2f with no units left", name, wiped)
		}
		expectErrors(t, map[string]error{`did you mean "foal"`: errorOf(model.Rate("woman", "baby", "mare",
			[]string{"foall"}))})
	}
}

func TestOffsetMeasuresByHand(t *testing.T) {
	v := tensor.Vectors{"a": {2, 0, 0}, "b": {0, 1, 0}, "c": {0, 0, 5}, "d": {0, 3, 0}}
	for measure, expected := range []float64{Parallelogram: 1 / math.Sqrt(3), Direction: 0.5,
		Distance: 1 - math.Sqrt2/2} {
		if got := must(Offsets{v, Measure(measure)}.Rate("a", "b", "c",
			[]string{"d"}))[0]; math.Abs(got-expected) > 1e-12 {
			t.Errorf("%v: got %v, expected %v", Measure(measure), got, expected)
		}
	}
}

var yard, office = facts("chases(dog, cat) chases(cat, mouse)"), facts("directs(chief, clerk) directs(clerk, intern)")

// The activations were computed independently, in Python.
func TestACMEOnAChain(t *testing.T) {
	s := must(NewACME().Run(t.Context(), yard, office))
	expectText(t, []any{len(s.Units), s.Excitatory, s.Inhibitory, s.Settled, s.SettledAt}, "[12 23 14 true 35]")
	for pair, expected := range map[Pair][]float64{
		{"chases", "directs"}: {0.02076, 0.02693805, 0.80571074},
		{"cat", "clerk"}:      {0.00688, 0.00865913, 0.80571074},
		{"cat", "chief"}:      {0.00594, 0.00461964, -0.45110426},
	} {
		h := s.Units[slices.IndexFunc(s.Units, func(u Unit) bool { return Pair{u.Base, u.Target} == pair })].History
		if got := []float64{h[1], h[2], h[300]}; floats.Distance(got, expected, math.Inf(1)) > 1e-8 {
			t.Errorf("%v: got %v, expected %v", pair, got, expected)
		}
	}
}

func TestACMESaysWhenItOscillatesOrTies(t *testing.T) {
	var heard warnings
	model := NewACME()
	model.Excitation = 3
	if m := must(model.Map(report.With(t.Context(), &heard), yard, office))[0]; !m.CutShort || len(heard) != 1 {
		t.Errorf("got cut short %v, and the warnings %q", m.CutShort, heard)
	}
	m := must(NewACME().Map(t.Context(), facts("r(a, b) s(b, c)"), facts("r(u, v) s(v, w) r(x, y) s(y, z)")))[0]
	if support := Support([]Mapping{m}, "a", []string{"u", "x"}); !m.Tied || len(m.Entities) > 0 ||
		support[0] != support[1] {
		t.Errorf("a symmetric target gave %v, with support %v", m.Entities, support)
	}
}

func TestEveryMatcherHeedsWhatItIsTold(t *testing.T) {
	alike := tensor.Vectors{}
	for i, word := range []string{"ann", "bob", "eve", "tom", "sue", "max"} {
		alike[word] = make([]float64, 6)
		alike[word][i] = 1
	}
	base := facts("loves(ann, bob)")
	models := func(presume, forbid []Pair) map[string]Matcher {
		acme, pam := NewACME(), NewPAM(alike)
		acme.Presume, acme.Forbid, pam.Presume, pam.Forbid = presume, forbid, presume, forbid
		return map[string]Matcher{"Mapper": Mapper{Presume: presume, Forbid: forbid}, "ACME": acme, "PAM": pam}
	}
	for _, c := range []struct {
		target          string
		presume, forbid []Pair
	}{
		{"not(loves(eve, tom)) loves(sue, max)", nil, nil},
		{"hates(eve, tom) loves(sue, max)", nil, nil},
		{"loves(eve, tom) loves(sue, max)", []Pair{{"bob", "max"}}, nil},
		{"loves(eve, tom) loves(sue, max)", nil, []Pair{{"ann", "eve"}}},
	} {
		for name, model := range models(c.presume, c.forbid) {
			mappings := must(model.Map(t.Context(), base, facts(c.target)))
			support := Support(mappings, "ann", []string{"eve", "sue"})
			if mappings[0].Entities["ann"] != "sue" || support[1] < support[0]-1e-6 || len(mappings[0].Steps) != 1 {
				t.Errorf("%s, %v: got %v with support %v", name, c, mappings[0].Entities, support)
			}
		}
	}
	acme := NewACME()
	acme.Similar = []Likeness{{"likes", "loves", 0.7}}
	expectText(t, must(acme.Map(t.Context(), base, facts("hates(eve, tom) likes(sue, max)")))[0].Entities["ann"], "sue")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, model := range models(nil, nil) {
		if _, err := model.Map(cancelled, base, base); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled, gave %v", name, err)
		}
	}
}

// Recall follows surface and soundness follows structure, as in Gentner, Rattermann and Forbus's second experiment.
func TestContentFollowsSurfaceAndSimilarityFollowsStructure(t *testing.T) {
	const events = "hunts(a, b) offers(b, c, a) spares(a, b)"
	const plot, otherPlot = " cause(offers(b, c, a), spares(a, b))", " cause(spares(a, b), hunts(a, b))"
	const looks, otherLooks = " man(a) old(a) bird(b) wild(b) soft(c)", " land(a) big(a) isle(b) weak(b) rare(c)"
	library := must(NewLibrary(t.Context(), map[string][]relation.Fact{
		"literal": facts(events + plot + looks), "surface": facts(events + otherPlot + looks),
		"analogy": facts(events + plot + otherLooks), "first-order": facts(events + otherPlot + otherLooks),
		"unrelated": facts("flows(p, q)"),
	}))
	probe := facts(events + plot + looks)
	expectText(t, must(library.Retrieve(t.Context(), probe)), "[{literal 1 7.25 1 false}]")
	library.Called, library.Chosen = 0, 0
	var rows []string
	for _, r := range must(library.Retrieve(t.Context(), probe)) {
		rows = append(rows, fmt.Sprintf("%s %.3f %.3f", r.Name, r.Content, r.Similarity))
	}
	// Of 9 propositions, 9 or 4 are shared by name. The self-scores are 7.25, and the matches 6, 4.75 and 3.5.
	expectText(t, rows, "[literal 1.000 1.000 analogy 0.444 0.828 surface 1.000 0.724 first-order 0.444 0.552]")
	library.Matcher = NewACME()
	expectText(t, must(library.Retrieve(t.Context(), probe))[0].Similarity, "1")
}

func TestRetrievalIsMappingEveryCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		story := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) relation.Fact {
			return factOfDepth(2).Draw(t, "fact").Weighted(rapid.SampledFrom([]float64{1, 1, 0.5, 2}).Draw(t, "weight"))
		}), 1, 6)
		cases := rapid.MapOfN(rapid.StringMatching("[a-z]"), story, 1, 8).Draw(t, "cases")
		probe, library := story.Draw(t, "probe"), must(NewLibrary(t.Context(), cases))
		library.Called, library.Chosen = 0, rapid.SampledFrom([]float64{0.5, 0.9, 1}).Draw(t, "chosen")
		score := func(base, target []relation.Fact) float64 {
			mappings, _ := Map(t.Context(), base, target)
			return append(scoresOf(mappings), 0)[0]
		}
		expected, best := map[string]float64{}, 0.0
		for name, facts := range cases {
			expected[name] = min(1, 2*score(facts, probe)/(score(facts, facts)+score(probe, probe)))
			best = max(best, expected[name])
		}
		maps.DeleteFunc(expected, func(_ string, s float64) bool { return s == 0 || s < library.Chosen*best-1e-9 })
		got := must(library.Retrieve(t.Context(), probe))
		wrong := func(r Reminding) bool { return math.Abs(r.Similarity-expected[r.Name]) > 1e-6 }
		if len(got) != len(expected) || slices.ContainsFunc(got, wrong) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	})
}

// randomStory has 20 events among 6 characters, and 8 causes, out of the given number of relations.
func randomStory(rng *rand.Rand, relations int) (story []relation.Fact) {
	for range 20 {
		story = append(story, relation.New(fmt.Sprint("r", rng.IntN(relations)), fmt.Sprint(rng.IntN(6)),
			fmt.Sprint(rng.IntN(6))))
	}
	for range 8 {
		story = append(story, relation.Nest("cause", story[rng.IntN(20)], story[rng.IntN(20)]))
	}
	return story
}

// No story is the probe's analog, so thousands pass the first stage: with 5 relations, three in four do.
func BenchmarkRetrieve(b *testing.B) {
	for _, relations := range []int{200, 30, 5} {
		rng, cases := rand.New(rand.NewPCG(1, 1)), map[string][]relation.Fact{}
		for i := range 10_000 {
			cases[fmt.Sprint(i)] = randomStory(rng, relations)
		}
		probe := randomStory(rng, relations)
		library := must(NewLibrary(b.Context(), cases))
		b.Run(fmt.Sprint("relations=", relations), func(b *testing.B) {
			for b.Loop() {
				must(library.Retrieve(b.Context(), probe))
			}
		})
	}
}
