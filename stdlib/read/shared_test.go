package read

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/analogy"
	"cogpad/models/relation"
)

// The sums are those of pandas.read_csv, told each file's layout.
func TestHumanFiles(t *testing.T) {
	data := sharedData(t)
	for _, test := range []struct {
		file, column           string
		rows, columns, missing int
		sum                    float64
	}{
		{"digit_pairs.csv", "rt", 8784, 7, 0, 6032.8232},
		{"psychopy_export.csv", "ct_keyResp.rt", 433, 78, 289, 112.0596},
		{"against_five.txt", "V6", 19440, 7, 0, 12558077},
		{"testable_export.csv", "RT", 528, 34, 0, 309056},
		{"commented.xpd", "RT", 4, 4, 1, 1813},
	} {
		tab := must(Table(data.Host, "human/"+test.file))
		values := must(tab.Floats(test.column))
		present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
		if tab.Len() != test.rows || len(tab.Columns()) != test.columns || len(values)-len(present) != test.missing ||
			math.Abs(floats.Sum(present)-test.sum) > 1e-6 {
			t.Errorf("%s: %v, %d missing, sum %v; want %+v",
				test.file, tab, len(values)-len(present), floats.Sum(present), test)
		}
	}
	if len(data.warnings) > 0 {
		t.Errorf("warnings: %q", data.warnings)
	}
}

func TestPublishedFacts(t *testing.T) {
	data := sharedData(t)
	for _, test := range []struct {
		file  string
		count int
		among string
	}{
		{"relations/english.facts", 56, "aunt(Jennifer, Colin)"},
		{"sme/solar.dgr",
			12, "cause(and(greater(mass(sun), mass(planet)), attracts(sun, planet)), revolve-around(planet, sun))"},
		{"sme/ruther.dgr", 9, "opposite-sign(charge(nucleus), charge(electron))"},
		{"sme/swater.dgr", 11, "flow(beaker, vial, water, pipe)"},
		{"sme/ct5base.dgr", 3, "and(henry, bill, sally)"},
		{"sme/base-5.dgr", 53, "equals(success(attack(man1, karla)), f)"},
	} {
		facts := must(Facts(data.Host, test.file))
		if len(facts) != test.count || !slices.ContainsFunc(facts, func(f relation.Fact) bool {
			return f.String() == test.among
		}) {
			t.Errorf("%s: got %d facts, want %d with %s", test.file, len(facts), test.count, test.among)
		}
	}
}

func TestPublishedQuestionsAndVectors(t *testing.T) {
	data := sharedData(t)
	questions := must(Questions(data.Host, "relations/questions-words.txt"))
	if want := (analogy.Question{Section: "capital-common-countries", A: "Athens", B: "Greece", C: "Baghdad",
		D: "Iraq"}); len(questions) != 19544 || questions[0] != want {
		t.Errorf("got %d questions, from %v", len(questions), questions[0])
	}
	vectors := must(Vectors(data.Host, "vectors/word2vec-1000x300.txt"))
	man, woman := vectors["man"], vectors["woman"]
	if cosine := floats.Dot(man, woman) / floats.Norm(man, 2) / floats.Norm(woman, 2); len(vectors) != 1000 ||
		math.Abs(cosine-0.76640) > 5e-6 {
		t.Errorf("got %v, with cos(man, woman) = %v", vectors, cosine)
	}
}
