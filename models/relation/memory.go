package relation

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"cogpad/models/internal/dense"
	"cogpad/models/internal/vocab"
	"cogpad/models/tensor"
)

// A Memory is a tensor product network that holds facts, made by Store.
// Several goroutines may query it at once, while none changes it.
type Memory struct {
	relations, symbols *vocab.Vocabulary
	// stored has the chunks as they were stored, and chunks as they read now. Damage makes them differ.
	stored, chunks chunkTable
	misread        map[int]bool      // the chunks that damage has changed or lost
	tensors        map[int]*factored // by arity
	arities        map[int][]int     // of each relation that has facts
	weights        weightTally
	cutoff         float64
	cutoffSet      bool
	criteria       *sync.Map // relation → criterion, measured on demand and dropped at any change
	damage         []Damage
}

// Options say how a memory represents its facts. The zero value is the usual one.
type Options struct {
	// Code gives the arguments their vectors. The default is tensor.Hadamard(0).
	Code tensor.Code
	// RelationCode gives the relation symbols theirs. The default is Code, or
	// tensor.Hadamard(0) if Code has the researcher's own vectors.
	RelationCode tensor.Code
	// Cutoff is the score that an answer must exceed. Left at 0 it is chosen
	// as Memory.CutoffOf says, and is usually 0.5; Memory.SetCutoff can set a true 0.
	// With math.Inf(-1) every candidate is an answer.
	Cutoff float64
	// Symbols and Relations get the first vectors, in order, whether or not a
	// fact uses them. The rest follow in alphabetical order.
	Symbols, Relations []string
}

// Store superposes facts in a new memory, on Hadamard vectors. Their order does
// not matter. A fact that is listed twice is stored twice, and scores 2.
func Store(facts []Fact) (*Memory, error) { return Options{}.Store(facts) }

// Store superposes facts in a new memory.
func (o Options) Store(facts []Fact) (*Memory, error) {
	code, relationCode := vocab.Code(o.Code), vocab.Code(o.RelationCode)
	if relationCode.Kind() == vocab.Unset && code.Kind() != vocab.Own {
		relationCode = code
	}
	m := &Memory{stored: newChunkTable(), tensors: map[int]*factored{}, arities: map[int][]int{},
		weights: weightTally{counts: map[float64]int{}}}
	m.chunks = m.stored
	var err error
	if m.symbols, err = vocab.New(code, "symbol"); err != nil {
		return nil, err
	}
	if m.relations, err = vocab.New(relationCode, "relation"); err != nil {
		return nil, err
	}
	if o.Cutoff != 0 {
		if err := m.SetCutoff(o.Cutoff); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(declare(m.symbols, o.Symbols), declare(m.relations, o.Relations)); err != nil {
		return nil, err
	}
	if err := m.Add(facts...); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Memory) ready() error {
	if m == nil || m.symbols == nil {
		return errors.New("the memory is nil or empty; make one with relation.Store")
	}
	return nil
}

// Clone returns a copy that can be changed without changing the original.
func (m *Memory) Clone() *Memory {
	if m.ready() != nil {
		return nil
	}
	clone := *m
	clone.relations, clone.symbols, clone.stored = m.relations.Clone(), m.symbols.Clone(), m.stored.clone()
	if len(m.damage) == 0 {
		clone.chunks = clone.stored
	}
	clone.arities, clone.weights.counts = maps.Clone(m.arities), maps.Clone(m.weights.counts)
	clone.damage, clone.criteria = slices.Clip(m.damage), new(sync.Map)
	clone.tensors = make(map[int]*factored, len(m.tensors))
	for arity, t := range m.tensors {
		clone.tensors[arity] = t.clone()
	}
	return &clone
}

// Symbols lists the argument symbols, in the order of their vectors.
func (m *Memory) Symbols() []string {
	if m.ready() != nil {
		return nil
	}
	return m.symbols.Names()
}

// Relations lists the relation symbols, in the order of their vectors.
func (m *Memory) Relations() []string {
	if m.ready() != nil {
		return nil
	}
	return m.relations.Names()
}

// Facts lists what was stored, with its weights. It is the experimenter's
// record; Recall gives what the network can retrieve.
func (m *Memory) Facts() []Fact {
	if m.ready() != nil {
		return nil
	}
	var facts []Fact
	for _, t := range m.byArity() {
		for term, weight := range t.weights {
			if weight != 0 {
				facts = append(facts, m.spell(m.stored, t.term(term)).Weighted(weight))
			}
		}
	}
	return facts
}

// Units is the number of binding units that the facts have, less those deleted. It leaves out the spare units
// of Hadamard vectors that were left to fit, which give no protection from a scattered lesion. See Damage.
func (m *Memory) Units() float64 {
	units := 0.0
	for _, t := range m.byArity() {
		switch p := m.padding(t.rank); {
		case t.scores == nil:
			units += p.needs
		case slices.ContainsFunc(m.damage, Damage.choosesUnits):
			units += float64(t.survivors)
		default:
			units += math.Round(p.worth(float64(t.survivors)))
		}
	}
	return units
}

// String gives the number of facts and the shape of each tensor.
func (m *Memory) String() string {
	if m.ready() != nil {
		return "no memory"
	}
	count, survivors, needed := 0, 0, 0.0
	var shapes []string
	for _, t := range m.byArity() {
		for _, weight := range t.weights {
			if weight != 0 {
				count++
			}
		}
		survivors, needed = survivors+t.survivors, needed+m.padding(t.rank).needs
		shapes = append(shapes, dense.Describe(m.sides(t.rank, lengthOf)))
	}
	text := fmt.Sprintf("memory of %s on %v", counted(count, "fact"), m.symbols.Code())
	if len(shapes) > 0 {
		text += ", in " + strings.Join(shapes, " and ") + " units"
	}
	if len(m.damage) > 0 && float64(survivors) == m.Units() {
		text += fmt.Sprintf(" (damaged, %d left)", survivors)
	} else if len(m.damage) > 0 {
		text += fmt.Sprintf(" (damaged, %d left, which act as %.0f of the %.0f needed)", survivors, m.Units(), needed)
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (m *Memory) byArity() []*factored {
	return slices.SortedFunc(maps.Values(m.tensors), func(a, b *factored) int { return a.rank - b.rank })
}

// space returns the vocabulary of an axis. Axis 0 is the relation's.
func (m *Memory) space(axis int) *vocab.Vocabulary {
	if axis == 0 {
		return m.relations
	}
	return m.symbols
}

var countOf, lengthOf = (*vocab.Vocabulary).Count, (*vocab.Vocabulary).Length

func (m *Memory) sides(rank int, measure func(*vocab.Vocabulary) int) []int {
	sides := make([]int, rank)
	for axis := range sides {
		sides[axis] = measure(m.space(axis))
	}
	return sides
}
