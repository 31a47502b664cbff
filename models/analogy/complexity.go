package analogy

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/stat/combin"

	"cogpad/models/relation"
)

// A Load is the relational complexity of a way of doing a task.
type Load struct {
	// Dimensions is the most that any step relates at once: 2 is binary, 3
	// ternary and 4 quaternary, which is about the adult limit.
	Dimensions int
	// Rank is that of the tensor which the step needs: one more, for the relation.
	Rank int
	// Steps has the dimensions of each step.
	Steps []int
}

// Complexity counts the dimensions that a task relates at once, after Halford,
// Wilson and Phillips (1998). Each step is the text of the facts that must be
// considered together:
//
//	analogy.Complexity("taller(a, b) taller(b, c)")              // ternary
//	analogy.Complexity("moment(w, d, m)", "greater(m, other)")   // segmented into two steps
//
// In our reading a step's dimensions are its different arguments, or the places
// of its widest fact if those are more. A nested fact is a chunk and counts once.
func Complexity(steps ...string) (Load, error) {
	if len(steps) == 0 {
		return Load{}, errors.New(`got no steps; expected at least one, such as "taller(a, b) taller(b, c)"`)
	}
	var load Load
	for i, step := range steps {
		facts, err := relation.Parse(step)
		if err == nil && len(facts) == 0 {
			err = errors.New("expected at least one fact")
		}
		if err != nil {
			return Load{}, fmt.Errorf("step %d: %w", i+1, err)
		}
		widest, arguments := 0, map[string]bool{}
		for _, fact := range facts {
			widest = max(widest, len(fact.Args))
			for _, arg := range fact.Args {
				arguments[arg.String()] = true
			}
		}
		load.Steps = append(load.Steps, max(widest, len(arguments)))
		load.Dimensions = max(load.Dimensions, load.Steps[i])
	}
	load.Rank = load.Dimensions + 1
	return load, nil
}

// A Ceiling is the best that can be done on a task by relating only some of its
// dimensions.
type Ceiling struct {
	// Dimensions is how many are related.
	Dimensions int
	// Places are the most useful ones, counting from 1; of equals, the earliest.
	Places []int
	// Accuracy is the share of the items that the best rule on them gets right.
	Accuracy float64
}

// Ceilings measures a task's complexity from its items, for which each fact's
// last argument is the response and the others are the dimensions. Row k has
// the best accuracy of any rule that looks at only k dimensions, so the first
// row with an accuracy of 1 gives the number that the task requires. Items
// count by their weights, and may have up to 12 dimensions.
func Ceilings(ctx context.Context, items []relation.Fact) ([]Ceiling, error) {
	const maxDimensions = 12
	if len(items) == 0 || len(items[0].Args) < 2 || len(items[0].Args) > maxDimensions+1 {
		return nil, fmt.Errorf("expected items with 1 to %d dimensions and then a response, such as respond(black, triangle, yes)", maxDimensions)
	}
	for i, item := range items {
		if err := item.Validate(); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		if item.Relation != items[0].Relation || len(item.Args) != len(items[0].Args) || item.Weight() <= 0 {
			return nil, fmt.Errorf("item %d is %v; expected a positive weight, and the relation and arity of %v", i+1, item, items[0])
		}
	}
	dimensions := len(items[0].Args) - 1
	ceilings := make([]Ceiling, dimensions+1)
	for k := range ceilings {
		for _, places := range combin.Combinations(dimensions, k) {
			if accuracy := bestRule(ctx, items, places); accuracy > ceilings[k].Accuracy+1e-12 {
				for i := range places {
					places[i]++
				}
				ceilings[k] = Ceiling{k, places, accuracy}
			}
		}
	}
	return ceilings, ctx.Err()
}

// bestRule gives each combination of values in the places its commonest response.
func bestRule(ctx context.Context, items []relation.Fact, places []int) float64 {
	counts, commonest := map[[2]string]float64{}, map[string]float64{}
	right, total := 0.0, 0.0
	for i := 0; i < len(items) && ctx.Err() == nil; i++ {
		var view []byte
		for _, place := range places {
			view = strconv.AppendQuote(view, items[i].Args[place].String())
		}
		key := [2]string{string(view), items[i].Args[len(items[i].Args)-1].String()}
		counts[key] += items[i].Weight()
		total += items[i].Weight()
		if gain := counts[key] - commonest[key[0]]; gain > 0 {
			right, commonest[key[0]] = right+gain, counts[key]
		}
	}
	return right / total
}
