package analogy_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cogpad/models/analogy"
	"cogpad/models/relation"
	"cogpad/stdlib/host"
	"cogpad/stdlib/read"
)

// sharedData holds other people's files, which lie beside the checkout.
const sharedData = "../../../shared/data"

func published(t testing.TB) *host.Host {
	dir, err := filepath.EvalSymlinks(sharedData)
	if err != nil {
		t.Skip("no ../shared/data")
	}
	h := must(host.New(host.Config{Dir: dir}))
	t.Cleanup(func() { h.Close() })
	return h
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestHintonsFamilies(t *testing.T) {
	h, ctx := published(t), t.Context()
	english, italian := must(read.Facts(h, "relations/english.facts")), must(read.Facts(h, "relations/italian.facts"))
	expected := map[string]string{
		"Christopher": "Roberto", "Penelope": "Maria", "Andrew": "Pierro", "Christine": "Francesca", "Arthur": "Emilio",
		"Victoria": "Lucia",
		"James":    "Marco", "Jennifer": "Angela", "Margaret": "Gina", "Charles": "Tomaso", "Colin": "Alfonso",
		"Charlotte": "Sophia",
	}
	translated := slices.Clone(italian)
	for i := range translated {
		translated[i].Relation += "-it"
	}
	recalled := must(must(must(relation.Store(english)).Lesion(0.7, 1)).Recall(ctx))
	for name, pair := range map[string][2][]relation.Fact{"plain": {english, italian},
		"recalled": {recalled, italian}} {
		if best := must(analogy.Map(ctx, pair[0], pair[1]))[0]; !maps.Equal(best.Entities, expected) || best.Tied ||
			!best.Optimal {
			t.Errorf("%s: got %v, tied %v, optimal %v", name, best.Entities, best.Tied, best.Optimal)
		}
	}
	// Without the relations' names, swapping the sexes gives a second isomorphism.
	if both := must(analogy.Map(ctx, english, translated)); len(both) != 2 || !both[1].Tied || both[0].Score != 0 ||
		!maps.Equal(both[0].Entities, expected) && !maps.Equal(both[1].Entities, expected) {
		t.Errorf("translated: got %v and %v", both[0].Entities, both[1].Entities)
	}
	got := must(analogy.Proportion(must(relation.Store(slices.Concat(english, italian))), "Christopher", "Arthur",
		"Roberto"))
	if fmt.Sprint(got) != "[{Emilio 1 true [father]} {Lucia 1 true [father]}]" {
		t.Errorf("got %v", got)
	}
}

func TestAgreementWithTheStructureMappingEngine(t *testing.T) {
	h := published(t)
	var cases []struct {
		Base, Target string
		Mappings     []struct {
			Entities   [][2]string
			Inferences []string
		}
	}
	must(0, json.Unmarshal(must(os.ReadFile(sharedData+"/sme/expected.json")), &cases))
	skolem, head := regexp.MustCompile(`\(:skolem ([^)]+)\)`), regexp.MustCompile(`\((\S+) `)
	for _, c := range cases {
		best := must(analogy.Map(t.Context(), must(read.Facts(h, "sme/"+c.Base+".dgr")),
			must(read.Facts(h, "sme/"+c.Target+".dgr"))))[0]
		entities := map[string]string{}
		for _, pair := range c.Mappings[0].Entities {
			entities[pair[0]] = pair[1]
		}
		var got, expected []string
		for _, fact := range best.Inferences {
			got = append(got, fact.String())
		}
		for _, lisp := range c.Mappings[0].Inferences {
			expected = append(expected, strings.ReplaceAll(head.ReplaceAllString(skolem.ReplaceAllString(lisp, "?$1"),
				"$1("),
				" ", ", "))
		}
		slices.Sort(got)
		slices.Sort(expected)
		if !maps.Equal(best.Entities, entities) || !slices.Equal(got, expected) || best.Tied || best.CutShort {
			t.Errorf("%s: got %v with %v (tied %v, cut short %v), expected %v with %v", c.Base, best.Entities, got,
				best.Tied, best.CutShort, entities, expected)
		}
	}
}

// The values are those of shared/reference/analogy.
func TestRetrievalOfPublishedStories(t *testing.T) {
	h, ctx := published(t), t.Context()
	story := map[string][]relation.Fact{}
	for _, path := range []string{"sme/base-5", "sme/ta-5", "analogy/stories/base-17", "analogy/stories/ta-17"} {
		story[filepath.Base(path)] = must(read.Facts(h, path+".dgr"))
	}
	for _, c := range []struct{ base, probe, expected string }{
		{"base-5", "ta-5", "0.7237 59 0.8295"}, {"base-17", "ta-5", "0.3826 3.5 0.0393"},
		{"base-17", "ta-17", "0.7605 82 0.8262"}, {"base-5", "ta-17", "0.4658 2.75 0.0338"},
		{"base-17", "base-5", "0.4945 4.5 0.0475"},
	} {
		library := must(analogy.NewLibrary(ctx, map[string][]relation.Fact{c.base: story[c.base]}))
		r := must(library.Retrieve(ctx, story[c.probe]))[0]
		if got := fmt.Sprintf("%.4f %v %.4f", r.Content, r.Score, r.Similarity); got != c.expected {
			t.Errorf("%s onto %s: got %s, expected %s", c.base, c.probe, got, c.expected)
		}
	}
	library := must(analogy.NewLibrary(ctx, map[string][]relation.Fact{"5": story["base-5"], "17": story["base-17"]}))
	for _, name := range []string{"5", "17"} {
		if got := must(library.Retrieve(ctx, story["ta-"+name])); len(got) != 1 || got[0].Name != name {
			t.Errorf("ta-%s retrieved %v", name, got)
		}
	}
}

func TestPAMOnPublishedVectors(t *testing.T) {
	model := analogy.NewPAM(must(read.Vectors(published(t), "analogy/verbal/vectors.txt")))
	base, target := []string{"chef", "knife", "kitchen"}, []string{"hospital", "doctor", "stethoscope"}
	for alpha, expected := range map[float64]string{
		0.1: "[0.311439 0.415008 0.273554] 1.204995", 1: "[0.306152 0.433246 0.260602] 2.260147",
	} {
		model.Alpha, model.Iterations = alpha, 1
		first := analogy.Support([]analogy.Mapping{must(model.MapWords(t.Context(), base, target))}, "chef", target)
		model.Iterations = 500
		last := must(model.MapWords(t.Context(), base, target))
		if got := fmt.Sprintf("%.6f %.6f", first, last.Score); got != expected ||
			fmt.Sprint(last.Entities) != "map[chef:doctor kitchen:hospital knife:stethoscope]" {
			t.Errorf("alpha %v: got %s and %v, expected %s", alpha, got, last.Entities, expected)
		}
	}
}

const acmeFixtures = "../reference/analogy/acme/"

func TestACMEMeetsItsFixtures(t *testing.T) {
	published(t)
	contents := func(name string) []byte { return must(os.ReadFile(filepath.Join(sharedData, acmeFixtures, name))) }
	var cases map[string]struct {
		Base, Target        string
		Parameters          json.RawMessage
		Presumed, Important [][]string
		Expected            struct {
			Units      int
			Excitatory int `json:"excitatory_links"`
			Inhibitory int `json:"inhibitory_links"`
			SettledAt  int `json:"settled_at"`
			Entities   map[string][]string
		}
	}
	must(0, json.Unmarshal(contents("cases.json"), &cases))
	for name, c := range cases {
		model := analogy.NewACME()
		if c.Parameters != nil {
			must(0, json.Unmarshal(c.Parameters, &model))
		}
		for _, unit := range c.Presumed {
			model.Presume = append(model.Presume, analogy.Pair{Base: unit[1], Target: unit[2]})
		}
		for _, element := range c.Important {
			model.Important = append(model.Important, element[1])
		}
		base, target := must(relation.Parse(string(contents(c.Base)))), must(relation.Parse(string(contents(c.Target))))
		s, e := must(model.Run(t.Context(), base, target)), c.Expected
		if len(s.Units) != e.Units || s.Excitatory != e.Excitatory || s.Inhibitory != e.Inhibitory ||
			s.SettledAt != e.SettledAt || s.Settled != (e.SettledAt > 0) || s.Mapping.CutShort == s.Settled {
			t.Errorf("%s: got %d units, %d and %d links, settled at %d; expected %+v",
				name, len(s.Units), s.Excitatory, s.Inhibitory, s.SettledAt, e)
		}
		activations := map[[3]string]float64{}
		for _, row := range must(csv.NewReader(bytes.NewReader(contents(name + ".csv"))).ReadAll())[1:] {
			activations[[3]string(row)] = must(strconv.ParseFloat(row[3], 64))
		}
		for _, u := range s.Units {
			if expected := activations[[3]string{u.Kind, u.Base, u.Target}]; math.Abs(u.Activation-expected) > 1e-6 {
				t.Errorf("%s: %s = %s has %v, expected %v", name, u.Base, u.Target, u.Activation, expected)
			}
		}
		for entity, best := range e.Entities {
			if got, has := s.Mapping.Entities[entity]; has != (len(best) == 1) || has && got != best[0] {
				t.Errorf("%s: %s maps to %q, expected %v", name, entity, got, best)
			}
		}
	}
}

var largeAnalogs = []struct {
	name, base, target string
	excitation         float64
	units, settledAt   int
}{
	{"Karla", "sme/base-5.dgr", "sme/ta-5.dgr", 0.04, 1420, 60},
	{"families", "relations/english.facts", "relations/italian.facts", 0.01, 3424, 59},
}

func TestACMEOnLargeAnalogs(t *testing.T) {
	h, model := published(t), analogy.NewACME()
	for _, c := range largeAnalogs {
		model.Excitation = c.excitation
		s := must(model.Run(t.Context(), must(read.Facts(h, c.base)), must(read.Facts(h, c.target))))
		if len(s.Units) != c.units || s.SettledAt != c.settledAt {
			t.Errorf("%s: %d units settled at %d, expected %d at %d", c.name, len(s.Units), s.SettledAt, c.units,
				c.settledAt)
		}
	}
}

func BenchmarkACME(b *testing.B) {
	h, model := published(b), analogy.NewACME()
	for _, c := range largeAnalogs {
		base, target := must(read.Facts(h, c.base)), must(read.Facts(h, c.target))
		model.Excitation = c.excitation
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(model.Map(b.Context(), base, target))
			}
		})
	}
}

func TestWordAnalogies(t *testing.T) {
	h := published(t)
	questions := must(read.Questions(h, "relations/questions-words.txt"))
	facts := analogy.QuestionFacts(questions)
	star := analogy.Summarize(must(analogy.Solve(t.Context(), must(relation.Store(facts)), questions)))[0]
	if len(facts) != 573 || star.Right != 19479 || star.Tied != 65 || star.Stored != 19544 {
		t.Errorf("%d facts gave %+v", len(facts), star)
	}
	vectors := must(read.Vectors(h, "vectors/word2vec-1000x300.txt"))
	offset := analogy.Summarize(must(analogy.Batch{LowerCase: true}.Offset(t.Context(), vectors, questions)))[0]
	if cosine := must(vectors.Cosine("man", "woman")); offset.Covered != 258 || offset.Right != 219 ||
		math.Abs(cosine-0.76640) > 1e-5 {
		t.Errorf("got %+v and a cosine of %v", offset, cosine)
	}
}
