package analogy

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cogpad/models/assoc"
	"cogpad/models/relation"
	"cogpad/models/tensor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func facts(text string) []relation.Fact { return must(relation.Parse(text)) }

func expectText(t *testing.T, got any, expected string) {
	t.Helper()
	if text := fmt.Sprint(got); text != expected {
		t.Errorf("got %s, expected %s", text, expected)
	}
}

func expectErrors(t *testing.T, cases map[string]error) {
	t.Helper()
	for expected, err := range cases {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}

const mothers = `mother-of(woman, baby) loves(woman, baby) feeds(woman, baby) larger(woman, baby)
	mother-of(mare, foal) feeds(mare, foal) larger(mare, foal) larger(mare, rabbit)`

func TestProportionCountsSharedRelations(t *testing.T) {
	mem := must(relation.Store(facts(mothers)))
	expectText(t, must(Proportion(mem, "woman", "baby", "mare")),
		"[{foal 3 false [feeds larger mother-of]} {rabbit 1 false [larger]}]")
	expectText(t, must(Proportion(mem, "baby", "woman", "mare")), "[]")
	faint := must(relation.Store(facts("r(a, b) = 0.25 r(c, s(d)) = 0.25")))
	expectText(t, must(Proportion(faint, "a", "b", "c")), "[{s(d) 0.0625 false [r]}]")
	expectErrors(t, map[string]error{
		`did you mean "mare"`: errorOf(Proportion(mem, "woman", "baby", "mere")),
		"no blank":            errorOf(Proportion(mem, "woman", "baby", "?")),
	})
}

func TestProportionIsTwoContractionsEvenAfterDamage(t *testing.T) {
	mem := must(must(relation.Options{Cutoff: math.Inf(-1)}.Store(facts(mothers))).Lesion(0.3, 1))
	units, vector := must(mem.Tensor(t.Context(), 2)), func(s string) []float64 { return must(mem.Vector(s)) }
	bundle := must(units.Contract(nil, vector("woman"), vector("baby"))).Values()
	completions := must(Proportion(mem, "woman", "baby", "mare"))
	for _, c := range completions {
		if expected := must(units.Contract(bundle, vector("mare"),
			vector(c.Symbol))).Values()[0]; math.Abs(c.Score-expected) > 1e-9 {
			t.Errorf("%s scores %v, expected %v", c.Symbol, c.Score, expected)
		}
	}
	expectText(t, len(completions), "5")
}

func TestBatchesSplitCreditAndHoldOut(t *testing.T) {
	mem := must(relation.Store(facts(mothers)))
	questions := []Question{{"x", "woman", "baby", "mare", "foal"}, {"x", "mare", "rabbit", "mare", "foal"},
		{"y", "woman", "baby", "mare", "rabbit"}, {"y", "a", "b", "c", "d"}}
	expectText(t, Summarize(must(Solve(t.Context(), mem, questions))),
		"[{all 4 3 3 1 1 1 0 0.5} {x 2 2 2 1 1 0 0 0.75} {y 2 1 1 0 0 1 0 0}]")
	expectText(t, Summarize(must(Batch{HoldOut: true}.Solve(t.Context(), mem, questions)))[0], "{all 4 3 0 0 0 3 0 0}")
	expectText(t, must(Batch{ExcludeCues: true}.Solve(t.Context(), mem, questions))[1].Answers, "[foal]")
	expectText(t, len(mem.Facts()), "8")
}

func TestOffset(t *testing.T) {
	vectors := tensor.Vectors{"man": {1, 0, 0}, "woman": {0, 1, 0}, "king": {9, 0, 9}, "queen": {0, 1, 1},
		"prince": {1, 0, 0.5}, "pad": {0, 0, 0}}
	got := must(Batch{LowerCase: true}.Offset(t.Context(), vectors,
		[]Question{{"", "Man", "Woman", "King", "Queen"}}))[0]
	expectText(t, []any{got.Answers, got.Credit}, "[[queen] 1]")
}

func TestTransferFromAnyFirstItem(t *testing.T) {
	for _, c := range []struct {
		task     assoc.Task
		renaming []string
		mappings int
	}{
		{assoc.ConditionalDiscrimination(),
			[]string{"black", "green", "white", "blue", "triangle", "circle", "square", "cross"}, 2},
		{assoc.TransversePatterning(), []string{"A", "rock", "B", "scissors", "C", "paper"}, 3},
		{assoc.NegativePatterning(), []string{"light", "buzz", "tone", "puff"}, 1},
	} {
		source, isomorph := must(relation.Store(c.task.Facts())), must(c.task.Isomorph(c.renaming...))
		for first := range isomorph {
			task := Isomorph{Seen: []relation.Fact{isomorph[first].Fact()}}
			var expected []Prediction
			for _, item := range slices.Delete(slices.Clone(isomorph), first, first+1) {
				task.Unseen, expected = append(task.Unseen, item.Query()),
					append(expected, Prediction{item.Query(), item.Response, 1})
			}
			if got := must(Transfer(t.Context(), source, task)); !reflect.DeepEqual(got.Predictions, expected) ||
				len(got.Mappings) != c.mappings {
				t.Errorf("after %v: got %+v", task.Seen, got)
			}
		}
	}
}

func TestTransferKeepsRivalsApart(t *testing.T) {
	source := must(relation.Store(assoc.ConditionalDiscrimination().Facts()))
	run := func(task Isomorph) Transferred { return must(Transfer(t.Context(), source, task)) }
	expectText(t, run(Isomorph{Unseen: []string{"respond(g, c, ?)"}}).Predictions,
		"[{respond(g, c, ?) no 0.5} {respond(g, c, ?) yes 0.5}]")
	relabelled := Isomorph{Seen: facts("press(g, c, left)"), Unseen: []string{"press(g, x, ?)", "press(b, x, ?)"}}
	expectText(t, run(relabelled).Mappings[0].Answers, "[[?yes] [left]]")
	relabelled.Free = []string{"right"}
	expectText(t, []any{run(relabelled).Predictions, len(run(relabelled).Mappings)},
		"[[{press(g, x, ?) right 1} {press(b, x, ?) left 1}] 4]")
	expectErrors(t, map[string]error{
		"not isomorphic": errorOf(Transfer(t.Context(), source,
			Isomorph{Seen: facts("respond(g, c, yes) respond(g, x, yes)"), Unseen: []string{"respond(b, x, ?)"}})),
		"exactly one": errorOf(Transfer(t.Context(), source, Isomorph{Unseen: []string{"respond(?, x, ?)"}})),
	})
}

func TestComplexity(t *testing.T) {
	expectText(t, must(Complexity("r(a, b)", "r(c, d)")), "{2 3 [2 2]}")
	expectText(t, must(Complexity("taller(a, b) taller(b, c)")), "{3 4 [3]}")
	expectText(t, must(Complexity("balance(2, 3, 3, 2)")), "{4 5 [4]}")
	expectText(t, must(Complexity("greater(moment(w, d), moment(v, e))")), "{2 3 [2]}")
	expectText(t, must(Ceilings(t.Context(), assoc.ConditionalDiscrimination().Facts())),
		"[{0 [] 0.5 0.5 0.5 false} {1 [1] 0.5 0.5 0.5 true} {2 [1 2] 1 0.5 0.5 false}]")
	expectText(t, must(Ceilings(t.Context(), facts("r(a, x, 1) r(b, x, 1) r(a, y, 2) r(b, y, 2)")))[1],
		"{1 [2] 1 1 0.5 false}")
}
