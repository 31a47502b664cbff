package repl

import (
	"go/ast"
	"go/types"
	"slices"
	"time"

	"cogpad/repl/internal/check"
	"cogpad/repl/internal/fingerprint"
)

// Budgets of steps for one call of Fingerprints. A step takes some 30 ns.
const (
	usualBudget    = 200_000
	aliasBudget    = 5_000
	thoroughBudget = 3_000_000
)

// Fingerprints are the states of variables, by name. Equal states have equal fingerprints in any process, and
// "" is a state that is not known.
type Fingerprints map[string]string

// variables is what a session knows of its variables' states.
type variables struct {
	graph  fingerprint.Graph
	latest Fingerprints
	order  []string // the keys of latest, oldest first
}

func (s *Session) noteReach(code check.Checked) {
	if file, ok := code.Node.(*ast.File); ok {
		s.variables.graph.Add(fingerprint.Code{File: file, Info: code.Info, Statements: code.Shown, Lookup: s.front.Declares})
	}
}

// Fingerprints returns the states of the variables that the latest entry can have changed, and whether it may have
// changed any. It gives up on large values, unless thorough is set. It needs Options.TrackVariables.
func (s *Session) Fingerprints(thorough bool) (states Fingerprints, changed bool) {
	v := &s.variables
	budget, spare := usualBudget, aliasBudget
	if thorough {
		budget, spare = thoroughBudget, thoroughBudget
		// The goroutines of an entry that was stopped take a moment to end.
		for i := 0; i < 50 && !s.library.Machine.Idle(); i++ {
			time.Sleep(time.Millisecond)
		}
	}
	states = s.states(v.graph.Reached(), budget)
	mutated := false
	for name, state := range states {
		before, known := v.latest[name]
		changed = changed || state == "" || state != before
		mutated = mutated || known && state != before
		if !known {
			v.order = append(v.order, name)
		}
		v.latest[name] = state
	}
	// A variable that shares memory with one that has changed may have changed with it.
	for i := len(v.order) - 1; mutated && i >= 0 && spare > 0; i-- {
		name := v.order[i]
		if _, reached := states[name]; !reached {
			if state, _ := s.state(name, &spare); state != "" && state != v.latest[name] {
				states[name], v.latest[name] = state, state
			}
		}
		spare -= 20
	}
	return states, changed
}

// States returns the states of the named variables, however large. It leaves out those that are not declared.
func (s *Session) States(names []string) Fingerprints { return s.states(names, 100*thoroughBudget) }

func (s *Session) states(names []string, budget int) Fingerprints {
	states := Fingerprints{}
	for _, name := range names {
		share := budget/2 + 100 // so that one large value leaves something for the others
		budget -= share
		if state, isVariable := s.state(name, &share); isVariable {
			states[name] = state
		}
		budget = max(budget+share, 0)
	}
	return states
}

func (s *Session) state(name string, budget *int) (state string, isVariable bool) {
	s.linker.Lock()
	defer s.linker.Unlock()
	v, ok := s.front.Declares(name).(*types.Var)
	if !ok || v.Pkg().Path() != "main" {
		return "", false
	}
	if _, isFunc := v.Type().Underlying().(*types.Signature); isFunc && s.variables.graph.HidesState(name) {
		return "", true
	}
	// Loading an array or a struct copies it, so its size counts before it is looked at.
	if !s.library.Machine.Idle() || types.SizesFor("gc", "amd64").Sizeof(v.Type()) > 8*int64(*budget) {
		return "", true
	}
	return fingerprint.Of(s.linker.Value(v), budget), true
}

// Forget leaves the names undeclared, with all the functions, types and variables whose code uses them.
// It returns those others. It needs Options.TrackVariables.
func (s *Session) Forget(names []string) (others []string) {
	s.linker.Lock()
	defer s.linker.Unlock()
	for _, name := range s.variables.graph.Users(names) {
		if s.front.Declares(name) != nil && !slices.Contains(names, name) {
			others = append(others, name)
		}
		s.front.Forget(name)
	}
	return others
}
