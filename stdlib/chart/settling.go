package chart

import (
	"errors"
	"fmt"
	"slices"

	"cogpad/internal/suggest"
	"cogpad/models/analogy"
)

// Settling draws the activations of ACME's units over cycles, with a panel for each of the named elements
// of the base and a line for each of its possible counterparts. With no names it draws the entities, up to 12.
func Settling(run analogy.Settling, elements ...string) Chart {
	const mostPanels = 12
	var entities, all []string
	for _, u := range run.Units {
		if all = append(all, u.Base); u.Kind == "entity" && !slices.Contains(entities, u.Base) {
			entities = append(entities, u.Base)
		}
	}
	if len(run.Units) == 0 || len(run.Units[0].History) == 0 {
		return Chart{err: errors.New("the run has no history; expected one from analogy.NewACME().Run")}
	}
	for _, name := range elements {
		if !slices.Contains(all, name) {
			return Chart{err: fmt.Errorf("no unit has %q for its base%s", name, suggest.Clause(name, all))}
		}
	}
	cycles := len(run.Units[0].History) - 1
	caption := fmt.Sprintf("The network had not settled after %d cycles.", cycles)
	if run.Settled {
		caption, cycles = fmt.Sprintf("The network settled in cycle %d.", run.SettledAt), lastMovement(run)
	}
	if len(elements) == 0 {
		if elements = entities; len(entities) > mostPanels {
			elements = entities[:mostPanels]
			caption += fmt.Sprintf(" These are the %d most active of %d entities.", mostPanels, len(entities))
		}
	}
	type point struct {
		Base, Target string
		Cycle        int
		Activation   float64
	}
	var points []point
	for _, name := range elements {
		for _, u := range run.Units {
			for cycle := 0; u.Base == name && cycle <= min(cycles, len(u.History)-1); cycle++ {
				points = append(points, point{u.Base, u.Target, cycle, u.History[cycle]})
			}
		}
	}
	return Line(points, "Cycle", "Activation").Split("Base").By("Target").YRange(-1, 1).Reference(0).
		noted(caption).described("ACME's units over cycles")
}

// lastMovement is a cycle by which every unit has long been too near its end for a picture to show a change.
func lastMovement(run analogy.Settling) int {
	const visible = 0.005
	last := run.SettledAt
	for _, u := range run.Units {
		for cycle, activation := range u.History {
			if gap := activation - u.Activation; gap > visible || gap < -visible {
				last = max(last, cycle)
			}
		}
	}
	return last + last/4
}
