package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Plan is compiled code, ready to run. Its names are declared already.
type Plan struct {
	Steps     []Step
	Functions []*ssa.Function // all that it declares, generic ones apart
	Notices   []string        // to be shown if it succeeds
	undo      []func()
	replaced  []replacement
	rewritten []*Definition // given another text
}

// A Step either runs a function or gives a definition another body.
type Step struct {
	Run        *ssa.Function
	Definition *Definition
	Body       *types.Func
}

// Undo takes back what the plan declared.
func (plan *Plan) Undo() {
	for _, undo := range slices.Backward(plan.undo) {
		undo()
	}
	plan.undo = nil
}

// compile runs f as one transaction.
func (p *Program) compile(f func()) (*Plan, *Problem) {
	plan := new(Plan)
	p.plan = plan
	defer func() { p.plan = nil }()
	if problem := attempt(f); problem != nil {
		plan.Undo()
		return nil, problem
	}
	plan.Notices = append(p.notices(), p.holderNotices()...)
	return plan, nil
}

// set assigns m[key] until the plan is undone.
func set[K comparable, V any](plan *Plan, m map[K]V, key K, value V) {
	old, had := m[key]
	m[key] = value
	plan.undo = append(plan.undo, func() {
		if m[key] = old; !had {
			delete(m, key)
		}
	})
}

func (plan *Plan) run(fn *ssa.Function) {
	plan.Steps = append(plan.Steps, Step{Run: fn})
	plan.declare(fn)
}

func (plan *Plan) declare(fn *ssa.Function) {
	if fn.TypeParams().Len() > 0 {
		return
	}
	plan.Functions = append(plan.Functions, fn)
	for _, literal := range fn.AnonFuncs {
		plan.declare(literal)
	}
}
