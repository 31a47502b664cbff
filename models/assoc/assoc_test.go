package assoc

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func figureOne() (source, isomorph Task) {
	source = ConditionalDiscrimination()
	return source, must(source.Isomorph("black", "green", "white", "blue", "triangle", "circle", "square", "cross"))
}

func TestLearningFollowsTheGradient(t *testing.T) {
	train, _, _ := UntrainedPlace("a", "b", "c")
	for _, learner := range []Learner{Elemental(), Configural(), Hidden(3), Hidden(3, 2), Recurrent(3)} {
		n := must(newNetwork(learner, train, nil, 1))
		l := lesson{n.stimulus(train[0].Cues), 1}
		loss := func() (sum float64) {
			for i, output := range n.forward(n.newPass(len(l.stimulus)), l.stimulus) {
				sum -= math.Log(math.Abs(indicator(i != l.target) - output))
			}
			return sum
		}
		rows := func(n *Network) [][]float64 {
			all := n.context.weights
			for _, layer := range n.layers {
				all = append(append(all, layer.bias), layer.weights...)
			}
			return all
		}
		stepped, p := n.clone(), n.newPass(len(l.stimulus))
		stepped.errors(p, l)
		stepped.backward(p, l.stimulus, 1, 1)
		for r, row := range rows(n) {
			for i, weight := range row {
				row[i] = weight + 1e-6
				above := loss()
				row[i] = weight - 1e-6
				slope := (above - loss()) / 2e-6
				if row[i] = weight; math.Abs(weight-rows(stepped)[r][i]-slope) > 1e-6 {
					t.Fatalf("%s: a weight moved by %v, against a slope of %v", learner.name(),
						rows(stepped)[r][i]-weight, slope)
				}
			}
		}
	}
}

// The ranges are around values computed independently, in Python.
func TestNoLearnerTransfers(t *testing.T) {
	source, isomorph := figureOne()
	design := Design{Learners: []Learner{Elemental(), Configural(), Hidden(8), Hidden(4, 4)}, Networks: 100, Seed: 1}
	expected := [][2]float64{{0, 0}, {1, 1}, {0.85, 1}, {0.95, 1}}
	for i, r := range must(Transfer(t.Context(), source, isomorph, design)) {
		if w := expected[i]; r.Learned < w[0] || r.Learned > w[1] || r.Transfer != 0 || r.Chance != 0.125 {
			t.Errorf("got %+v, expected learning within %v and no transfer", r, w)
		}
	}
	// 7% of these learn the source, and of those 0.04 transfer.
	bottleneck := Hidden(1, 4)
	bottleneck.RetrainInputsOnly = true
	r := must(Transfer(t.Context(), source, isomorph,
		Design{Learners: []Learner{bottleneck}, Networks: 300, Seed: 2}))[0]
	if math.Abs(r.Learned-0.07) > 0.04 || !(math.Abs(r.TransferIfLearned-0.04) < 0.035) {
		t.Errorf("got %+v", r)
	}
}

func TestTheMeasureCanSeeTransfer(t *testing.T) {
	source, _ := figureOne()
	// With the source as its own isomorph, every test with the original labels passes.
	if r := must(Transfer(t.Context(), source, source,
		Design{Learners: []Learner{Configural()}, Networks: 5}))[0]; r.Transfer != 0.5 {
		t.Errorf("got %+v", r)
	}
}

func TestTheNamesOfAnIsomorphsResponsesPlayNoPart(t *testing.T) {
	source, design := NegativePatterning(), Design{Learners: []Learner{Configural()}, Networks: 5}
	isomorph := must(source.Isomorph("light", "buzzer"))
	expected := must(Transfer(t.Context(), source, isomorph, design))
	if got := must(Transfer(t.Context(), source, must(isomorph.Isomorph("yes", "left", "no", "right")),
		design)); got[0] != expected[0] || got[0].Transfer == 0 {
		t.Errorf("got %+v, expected %+v", got, expected)
	}
	isomorph[0].Response = "yse"
	if _, err := Transfer(t.Context(), source, isomorph, design); err == nil ||
		!strings.Contains(err.Error(), `did you mean "yes"`) {
		t.Errorf("a misspelt response gave %v", err)
	}
}

func TestPatterningNeedsMoreThanElements(t *testing.T) {
	for _, task := range []Task{NegativePatterning(), TransversePatterning()} {
		rows := must(Generalize(t.Context(), task, task,
			Design{Learners: []Learner{Elemental(), Configural(), Hidden(8), Recurrent(8)}, Networks: 10}))
		if rows[0].Learned != 0 || rows[1].Learned != 1 || rows[2].Learned < 0.7 || rows[3].Learned < 0.7 {
			t.Errorf("%v: got %+v", task, rows)
		}
	}
}

func TestBackwardsIsAtChance(t *testing.T) {
	r := must(Backwards(t.Context(), ConditionalDiscrimination(),
		Design{Learners: []Learner{Hidden(8)}, Networks: 50}))[0]
	if r.Forwards < 0.9 || r.BySearch < 0.9 || math.Abs(r.Backwards-0.5) > 0.1 || r.Chance != 0.5 {
		t.Errorf("got %+v", r)
	}
}

func TestAFillerInAnUntrainedPlaceIsLost(t *testing.T) {
	train, test, _ := UntrainedPlace("Ann", "Bob", "Cy", "Di")
	r := must(Generalize(t.Context(), train, test, Design{Learners: []Learner{Hidden(8)}, Networks: 10}))[0]
	if len(train) != 18 || len(test) != 3 || r.Train < 0.95 || r.Test > r.Chance {
		t.Errorf("got %+v from %d and %d items", r, len(train), len(test))
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	design := Design{Learners: []Learner{Hidden(4)}, Networks: 1, Seed: 2}
	curve, n := must(Curves(t.Context(), NegativePatterning(), design)),
		must(Train(t.Context(), Hidden(4), NegativePatterning(), 2_000_000))
	if curve[5].Error != n.Curve[5] || curve[2000].Error != n.Curve[len(n.Curve)-1] ||
		must(n.Respond("light", ""))[0].Symbol != "yes" {
		t.Errorf("the curve is not that of %v", n)
	}
	design.Networks = 40
	parallel := must(Curves(t.Context(), NegativePatterning(), design))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !reflect.DeepEqual(parallel, must(Curves(t.Context(), NegativePatterning(), design))) {
		t.Error("one core gives other curves")
	}
}

func TestRefusals(t *testing.T) {
	ctx, task := t.Context(), ConditionalDiscrimination()
	n := must(Train(ctx, Configural(), task, 1))
	for expected, err := range map[string]error{
		"Learner.Rate is 0":    errorOf(Train(ctx, Learner{}, task, 1)),
		"item 5 has 1 cues":    errorOf(Train(ctx, Elemental(), append(task, Item{[]string{"a"}, "yes"}), 1)),
		"two responses":        errorOf(Train(ctx, Elemental(), task[:1], 1)),
		"expected 2":           errorOf(n.Respond("black")),
		"network has only":     errorOf(n.Retrain(ctx, TransversePatterning())),
		"one to one":           errorOf(task.Isomorph("black", "white")),
		"Design.Networks is 0": errorOf(Curves(ctx, task, Design{Learners: []Learner{Elemental()}})),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := Curves(ctx, task, Design{Learners: []Learner{Elemental()}, Networks: 9}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("a cancelled experiment gave %v", err)
	}
}
