package relation

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/ranking"
	"cogpad/models/internal/vocab"
)

const maxAnswers = 200_000

// An Answer is one way to fill a query's blanks.
type Answer struct {
	// Symbol fills the blank. Several blanks' fillers are joined by ", ".
	Symbol string
	// Score is that of the completed fact.
	Score float64
	// Tied says that another answer has the same score, so their order means nothing.
	Tied bool
	// Fact is the query with its blanks filled.
	Fact Fact
}

// A Retriever is any memory for facts: a *Memory, one of its rivals in package
// rolefiller, or a researcher's own.
type Retriever interface {
	// Score says how strongly a fact is held; a stored one should score about 1.
	Score(fact string) (float64, error)
	// Ask gives the ways to fill a query's blanks, best first.
	Ask(query string) ([]Answer, error)
}

// Score is the inner product of a fact's outer product with the memory. With
// orthonormal vectors and no damage it is the fact's weight, or 0.
func (m *Memory) Score(fact string) (float64, error) {
	f, err := m.parseFact(fact)
	if err != nil {
		return 0, err
	}
	ids, known := m.lookup(f)
	t := m.tensors[len(f.Args)]
	if !known || t == nil { // a chunk that was never made is orthogonal to everything stored
		return 0, nil
	}
	probes := make([]probe, len(ids))
	for axis, id := range ids {
		probes[axis] = probe{{id, 1}}
	}
	scores, _, err := m.allScores(pace{ctx: context.Background()}, t, probes)
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}

// Ask gives every way to fill a query's blanks that scores above the cut-off,
// best first. Any places may be blank, at any depth, and a blank with a name
// takes the same filler wherever it appears:
//
//	loves(?, Wendy)    ?(mare, foal)    loves(?x, ?x)    implies(greater(a, ?), ?)
//
// Ties are normal: look at Tied before taking the first answer alone.
func (m *Memory) Ask(query string) ([]Answer, error) {
	return m.askText(quick("AskAll(ctx, …)"), query)
}

// AskAll answers a batch of queries on all cores, giving for each what Ask would.
func (m *Memory) AskAll(ctx context.Context, queries []string) ([][]Answer, error) {
	workers := runtime.GOMAXPROCS(0)
	answers, together := make([][]Answer, len(queries)), 256*workers
	for start := 0; start < len(queries); start += together {
		errs := make([]error, min(together, len(queries)-start))
		var group sync.WaitGroup
		for worker := range workers {
			group.Go(func() {
				for i := worker; i < len(errs) && ctx.Err() == nil; i += workers {
					if answers[start+i], errs[i] = m.askText(pace{ctx: ctx}, queries[start+i]); errs[i] != nil {
						return
					}
				}
			})
		}
		if group.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i, err := range errs {
			if err != nil {
				return nil, fmt.Errorf("query %d: %w", start+i+1, err)
			}
		}
		report.Progress(ctx, "queries", start+len(errs), len(queries))
	}
	return answers, nil
}

// Recall lists, each with weight 1, the tuples that score above the cut-off:
// what the network retrieves, false memories included. Damage spares the chunk
// table, so a nested fact comes back whole, and Recall warns if a false memory has one.
func (m *Memory) Recall(ctx context.Context) ([]Fact, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	var facts []Fact
	spuriousChunks := 0
	for _, t := range m.byArity() {
		cells, err := m.contract(pace{ctx: ctx}, t, make([]probe, t.rank), m.threshold(), maxFacts)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(cells) && ctx.Err() == nil; i++ {
			fact := m.fact(cells[i].ids)
			if facts = append(facts, fact); t.scores != nil && fact.depth() > 1 && t.weight(cells[i].ids) <= 0 {
				spuriousChunks++
			}
		}
	}
	if spuriousChunks > 0 {
		report.Warnf(ctx, "false memories carry whole nested facts, since damage spares the chunk table; what is mapped or inferred from them will look more robust than it is")
	}
	return facts, ctx.Err()
}

func (m *Memory) askText(p pace, text string) ([]Answer, error) {
	query, err := m.parseQuery(text, isOpen)
	if err != nil {
		return nil, err
	}
	if !query.has(isOpen) {
		return nil, fmt.Errorf(`%s has no blank; write "?" for what is asked, or use Score`, brief(query))
	}
	answers, err := m.ask(p, query, nil, m.threshold())
	return ranked(answers), err
}

// ask returns a query's answers in no particular order. A bundle that is not
// nil stands for the query's relation.
func (m *Memory) ask(p pace, query Fact, bundle probe, threshold float64) ([]Answer, error) {
	t := m.tensors[len(query.Args)]
	probes, known := m.probesOf(query, bundle)
	if t == nil || !known {
		return nil, nil
	}
	cells, err := m.contract(p, t, probes, threshold, maxAnswers)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, 0, len(cells))
	ids := make([]int, t.rank)
	for _, c := range cells {
		for axis, probe := range probes {
			if probe == nil {
				ids[axis], c.ids = c.ids[0], c.ids[1:]
			} else {
				ids[axis] = probe[0].id
			}
		}
		fact := m.fact(ids)
		if bundle != nil {
			fact.Relation = query.Relation
		}
		if fillers, ok := match(query, fact, nil); ok {
			answers = append(answers, Answer{Symbol: fillers.String(), Score: c.score, Fact: fact})
		}
	}
	return answers, p.ctx.Err()
}

