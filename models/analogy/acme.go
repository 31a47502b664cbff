package analogy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/acme"
	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
)

// ACME is Holyoak and Thagard's (1989) Analogical Constraint Mapping Engine, a Matcher. Start from NewACME.
//
// Every two propositions of the same shape make a group of units, which excite one another: one for the
// propositions, one for their relations and one for each pair of arguments. Units that would give an element
// two counterparts inhibit one another. In each cycle a unit of activation a sends max(a, 0), and
//
//	a ← a·(1 − Decay) + E·(Ceiling − a) + I·(a − Floor)
//
// where E and I ≤ 0 are its summed excitation and inhibition. An element's counterpart is given by its most
// active unit. These are our reading: a counterpart needs an activation above 0; a denied proposition lends
// no support to an affirmed one; a group's excitation is multiplied by its two facts' weights; and a mapping's score
// is the summed activation of the units that give propositions their counterparts.
type ACME struct {
	// Excitation is the weight that a group adds to each of its links: 0.1. The network often
	// oscillates at that value, and the paper allows anything from 0.01 to 0.12.
	Excitation float64
	// Cap is the most that a link's summed weight may be. It is +Inf, for no limit.
	Cap float64
	// Inhibition is the weight between rivals: −0.2.
	Inhibition float64
	// Identical is the constant input to a pair of identical relations: 0.1. Similar ones get their degree of it.
	Identical float64
	// Presumption is the constant input to a presumed pair: 0.3.
	Presumption float64
	// Importance is the constant input to every unit of an important element: 0.1.
	Importance float64
	// Decay is the share of its activation that a unit loses in a cycle: 0.1.
	Decay float64
	// Floor and Ceiling bound the activations: −0.99 and 0.99. Start is the first: 0.01.
	Floor, Ceiling, Start float64
	// Cycles is how many are run: 300.
	Cycles int
	// Tolerance is the movement below which the network has settled: 0.001.
	Tolerance float64

	// Commutative lists the symmetric relations, whose arguments pair in every order. That is our
	// reading. There are none at first: as published, even the parts of and(…) pair in order.
	Commutative []string
	// Similar lists relations that are alike by degree.
	Similar []Likeness
	// Presume lists pairs to favour, and Forbid pairs that get no unit. Besides entities and
	// relations, they may name propositions, as in "flow(tank, bucket)".
	Presume, Forbid []Pair
	// Important lists elements of the target, or failing that of the base, that should find a counterpart.
	Important []string
}

// NewACME returns ACME with the published values.
func NewACME() ACME {
	return ACME{Excitation: 0.1, Cap: math.Inf(1), Inhibition: -0.2, Identical: 0.1, Presumption: 0.3, Importance: 0.1,
		Decay: 0.1, Floor: -0.99, Ceiling: 0.99, Start: 0.01, Cycles: 300, Tolerance: 0.001}
}

// A Settling is one run of ACME's network. chart.Settling draws its units over cycles.
type Settling struct {
	// Settled says that no unit moved by the tolerance in the last cycle.
	Settled bool
	// SettledAt is the first cycle in which none did, or 0.
	SettledAt int
	// Movement is the most that a unit moved in the last cycle.
	Movement float64
	// Excitatory and Inhibitory count the links between units.
	Excitatory, Inhibitory int
	// Units come by kind, and then from the most active down.
	Units []Unit
	// Mapping is what the last activations say. An element whose best units tie has no counterpart in it.
	Mapping Mapping `table:"-"`
}

// A Unit of ACME stands for the hypothesis that two elements correspond.
type Unit struct {
	// Kind is "entity", "relation" or "proposition".
	Kind string
	// Base and Target are the elements.
	Base, Target string
	// Activation is that after the last cycle.
	Activation float64
	// Best says that the unit is active, and that no unit with its base is more so.
	Best bool
	// History has the activation at the start and after each cycle.
	History []float64 `table:"-"`
}

// Map runs the network and returns its one mapping. If it does not settle, Map warns and sets CutShort.
func (a ACME) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	s, err := a.run(ctx, base, target, false)
	if err != nil {
		return nil, err
	}
	return []Mapping{s.Mapping}, nil
}

// Run is Map with every unit and its history, of which there may be 50 million activations in all.
func (a ACME) Run(ctx context.Context, base, target []relation.Fact) (Settling, error) {
	return a.run(ctx, base, target, true)
}

