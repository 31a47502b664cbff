// Package rolefiller has the rivals of the tensor memory: representations that
// bind each argument to a role, such as lover or loved, and not to the other
// arguments. They answer the same Score and Ask as a relation.Memory.
//
// Wilson, Halford and Phillips object that once loves(John, Mary) and
// loves(Tom, Wendy) are added together, nothing says whom John loves. That is
// true of TensorSum and ConvolutionSum, and not of Bound and Separate.
package rolefiller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
	"cogpad/models/relation"
)

// A Scheme is a way to bind and combine facts. In each, a role belongs to one
// place of one relation, and a nested fact is a filler like any symbol.
type Scheme int

const (
	// TensorSum adds role ⊗ filler over every place of every fact, on orthonormal
	// vectors, after Smolensky. A fact scores the strength of its weakest binding,
	// which is our reading and the most selective one.
	TensorSum Scheme = iota
	// ConvolutionSum is the same sum with role ⊛ filler, by circular convolution,
	// after Plate. It has a fixed number of units, and is noisy.
	ConvolutionSum
	// Bound convolves a fact's relation and arguments into one vector, and adds
	// those. Each place has its own vectors, which keeps the order of arguments.
	// It is the rival's best form: a compressed tensor, with noise of about
	// √(facts/units) in a score.
	Bound
	// Separate keeps one ConvolutionSum vector for each fact and never adds them,
	// so its units grow with the facts. A fact scores its best match among them.
	Separate
)

// String names the scheme.
func (s Scheme) String() string {
	if s < TensorSum || s > Separate {
		return fmt.Sprintf("Scheme(%d)", int(s))
	}
	return [...]string{"TensorSum", "ConvolutionSum", "Bound", "Separate"}[s]
}

// Options choose a rival. The zero value is the one that the paper criticises.
type Options struct {
	// Scheme is TensorSum, the default, ConvolutionSum, Bound or Separate.
	Scheme Scheme
	// Length is the number of units in a convolved vector, from 2 to 65,536. The
	// default is 1,024. TensorSum takes as many as it needs.
	Length int
	// Seed picks the vectors to convolve. They are random and unitary, so that
	// unbinding one binding is exact.
	Seed int
	// Cutoff is the score that an answer must exceed. Left at 0 it is half the
	// least positive weight, so usually 0.5, or more if that lies within the noise.
	Cutoff float64
	// Bind, if not nil, is a researcher's own binding operator. It takes the place of ⊗ or ⊛ in
	// the Scheme, on random vectors of the given Length. Its result is scaled to length 1.
	Bind func(a, b []float64) []float64
}

// A Memory holds facts by role-filler binding. It is a relation.Retriever and a relation.Reasoner.
type Memory struct {
	options Options
	// names holds the same symbols with no facts, to check queries as the
	// tensor memory does.
	names     *relation.Memory
	fillers   map[string]relation.Term
	relations map[string][]int // the arities of each
	trace     trace
	facts     []relation.Fact // in alphabetical order
	cutoff    float64
	living    []int // the units that damage has spared, or nil if there was none
}

// A tuple is a fact by the names of its vectors.
type tuple struct {
	relation string
	fillers  []string
}

func tupleOf(f relation.Fact) tuple {
	t := tuple{relation: f.Relation, fillers: make([]string, len(f.Args))}
	for i, arg := range f.Args {
		t.fillers[i] = fillerName(arg)
	}
	return t
}

// fillerName keeps the symbol "a(b)" apart from the fact a(b).
func fillerName(t relation.Term) string {
	if t.Fact != nil {
		return "fact " + t.String()
	}
	return "symbol " + t.Symbol
}

type role struct {
	relation     string
	arity, place int
}

func (t tuple) key() string { return fmt.Sprintf("%q%q", t.relation, t.fillers) }

func (t tuple) role(place int) role { return role{t.relation, len(t.fillers), place} }

// Store holds facts in the flat sum of role ⊗ filler bindings.
func Store(facts []relation.Fact) (*Memory, error) { return Options{}.Store(facts) }

