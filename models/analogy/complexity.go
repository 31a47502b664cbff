package analogy

import (
	"errors"
	"fmt"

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
