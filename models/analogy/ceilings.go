package analogy

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
)

// A Ceiling is the best that can be done on a task by relating only some of its
// dimensions.
type Ceiling struct {
	// Dimensions is how many are related.
	Dimensions int
	// Places are the most useful ones, counting from 1.
	Places []int
	// Accuracy is the share of the items that the best rule on them gets right. The rule is
	// made from those same items, so with enough dimensions it fits even coin flips.
	Accuracy float64
	// HeldOut is the accuracy on each item of the places and the rule that are best for the other
	// items. An item whose values on those places no other item has is guessed, at Chance.
	// Leaving an item out tips a balanced design against it, so a figure below Chance is given as Chance.
	HeldOut float64 `recorded:"-"`
	// Chance is the accuracy of always giving the commonest response.
	Chance float64 `recorded:"-"`
	// Tied says that other places are as useful as these, which are the earliest.
	Tied bool `recorded:"-"`
}

// Ceilings measures a task's complexity from its items, for which each fact's
// last argument is the response and the others are the dimensions. Row k is for
// the rules that look at only k dimensions.
//
// If the items are all of a task, with its right answers, the first row with an Accuracy of 1 gives the
// number of dimensions that it requires. If they are a sample, or people's responses, set HeldOut against
// Chance. An item's weight is the number of times it occurs. There may be up to 12 dimensions.
func Ceilings(ctx context.Context, items []relation.Fact) ([]Ceiling, error) {
	coded, err := codeItems(items)
	if err != nil {
		return nil, err
	}
	dimensions := len(items[0].Args) - 1
	ceilings := make([]Ceiling, dimensions+1)
	chance := coded.tabulate(nil).right / coded.total
	for k := range ceilings {
		c, verdicts := Ceiling{Dimensions: k, Chance: chance}, make([]verdict, len(items))
		for _, places := range combin.Combinations(dimensions, k) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			rule := coded.tabulate(places)
			coded.holdOut(rule, chance, verdicts)
			if accuracy := rule.right / coded.total; ranking.Equal(accuracy, c.Accuracy) {
				c.Tied = true
			} else if accuracy > c.Accuracy {
				c.Places, c.Accuracy, c.Tied = places, accuracy, false
			}
		}
		for i := range c.Places {
			c.Places[i]++
		}
		for i, v := range verdicts {
			c.HeldOut += coded.weights[i] * v.credit / v.rules
		}
		c.HeldOut = max(chance, c.HeldOut/coded.total)
		ceilings[k] = c
	}
	return ceilings, nil
}

// codedItems have a number for each different value.
type codedItems struct {
	values  [][]int // by item and place; the response is last
	weights []float64
	total   float64
}

func codeItems(items []relation.Fact) (c codedItems, err error) {
	const maxDimensions = 12
	if len(items) == 0 || len(items[0].Args) < 2 || len(items[0].Args) > maxDimensions+1 {
		return c, fmt.Errorf("expected items with 1 to %d dimensions and then a response, "+
			"such as respond(black, triangle, yes)", maxDimensions)
	}
	numbers := map[string]int{}
	for i, item := range items {
		if err := item.Validate(); err != nil {
			return c, fmt.Errorf("item %d: %w", i+1, err)
		}
		if item.Relation != items[0].Relation || len(item.Args) != len(items[0].Args) || item.Weight() <= 0 {
			return c, fmt.Errorf("item %d is %v; expected a positive weight, and the relation and arity of %v",
				i+1, item, items[0])
		}
		values := make([]int, len(item.Args))
		for place, arg := range item.Args {
			values[place] = numberOf(numbers, arg.String())
		}
		c.values, c.weights, c.total = append(c.values, values), append(c.weights, item.Weight()), c.total+item.Weight()
	}
	return c, nil
}

func numberOf[K comparable](numbers map[K]int, key K) int {
	if _, known := numbers[key]; !known {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// A rule gives each cell, which is a combination of values in some places, its commonest response.
type rule struct {
	cellOf, responseOf []int       // by item
	counts             [][]float64 // by cell and response
	right              float64
}

func (c codedItems) tabulate(places []int) rule {
	r := rule{cellOf: make([]int, len(c.values)), responseOf: make([]int, len(c.values))}
	cells, responses := map[[12]int]int{}, map[[2]int]int{}
	for i, values := range c.values {
		var key [12]int
		for _, place := range places {
			key[place] = values[place]
		}
		cell := numberOf(cells, key)
		if cell == len(r.counts) {
			r.counts = append(r.counts, nil)
		}
		response, known := responses[[2]int{cell, values[len(values)-1]}]
		if !known {
			response, r.counts[cell] = len(r.counts[cell]), append(r.counts[cell], 0)
			responses[[2]int{cell, values[len(values)-1]}] = response
		}
		r.cellOf[i], r.responseOf[i] = cell, response
		r.counts[cell][response] += c.weights[i]
	}
	for _, counts := range r.counts {
		r.right += slices.Max(counts)
	}
	return r
}

// A verdict sums one item's credit under the rules that fit the other items best.
type verdict struct{ fit, credit, rules float64 }

// holdOut takes one occurrence of each item out of a rule in turn. Responses that tie share the credit.
func (c codedItems) holdOut(r rule, chance float64, verdicts []verdict) {
	var counts []float64
	for i, weight := range c.weights {
		whole, own := r.counts[r.cellOf[i]], r.responseOf[i]
		counts = append(counts[:0], whole...)
		counts[own] -= min(1, weight)
		most, credit, equals := slices.Max(counts), 0.0, 0.0
		for _, count := range counts {
			if ranking.Equal(count, most) {
				equals++
			}
		}
		if ranking.Equal(most, 0) {
			credit = chance
		} else if ranking.Equal(counts[own], most) {
			credit = 1 / equals
		}
		v := &verdicts[i]
		if fit := r.right - slices.Max(whole) + most; ranking.Equal(fit, v.fit) {
			v.credit, v.rules = v.credit+credit, v.rules+1
		} else if fit > v.fit {
			*v = verdict{fit, credit, 1}
		}
	}
}