func (a ACME) run(ctx context.Context, base, target []relation.Fact, record bool) (Settling, error) {
	const maxHistory = 50_000_000
	net, names, err := a.build(ctx, base, target)
	if err != nil {
		return Settling{}, err
	}
	s := Settling{Units: make([]Unit, len(net.Units))}
	var watch func([]float64)
	if record {
		if float64(len(s.Units))*float64(a.Cycles) > maxHistory {
			return Settling{}, fmt.Errorf("%d units over %d cycles are too many to record; lower Cycles, or use Map",
				len(s.Units), a.Cycles)
		}
		for u := range s.Units {
			s.Units[u].History = make([]float64, 0, a.Cycles+1)
		}
		watch = func(activations []float64) {
			for u, activation := range activations {
				s.Units[u].History = append(s.Units[u].History, activation)
			}
		}
	}
	out, err := net.Run(ctx, acme.Dynamics{Inhibition: a.Inhibition, Decay: a.Decay, Floor: a.Floor, Ceiling: a.Ceiling,
		Start: a.Start, Tolerance: a.Tolerance, Cycles: a.Cycles}, watch)
	if err != nil {
		return Settling{}, err
	}
	s.Settled, s.SettledAt, s.Movement = out.Movement < a.Tolerance, out.SettledAt, out.Movement
	s.Excitatory, s.Inhibitory = net.Links()
	for u, unit := range net.Units {
		pair := names.of(unit)
		s.Units[u] = Unit{kindNames[unit.Kind], pair[0], pair[1], out.Activations[u], false, s.Units[u].History}
	}
	s.readMapping()
	if s.Mapping.Cycles = s.SettledAt; !s.Settled {
		s.Mapping.Cycles, s.Mapping.CutShort = a.Cycles, true
		report.Warnf(ctx, "ACME did not settle: a unit still moved by %.2g in cycle %d, so the mapping is that of one "+
			"moment; try an Excitation below %v, or more Cycles", s.Movement, a.Cycles, a.Excitation)
	}
	if record {
		slices.SortFunc(s.Units, func(u, v Unit) int {
			return cmp.Or(slices.Index(kindNames, u.Kind)-slices.Index(kindNames, v.Kind),
				cmp.Compare(v.Activation, u.Activation), cmp.Compare(u.Base, v.Base), cmp.Compare(u.Target, v.Target))
		})
	}
	return s, s.Mapping.spellOut(ctx, base, target, a.Commutative)
}

var kindNames = []string{acme.Entity: "entity", acme.Relation: "relation", acme.Proposition: "proposition"}

// elementNames are by side, kind and number.
type elementNames [2][3][]string

func (n *elementNames) of(u acme.Unit) [2]string {
	return [2]string{n[0][u.Kind][u.Base], n[1][u.Kind][u.Target]}
}

func (a ACME) build(ctx context.Context, base, target []relation.Fact) (*acme.Network, *elementNames, error) {
	if err := a.validate(); err != nil {
		return nil, nil, err
	}
	sides, err := mapping.Outlines(ctx, base, target, a.Commutative)
	if err != nil {
		return nil, nil, err
	}
	warnOfMisspellings(ctx, "ACME.Commutative", a.Commutative, slices.Concat(sides[0].Relations, sides[1].Relations))
	var names elementNames
	var all [2][]string
	for side, o := range sides {
		names[side] = [3][]string{acme.Entity: o.Entities, acme.Relation: o.Relations}
		for _, p := range o.Propositions {
			names[side][acme.Proposition] = append(names[side][acme.Proposition], p.Fact.String())
		}
		all[side] = slices.Concat(names[side][:]...)
	}
	h, err := newHints(ctx, all, a.Similar, respellPairs(a.Presume), respellPairs(a.Forbid))
	if err == nil {
		err = h.checkRelations(sides)
	}
	if err != nil {
		return nil, nil, err
	}
	important := [2]map[string]bool{{}, {}}
	for _, name := range a.Important {
		if name = respell(name); slices.Contains(all[1], name) {
			important[1][name] = true
		} else if important[0][name] = true; !slices.Contains(all[0], name) {
			return nil, nil, fmt.Errorf("the Important list has %q, which is in neither analog%s",
				name, suggest.Clause(name, slices.Concat(all[1], all[0])))
		}
	}
	net, err := acme.Build(ctx, sides, a.Excitation, a.Cap, func(u acme.Unit) bool {
		return len(h.forbid) > 0 && slices.Contains(h.forbid, names.of(u))
	})
	if err != nil {
		return nil, nil, err
	}
	if len(net.Units) == 0 {
		return nil, nil, fmt.Errorf("%w in arity and nesting", ErrNoMatch)
	}
	unused := slices.Clone(h.presume)
	for u, unit := range net.Units {
		pair, bias := names.of(unit), 0.0
		if unit.Kind == acme.Relation && pair[0] == pair[1] {
			bias = a.Identical
		} else if unit.Kind == acme.Relation {
			bias = float64(a.Identical * h.similar[pair])
		}
		if slices.Contains(h.presume, pair) {
			bias, unused = bias+a.Presumption, slices.DeleteFunc(unused, func(p [2]string) bool { return p == pair })
		}
		if important[0][pair[0]] || important[1][pair[1]] {
			bias += a.Importance
		}
		net.Bias[u] = min(bias, a.Cap)
	}
	if len(unused) > 0 {
		return nil, nil, fmt.Errorf("cannot presume %s → %s: no two propositions of the same shape pair them",
			unused[0][0], unused[0][1])
	}
	return net, &names, nil
}

