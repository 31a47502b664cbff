package relation

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"cogpad/internal/report"
	"cogpad/models/internal/ranking"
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
	scores, _, err := m.allScores(report.Caller(), t, probesAt(ids))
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
	return m.askText(report.Caller(), query)
}

// AskAll answers a batch of queries on all cores, giving for each what Ask would. A query that names a
// symbol or relation which the memory has never met gets no answers, and AskAll warns of it. Any other
// fault is an error, which comes with the answers to the rest.
func (m *Memory) AskAll(ctx context.Context, queries []string) ([][]Answer, error) {
	workers := runtime.GOMAXPROCS(0)
	answers, errs, together := make([][]Answer, len(queries)), make([]error, len(queries)), 256*workers
	for start := 0; start < len(queries); start += together {
		end := min(start+together, len(queries))
		var group sync.WaitGroup
		for worker := range workers {
			group.Go(func() {
				for i := start + worker; i < end && ctx.Err() == nil; i += workers {
					answers[i], errs[i] = m.askText(ctx, queries[i])
				}
			})
		}
		if group.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		report.Progress(ctx, "queries", end, len(queries))
	}
	var unknown []int
	for i, err := range errs {
		if errors.Is(err, errUnknown) {
			unknown = append(unknown, i)
		} else if err != nil {
			return answers, fmt.Errorf("query %d: %w", i+1, err)
		}
	}
	if len(unknown) > 0 {
		report.Warnf(ctx, "%d of the %d queries went unasked, and have no answers; the first is query %d: %v",
			len(unknown), len(queries), unknown[0]+1, errs[unknown[0]])
	}
	return answers, nil
}

// Recall lists the tuples that score above the cut-off: what the network retrieves, false memories
// included. Each has the weight that is nearest to its score, among those that the memory holds.
func (m *Memory) Recall(ctx context.Context) ([]Fact, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	above, err := m.thresholds(ctx, nil)
	if err != nil {
		return nil, err
	}
	var facts []Fact
	levels := m.weights.levels()
	for _, t := range m.byArity() {
		cells, err := m.contract(ctx, t, make([]probe, t.rank), above, maxFacts)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(cells) && ctx.Err() == nil; i++ {
			facts = append(facts, m.fact(cells[i].ids).Weighted(nearest(levels, cells[i].score)))
		}
	}
	return facts, ctx.Err()
}

func (m *Memory) askText(ctx context.Context, text string) ([]Answer, error) {
	query, err := m.parseQuery(text, isOpen)
	if err != nil {
		return nil, err
	}
	if !query.has(isOpen) {
		return nil, fmt.Errorf(`%s has no blank; write "?" for what is asked, or use Score`, brief(query))
	}
	answers, err := m.ask(ctx, query, nil)
	return ranked(answers), err
}

// ask returns a query's answers in no particular order. A bundle that is not
// nil stands for the query's relation.
func (m *Memory) ask(ctx context.Context, query Fact, bundle probe) ([]Answer, error) {
	t := m.tensors[len(query.Args)]
	probes, known := m.probesOf(query, bundle)
	if t == nil || !known {
		return nil, nil
	}
	choose := m.thresholds
	if bundle != nil {
		choose = m.bundleThreshold
	}
	above, err := choose(ctx, probes[0])
	if err != nil {
		return nil, err
	}
	cells, err := m.contract(ctx, t, probes, above, maxAnswers)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, 0, len(cells))
	ids := make([]int, t.rank)
	for _, c := range cells {
		complete(ids, probes, c.ids)
		fact := m.fact(ids)
		if bundle != nil {
			fact.Relation = query.Relation
		}
		if fillers, ok := match(query, fact, nil); ok {
			answers = append(answers, Answer{Symbol: fillers.String(), Score: c.score, Fact: fact})
		}
	}
	return answers, ctx.Err()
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
