package repl

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"time"

	"cogpad/repl/internal/check"
	"cogpad/repl/internal/fingerprint"
)

// Budgets of steps for one call of Fingerprints. A step takes some 30 ns.
const (
	usualBudget   = 200_000
	aliasBudget   = 5_000
	stoppedBudget = 60_000_000
	neededBudget  = 10 * stoppedBudget
	timePerStep   = 600 * time.Nanosecond // of the entry's own, which earns a step more
)

// A State is what is known of a variable after an entry.
type State struct {
	Sum     string `json:",omitempty"` // equal for equal values, in any process of one build; "" if it is not known
	Partial bool   `json:",omitempty"` // whether the value has parts that Sum cannot see, such as an open file
	Renewed bool   `json:",omitempty"` // whether the entry replaced such a part
	Fresh   bool   `json:"-"`          // whether the entry set it without any use of its earlier value
}

// Fingerprints are the states of variables, by name. The variables of imported source go under its name.
type Fingerprints map[string]State

// variables is what a session knows of its variables' states.
type variables struct {
	graph  fingerprint.Graph
	latest map[string]fingerprint.Print
	// The keys of latest, oldest first, by whether they have referred to other memory.
	referring, plain []string
}

func (s *Session) noteReach(code check.Checked) {
	if file, ok := code.Node.(*ast.File); ok {
		s.variables.graph.Add(fingerprint.Code{
			File: file, Info: code.Info, Statements: code.Shown, Lookup: s.front.Declares,
		})
	}
}

// An Effort says how much time large values deserve.
type Effort struct {
	Took    time.Duration // by the entry
	Stopped bool          // whether it was interrupted, so that nothing else can vouch for what it used
	Failed  bool          // whether it may not have got to all its assignments
	Needed  []string      // variables whose states are needed, however large
}

// Fingerprints returns the states of the variables that the latest entry can have changed, and whether it may have
// changed any. It needs Options.TrackVariables.
func (s *Session) Fingerprints(effort Effort) (states Fingerprints, changed bool) {
	v := &s.variables
	earned := int(min(effort.Took/timePerStep, stoppedBudget))
	budget, spare := usualBudget+earned, aliasBudget+earned/10
	if effort.Stopped {
		budget, spare = stoppedBudget, stoppedBudget/20
		// The goroutines of an entry that was stopped take a moment to end.
		for i := 0; i < 50 && !s.library.Machine.Idle(); i++ {
			time.Sleep(time.Millisecond)
		}
	}
	prints := s.prints(v.graph.Reached(), budget)
	missing := slices.DeleteFunc(slices.Clone(effort.Needed), func(name string) bool { return prints[name].Sum != "" })
	maps.Copy(prints, s.prints(missing, neededBudget))
	states = Fingerprints{}
	mutated, throughReference := effort.Stopped, effort.Stopped
	for _, name := range slices.Sorted(maps.Keys(prints)) {
		now := prints[name]
		before, known := v.latest[name]
		if now.Sum == "" || now != before {
			changed, mutated, throughReference = true, mutated || known, throughReference || known && now.Refers
		}
		states[name] = v.note(name, now)
	}
	for _, name := range v.graph.Fresh() {
		if state, ok := states[name]; ok && !effort.Failed {
			state.Fresh = true
			states[name] = state
		}
	}
	// A variable that shares memory with one that has changed may have changed with it.
	if mutated {
		changed = s.noteAliases(v.referring, states, spare) || changed
	}
	if throughReference {
		changed = s.noteAliases(v.plain, states, spare) || changed
	}
	return states, changed
}

// noteAliases adds to states those of the names that have changed, newest first, as far as the budget goes.
func (s *Session) noteAliases(names []string, states Fingerprints, budget int) (changed bool) {
	const stepsPerVariable = 40
	v := &s.variables
	for i := len(names) - 1; i >= 0 && budget > 0; i, budget = i-1, budget-stepsPerVariable {
		name := names[i]
		if _, reached := states[name]; reached {
			continue
		}
		share := budget / 2 // so that one large value leaves something for the others
		budget -= share
		if now, _ := s.print(name, &share); now.Sum != "" && now != v.latest[name] {
			changed = changed || v.latest[name].Sum != ""
			states[name] = v.note(name, now)
		}
		budget += share
	}
	return changed
}