// Store holds facts, of one or more arguments, by the chosen scheme.
func (o Options) Store(facts []relation.Fact) (*Memory, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	checked, err := relation.Options{Cutoff: o.Cutoff}.Store(facts)
	if err != nil {
		return nil, err
	}
	ctx, facts := report.Caller(), checked.Facts()
	m := &Memory{options: o, names: checked, fillers: map[string]relation.Term{}, relations: map[string][]int{}}
	m.facts = slices.SortedFunc(slices.Values(facts), func(a, b relation.Fact) int {
		return strings.Compare(a.String(), b.String())
	})
	if err := errors.Join(checked.Remove(facts...), checked.SetCutoff(1)); err != nil {
		return nil, err
	}
	for _, symbol := range checked.Symbols() {
		m.fillers[fillerName(relation.Term{Symbol: symbol})] = relation.Term{Symbol: symbol}
	}
	for _, fact := range facts {
		if len(fact.Args) == 0 {
			return nil, fmt.Errorf("%v has no argument to bind to a role", fact)
		}
		if !slices.Contains(m.relations[fact.Relation], len(fact.Args)) {
			m.relations[fact.Relation] = append(m.relations[fact.Relation], len(fact.Args))
		}
		for _, arg := range fact.Args {
			m.fillers[fillerName(arg)] = arg
		}
	}
	if err := m.build(ctx); err != nil {
		return nil, err
	}
	if err := m.chooseCutoff(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// build makes the vectors, and superposes the facts.
func (m *Memory) build(ctx context.Context) (err error) {
	if m.trace, err = m.newTrace(ctx); err != nil {
		return err
	}
	for _, fact := range m.facts {
		if err := m.trace.add(tupleOf(fact), fact.Weight()); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

func (o *Options) validate() error {
	const defaultLength, maxLength = 1024, 1 << 16
	switch {
	case o.Scheme < TensorSum || o.Scheme > Separate:
		return fmt.Errorf("got %v; expected rolefiller.TensorSum, ConvolutionSum, Bound or Separate", o.Scheme)
	case o.Scheme == TensorSum && o.Length != 0 && o.Bind == nil:
		return errors.New("TensorSum takes as many units as it needs; leave Length at 0, or choose another Scheme")
	case o.Length == 0:
		o.Length = defaultLength
	case o.Length < 2 || o.Length > maxLength:
		return fmt.Errorf("got a Length of %d; expected 2 to %d units", o.Length, maxLength)
	}
	return nil
}

func (m *Memory) newTrace(ctx context.Context) (trace, error) {
	o, fillers := m.options, slices.Sorted(maps.Keys(m.fillers))
	var roles []role
	widest := 0
	for _, name := range slices.Sorted(maps.Keys(m.relations)) {
		for _, arity := range slices.Sorted(slices.Values(m.relations[name])) {
			widest = max(widest, arity)
			for place := range arity {
				roles = append(roles, role{name, arity, place})
			}
		}
	}
	if o.Scheme == TensorSum && o.Bind == nil {
		if _, err := dense.Size([]int{len(roles), len(fillers)}); err != nil {
			return nil, fmt.Errorf("too many roles and fillers: %w", err)
		}
		return newTensorSum(roles, fillers), nil
	}
	places, sums := 1, 1
	if o.Scheme == Bound {
		places = widest
	} else if o.Scheme == Separate {
		sums = len(m.facts)
	}
	if _, err := dense.Size([]int{len(roles) + len(fillers)*places + sums, o.Length}); err != nil {
		return nil, fmt.Errorf("too many facts and symbols for vectors of %d units: %w", o.Length, err)
	}
	if o.Bind != nil {
		return newSuperposed(ctx, ownBinding{o.Length, o.Bind}, o, roles, fillers, places), ctx.Err()
	}
	return newSuperposed(ctx, convolution{o.Length}, o, roles, fillers, places), ctx.Err()
}

// Units is the number of units that hold the facts, less those deleted.
func (m *Memory) Units() float64 {
	if m.ready() != nil {
		return math.NaN()
	}
	if m.living != nil {
		return float64(len(m.living))
	}
	return float64(m.trace.size())
}

// String names the scheme and counts the facts and units.
func (m *Memory) String() string {
	if m.ready() != nil {
		return "no memory"
	}
	text := fmt.Sprintf("%v memory of %d facts in %d units", m.options.Scheme, len(m.facts), m.trace.size())
	if m.options.Bind != nil {
		text += ", with its own binding"
	}
	if m.living != nil {
		text += fmt.Sprintf(" (damaged, %d left)", len(m.living))
	}
	return text
}

func (m *Memory) ready() error {
	if m == nil || m.trace == nil {
		return errors.New("the memory is nil or empty; make one with rolefiller.Store")
	}
	return nil
}

// Facts lists what was stored, with its weights. It is the experimenter's record, which no query reads.
func (m *Memory) Facts() []relation.Fact {
	if m.ready() != nil {
		return nil
	}
	return slices.Clone(m.facts)
}

// Without returns a copy in which some facts were never stored. It keeps every symbol, vector and cut-off.
func (m *Memory) Without(facts ...relation.Fact) (*Memory, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	if m.living != nil {
		return nil, errors.New("a damaged memory cannot be changed; take the facts out before the damage")
	}
	// The tensor memory refuses a fact that was not stored.
	record, err := relation.Store(m.facts)
	if err == nil {
		err = record.Remove(facts...)
	}
	if err != nil {
		return nil, err
	}
	kept := map[string]bool{}
	for _, fact := range record.Facts() {
		kept[tupleOf(fact).key()] = true
	}
	less := *m
	less.facts = slices.DeleteFunc(slices.Clone(m.facts), func(f relation.Fact) bool { return !kept[tupleOf(f).key()] })
	if err := less.build(report.Caller()); err != nil {
		return nil, err
	}
	return &less, nil
}
