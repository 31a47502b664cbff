package relation

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

func mustParse(t testing.TB, text string) []Fact {
	t.Helper()
	facts, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func expectError(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected one with %q", err, expected)
	}
}

func TestParseTakesTextAsPeopleTypeIt(t *testing.T) {
	expected := []Fact{New("loves", "John", "Zoé"), New("loves", "Tom", "Wendy")}
	for _, text := range []string{
		"loves(John, Zoé)\nloves(Tom, Wendy)",
		"\uFEFFloves(John,Zoé)\r\n\r\nloves(Tom,Wendy)\r\n",
		"# one\rloves(John, Zoé) // two\r% three\rloves(Tom, Wendy)#four",
		"loves( John ,\tZoe\u0301 ). loves (Tom,\u00a0Wendy);",
		`loves("John", 'Zoé'), “loves”(‘Tom’, Wendy) = 1.`,
		"loves(\n  John, # who\n  Zoé\n)\nloves(Tom, Wendy)",
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, expected) {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}

func TestParseReadsNestingWeightsAndOddSymbols(t *testing.T) {
	got := mustParse(t, `implies(>(?a, ?b), <(?b, ?a)) = 0.5 rains() = 0 =(C#, "a, \"b\"", O'Brien)`)
	expected := []Fact{
		Nest("implies", New(">", "?a", "?b"), New("<", "?b", "?a")).Weighted(0.5),
		New("rains").Weighted(0),
		New("=", "C#", `a, "b"`, "O'Brien"),
	}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestParseSaysWhereAndWhy(t *testing.T) {
	for text, expected := range map[string]string{
		"a(b)\r\nloves(John Mary)": `line 2, column 12: expected "," or ")", found "Mary"; ` +
			"a symbol with spaces",
		"loves(John, Mary\nloves(Tom, Sue)": `line 1, column 6: this "(" is not closed`,
		"\uFEFFé(a,,b)":                     `line 1, column 5: expected an argument, found ","`,
		"John loves Mary":                   `column 6: expected "(" after "John"`,
		"a(b))":                             `column 5: expected a fact`,
		`a("b)`:                             "column 3: this quotation is not closed",
		`a("")`:                             "cannot be empty",
		"a(?)":                              "only a query may",
		"a(b) = NaN":                        `expected a weight such as 0.5, found "NaN"`,
		"a(b) = 0,5":                        "decimal point",
		"a(caf\xe9)":                        "not UTF-8",
		strings.Repeat("a(", maxDepth+1):    "nested more than 10000 deep",
		"a(" + strings.Repeat("b,", 200000): "more than 100000 arguments",
	} {
		_, err := Parse(text)
		expectError(t, err, expected)
	}
}

func TestValidateRefusesMalformedFacts(t *testing.T) {
	loop := &Fact{Relation: "loop"}
	loop.Args = []Term{{Fact: loop}, {Fact: loop}}
	expectError(t, loop.Validate(), "nested more than")
	expectError(t, New("a", "").Validate(), "empty symbol in place 1")
	expectError(t, New("a", "?").Validate(), "blank in place 1")
	expectError(t, Fact{}.Validate(), "no relation")
	expectError(t, New("a", "b").Weighted(math.NaN()).Validate(), "weight NaN")
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a(b, c(d)) = 2\n", `"a b"('c\n', ?x). # z`, "=(%, .)", "a(“b”);"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		facts, err := Parse(text)
		if err != nil {
			if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line < 1 || syntax.Column < 1 {
				t.Fatalf("error without a position: %v", err)
			}
			return
		}
		var written strings.Builder
		for _, fact := range facts {
			if err := fact.Validate(); err != nil {
				t.Fatal(err)
			}
			fmt.Fprintln(&written, fact)
		}
		if again := mustParse(t, written.String()); !reflect.DeepEqual(again, facts) {
			t.Fatalf("%v was read back as %v", facts, again)
		}
	})
}