func (v *variables) note(name string, now fingerprint.Print) State {
	before, known := v.latest[name]
	v.latest[name] = now
	if list := v.listFor(now); !known || list != v.listFor(before) && !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
	// What was too large to see before says nothing of what is new.
	renewed := now.Unseen != 0 && now.Unseen != before.Unseen && (!known || before.Sum != "")
	return State{Sum: now.Sum, Partial: now.Unseen != 0, Renewed: renewed}
}

func (v *variables) listFor(state fingerprint.Print) *[]string {
	if state.Refers {
		return &v.referring
	}
	return &v.plain
}

// States returns the states of the named variables, however large. It leaves out those that are not declared.
func (s *Session) States(names []string) Fingerprints {
	states := Fingerprints{}
	for name, now := range s.prints(names, neededBudget) {
		states[name] = State{Sum: now.Sum, Partial: now.Unseen != 0}
	}
	return states
}

func (s *Session) prints(names []string, budget int) map[string]fingerprint.Print {
	prints := map[string]fingerprint.Print{}
	for _, name := range names {
		share := budget/2 + 100 // so that one large value leaves something for the others
		budget -= share
		if now, isVariable := s.print(name, &share); isVariable {
			prints[name] = now
		}
		budget = max(budget+share, 0)
	}
	return prints
}

func (s *Session) print(name string, budget *int) (now fingerprint.Print, isVariable bool) {
	s.linker.Lock()
	defer s.linker.Unlock()
	var values []any
	for _, v := range variablesOf(s.front.Declares(name)) {
		// Loading an array or a struct copies it, so its size counts before it is looked at.
		if !s.library.Machine.Idle() || sizes.Sizeof(v.Type()) > 8*int64(*budget) {
			return fingerprint.Unknown, true
		}
		values = append(values, s.linker.Value(v))
	}
	if len(values) == 0 {
		return now, false
	}
	return fingerprint.Of(values, s.linker.Captured, budget), true
}

var sizes = types.SizesFor("gc", "amd64")

// variablesOf returns a session's variable, or all those of imported source and of the source that it imports.
func variablesOf(declared types.Object) (all []*types.Var) {
	switch declared := declared.(type) {
	case *types.Var:
		if declared.Pkg().Path() == "main" {
			all = append(all, declared)
		}
	case *types.PkgName:
		for i, packages := 0, []*types.Package{declared.Imported()}; i < len(packages); i++ {
			if !fingerprint.IsSource(packages[i]) {
				continue
			}
			for _, name := range packages[i].Scope().Names() {
				if v, ok := packages[i].Scope().Lookup(name).(*types.Var); ok {
					all = append(all, v)
				}
			}
			for _, imported := range packages[i].Imports() {
				if !slices.Contains(packages, imported) {
					packages = append(packages, imported)
				}
			}
		}
	}
	return all
}

// Forget leaves the names undeclared, with all the functions, types and variables whose code uses them.
// It returns those others. It needs Options.TrackVariables.
func (s *Session) Forget(names []string) (others []string) {
	holdsCode := map[string]bool{}
	users := s.variables.graph.Users(names, func(user, used string) bool {
		s.linker.Lock()
		v, isVariable := s.front.Declares(user).(*types.Var)
		s.linker.Unlock()
		if !isVariable || fingerprint.TypeNames(v.Type())[used] {
			return true
		}
		if _, known := holdsCode[user]; !known {
			now, _ := s.print(user, new(neededBudget))
			holdsCode[user] = now.Code || types.IsInterface(v.Type())
		}
		return holdsCode[user]
	})
	s.linker.Lock()
	defer s.linker.Unlock()
	for _, name := range users {
		if s.front.Declares(name) != nil && !slices.Contains(names, name) {
			others = append(others, name)
		}
		s.front.Forget(name)
	}
	return others
}