// respell writes a proposition as Fact.String does, and leaves any other name alone.
func respell(name string) string {
	if fact, err := relation.ParseQuery(name); err == nil {
		return fact.String()
	}
	return name
}

func respellPairs(pairs []Pair) (respelt []Pair) {
	for _, pair := range pairs {
		respelt = append(respelt, Pair{respell(pair.Base), respell(pair.Target)})
	}
	return respelt
}

func (a ACME) validate() error {
	const maxCycles, maxWeight = 1_000_000, 100
	if a.Cycles == 0 && a.Ceiling == 0 {
		return errors.New("this ACME has no parameters; start from analogy.NewACME(), and change its fields")
	}
	for _, field := range []struct {
		name             string
		value, low, high float64
	}{
		{"Excitation", a.Excitation, 0, maxWeight}, {"Cap", a.Cap, 0, math.Inf(1)},
		{"Inhibition", a.Inhibition, -maxWeight, 0}, {"Identical", a.Identical, 0, maxWeight},
		{"Presumption", a.Presumption, 0, maxWeight}, {"Importance", a.Importance, 0, maxWeight},
		{"Decay", a.Decay, 0, 1}, {"Floor", a.Floor, -1, 0}, {"Ceiling", a.Ceiling, 0, 1},
		{"Start", a.Start, a.Floor, a.Ceiling}, {"Cycles", float64(a.Cycles), 1, maxCycles},
		{"Tolerance", a.Tolerance, 0, 1},
	} {
		if !(field.value >= field.low && field.value <= field.high) {
			return fmt.Errorf("ACME.%s is %v; expected %v to %v", field.name, field.value, field.low, field.high)
		}
	}
	return nil
}

// readMapping marks the best units, and takes the counterparts and the score from them.
func (s *Settling) readMapping() {
	const sameActivation = 1e-6
	type element struct{ kind, name string }
	top, winners := map[element]float64{}, map[element]int{}
	for _, u := range s.Units {
		if u.Activation > 0 {
			top[element{u.Kind, u.Base}] = max(top[element{u.Kind, u.Base}], u.Activation)
		}
	}
	for i := range s.Units {
		u := &s.Units[i]
		base := element{u.Kind, u.Base}
		if u.Best = u.Activation > sameActivation && top[base]-u.Activation < sameActivation; u.Best {
			winners[base]++
		}
	}
	m := Mapping{Entities: map[string]string{}, Relations: map[string]string{}}
	for _, u := range s.Units {
		if u.Kind == kindNames[acme.Entity] {
			m.Strengths = append(m.Strengths, Correspondence{u.Base, u.Target, max(0, u.Activation)})
		}
		if !u.Best {
			continue
		}
		switch equals := winners[element{u.Kind, u.Base}]; {
		case u.Kind == kindNames[acme.Proposition]:
			m.Score += u.Activation / float64(equals)
		case equals > 1:
			m.Tied = true
		case u.Kind == kindNames[acme.Entity]:
			m.Entities[u.Base] = u.Target
		case u.Base != u.Target:
			m.Relations[u.Base] = u.Target
		}
	}
	s.Mapping = m
}
