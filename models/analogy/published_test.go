package analogy_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cogpad/models/analogy"
	"cogpad/models/relation"
	"cogpad/stdlib/host"
	"cogpad/stdlib/read"
)

// sharedData holds other people's files, which lie beside the checkout.
const sharedData = "../../../shared/data"

func published(t *testing.T) *host.Host {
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
	want := map[string]string{
		"Christopher": "Roberto", "Penelope": "Maria", "Andrew": "Pierro", "Christine": "Francesca", "Arthur": "Emilio", "Victoria": "Lucia",
		"James": "Marco", "Jennifer": "Angela", "Margaret": "Gina", "Charles": "Tomaso", "Colin": "Alfonso", "Charlotte": "Sophia",
	}
	translated := slices.Clone(italian)
	for i := range translated {
		translated[i].Relation += "-it"
	}
	recalled := must(must(must(relation.Store(english)).Lesion(0.7, 1)).Recall(ctx))
	for name, pair := range map[string][2][]relation.Fact{"plain": {english, italian}, "recalled": {recalled, italian}} {
		if best := must(analogy.Map(ctx, pair[0], pair[1]))[0]; !maps.Equal(best.Entities, want) || best.Tied || !best.Optimal {
			t.Errorf("%s: got %v, tied %v, optimal %v", name, best.Entities, best.Tied, best.Optimal)
		}
	}
	// Without the relations' names, swapping the sexes gives a second isomorphism.
	if both := must(analogy.Map(ctx, english, translated)); !both[1].Optimal || both[2].Optimal || !maps.Equal(both[0].Entities, want) && !maps.Equal(both[1].Entities, want) {
		t.Errorf("translated: got %v and %v", both[0].Entities, both[1].Entities)
	}
	got := must(analogy.Proportion(must(relation.Store(slices.Concat(english, italian))), "Christopher", "Arthur", "Roberto"))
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
		best := must(analogy.Map(t.Context(), must(read.Facts(h, "sme/"+c.Base+".dgr")), must(read.Facts(h, "sme/"+c.Target+".dgr"))))[0]
		entities := map[string]string{}
		for _, pair := range c.Mappings[0].Entities {
			entities[pair[0]] = pair[1]
		}
		var got, want []string
		for _, fact := range best.Inferences {
			got = append(got, fact.String())
		}
		for _, lisp := range c.Mappings[0].Inferences {
			want = append(want, strings.ReplaceAll(head.ReplaceAllString(skolem.ReplaceAllString(lisp, "?$1"), "$1("), " ", ", "))
		}
		slices.Sort(got)
		slices.Sort(want)
		if !maps.Equal(best.Entities, entities) || !slices.Equal(got, want) || best.Tied || best.CutShort {
			t.Errorf("%s: got %v with %v (tied %v, cut short %v), want %v with %v", c.Base, best.Entities, got, best.Tied, best.CutShort, entities, want)
		}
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
	if cosine := must(vectors.Cosine("man", "woman")); offset.Covered != 258 || offset.Right != 219 || math.Abs(cosine-0.76640) > 1e-5 {
		t.Errorf("got %+v and a cosine of %v", offset, cosine)
	}
}