// probesOf leaves open each place that is blank or has a blank inside it.
func (m *Memory) probesOf(query Fact, bundle probe) (probes []probe, known bool) {
	probes = make([]probe, 1+len(query.Args))
	if probes[0] = bundle; bundle == nil && !isOpen(query.Relation) {
		id, known := idOf(m.relations, query.Relation)
		if !known {
			return nil, false
		}
		probes[0] = probe{{id, 1}}
	}
	for i, arg := range query.Args {
		if isOpen(arg.Symbol) || arg.Fact != nil && arg.Fact.has(isOpen) {
			continue
		}
		id, known := m.lookupTerm(arg)
		if !known {
			return nil, false
		}
		probes[i+1] = probe{{id, 1}}
	}
	return probes, true
}

func ranked(answers []Answer) []Answer {
	ranking.Sort(answers, func(a *Answer) (string, float64, *bool) { return a.Symbol, a.Score, &a.Tied })
	return answers
}

// parseFact reads a fact without blanks. Its variables are taken as symbols,
// so that a stored rule can be scored.
func (m *Memory) parseFact(text string) (Fact, error) {
	fact, err := m.parseQuery(text, isBlank)
	if err == nil && fact.has(isBlank) {
		err = fmt.Errorf("%s has a blank; expected a whole fact, or use Ask", brief(fact))
	}
	return fact, err
}

func (m *Memory) parseQuery(text string, open func(string) bool) (Fact, error) {
	if err := m.ready(); err != nil {
		return Fact{}, err
	}
	query, err := ParseQuery(text)
	if err != nil {
		return Fact{}, fmt.Errorf("in %q: %w", shorten(text), err)
	}
	return query, m.checkQuery(query, open)
}

// checkQuery refuses a query whose answer would be empty for a reason that the
// researcher should hear: a misspelling, or the wrong number of arguments.
func (m *Memory) checkQuery(query Fact, open func(string) bool) error {
	if err := m.checkSymbols(query, open); err != nil {
		return err
	}
	id, named := idOf(m.relations, query.Relation)
	if named && !open(query.Relation) {
		return checkArity(query, quote(query.Relation)+" has", m.arities[id])
	}
	return checkArity(query, "the stored relations have", m.storedArities())
}

func (m *Memory) storedArities() []int {
	arities := make([]int, 0, len(m.tensors))
	for arity := range m.tensors {
		arities = append(arities, arity)
	}
	return arities
}

func checkArity(query Fact, subject string, arities []int) error {
	if len(arities) == 0 || slices.Contains(arities, len(query.Args)) {
		return nil
	}
	var expected []string
	for _, arity := range slices.Sorted(slices.Values(arities)) {
		expected = append(expected, strconv.Itoa(arity))
	}
	return fmt.Errorf("%s has %s, but %s %s", brief(query), counted(len(query.Args), "argument"), subject, strings.Join(expected, " or "))
}

func (m *Memory) checkSymbols(query Fact, open func(string) bool) error {
	if _, known := idOf(m.relations, query.Relation); !known && !open(query.Relation) {
		return m.unknownRelation(query.Relation)
	}
	for i, arg := range query.Args {
		if arg.Fact != nil {
			if err := m.checkSymbols(*arg.Fact, open); err != nil {
				return err
			}
		} else if _, known := idOf(m.symbols, arg.Symbol); !known && !open(arg.Symbol) {
			place := fmt.Sprint("place ", i+1, " of ", quote(query.Relation))
			if query.Relation == blank {
				place = brief(query)
			}
			return fmt.Errorf("unknown symbol %q in %s%s", shorten(arg.Symbol), place, m.adviseOn(arg.Symbol))
		}
	}
	return nil
}

// adviseOn ends the message about an unknown symbol.
func (m *Memory) adviseOn(symbol string) string {
	advice := suggest.Clause(symbol, m.Symbols())
	switch {
	case advice == "" && (symbol == "_" || symbol == "*" || symbol == "X" || symbol == "Y"):
		return `; a blank is written "?", or with a name, as in ?x`
	case m.symbols.Code().Kind() == vocab.Own:
		return "; only the symbols of facts, Options.Symbols and AddSymbols have vectors" + advice
	}
	return advice
}

func (m *Memory) unknownRelation(name string) error {
	return fmt.Errorf("unknown relation %q%s", shorten(name), suggest.Clause(name, m.Relations()))
}
