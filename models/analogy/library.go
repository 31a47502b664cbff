package analogy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/internal/mapping"
	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
)

// A Library is a memory of cases, from which a probe retrieves as in MAC/FAC ("many are called, but few are
// chosen": Forbus, Gentner and Law, 1995). Make one with NewLibrary.
//
// The first stage is cheap and blind to structure. A case's content vector counts the propositions of each
// relation, and Content is the cosine of two of those. The second stage maps each case that passed onto the
// probe. Counting by weights, scaling the vectors and ranking by Similarity are our reading.
type Library struct {
	// Matcher does the second stage. It is Mapper{} at first.
	Matcher Matcher
	// Called is the share of the best Content with which a case passes the first stage, and Chosen
	// the share of the best Similarity with which it passes the second. Both are 0.9 at first.
	// With 0, every case passes that has anything in common with the probe.
	Called, Chosen float64

	cases []storedCase
	users map[string][]use // of each relation
}

type storedCase struct {
	name    string
	facts   []relation.Fact
	summary mapping.Summary
}

// A use is one relation's entry in one case's content vector.
type use struct {
	number int
	amount float64
}

// A Reminding is a case that a probe retrieved.
type Reminding struct {
	// Name is the case's.
	Name string
	// Content is the first stage's score, from 0 to 1.
	Content float64
	// Score is that of the best mapping of the case onto the probe.
	Score float64
	// Similarity is that score normalised, as by the function Similarity.
	Similarity float64
	// Tied says that another case has the same Similarity, so their order means nothing.
	Tied bool
}

// NewLibrary stores cases by their names.
func NewLibrary(ctx context.Context, cases map[string][]relation.Fact) (*Library, error) {
	if len(cases) == 0 {
		return nil, errors.New("there are no cases; expected a map from each case's name to its facts")
	}
	l := &Library{Matcher: Mapper{}, Called: 0.9, Chosen: 0.9, users: map[string][]use{}}
	names := slices.Sorted(maps.Keys(cases))
	l.cases = make([]storedCase, len(names))
	failures := make([]error, len(names))
	var group sync.WaitGroup
	for worker, workers := 0, runtime.GOMAXPROCS(0); worker < workers; worker++ {
		group.Go(func() {
			for i := worker; i < len(names) && ctx.Err() == nil; i += workers {
				c := &l.cases[i]
				c.name, c.facts = names[i], slices.Clone(cases[names[i]])
				c.summary, failures[i] = mapping.Summarize(ctx, c.facts, mapping.Rules{})
			}
		})
	}
	if group.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for number, c := range l.cases {
		if failures[number] != nil {
			return nil, fmt.Errorf("in the case %q, %w", c.name, failures[number])
		}
		for i, amount := range direction(c.summary.Counts) {
			l.users[c.summary.Relations[i]] = append(l.users[c.summary.Relations[i]], use{number, amount})
		}
	}
	return l, nil
}

// String counts the cases.
func (l *Library) String() string {
	switch {
	case l == nil:
		return "no library"
	case len(l.cases) == 1:
		return "library of 1 case"
	}
	return fmt.Sprintf("library of %d cases", len(l.cases))
}

// Retrieve gives the cases that pass both stages, the most similar first. A score of 0 passes neither.
func (l *Library) Retrieve(ctx context.Context, probe []relation.Fact) ([]Reminding, error) {
	if l == nil || l.users == nil {
		return nil, errors.New("the library is nil or empty; make one with analogy.NewLibrary")
	}
	if !(l.Called >= 0 && l.Called <= 1 && l.Chosen >= 0 && l.Chosen <= 1) {
		return nil, fmt.Errorf("got Called %v and Chosen %v; expected shares from 0 to 1", l.Called, l.Chosen)
	}
	summary, err := mapping.Summarize(ctx, probe, mapping.Rules{})
	if err != nil {
		return nil, fmt.Errorf("in the probe, %w", err)
	}
	contents := make([]float64, len(l.cases))
	for i, amount := range direction(summary.Counts) {
		for _, u := range l.users[summary.Relations[i]] {
			contents[u.number] += float64(amount * u.amount)
		}
	}
	var called []candidate
	least := l.Called * floats.Max(contents)
	for number, content := range contents {
		if c := &l.cases[number]; reaches(content, least) {
			bound := normalised(c.summary.Bound(summary), c.summary.SelfScore+summary.SelfScore)
			called = append(called, candidate{Reminding{Name: c.name, Content: min(1, content)}, c, bound})
		}
	}
	best, err := l.compare(ctx, called, storedCase{facts: probe, summary: summary})
	if err != nil {
		return nil, err
	}
	var chosen []Reminding
	for _, c := range called {
		if reaches(c.Similarity, l.Chosen*best) {
			chosen = append(chosen, c.Reminding)
		}
	}
	ranking.Sort(chosen, func(r *Reminding) (string, float64, *bool) { return r.Name, r.Similarity, &r.Tied })
	return chosen, nil
}

func reaches(score, least float64) bool {
	return score > 0 && (score >= least || ranking.Equal(score, least))
}

// A candidate is a case that passed the first stage.
type candidate struct {
	Reminding
	stored *storedCase
	bound  float64 // on its similarity under the usual Mapper
}

// compare fills in the score and similarity of each case that could be chosen, and returns the best similarity.
func (l *Library) compare(ctx context.Context, called []candidate, probe storedCase) (best float64, err error) {
	model := byValue(l.Matcher)
	probeScore, err := selfScore(ctx, model, probe.facts)
	if err != nil {
		return 0, fmt.Errorf("in mapping the probe onto itself: %w", err)
	}
	// The likeliest go first, so that most of the rest need not be mapped.
	slices.SortStableFunc(called, func(a, b candidate) int { return cmp.Compare(b.bound, a.bound) })
	var mutex sync.Mutex
	work := func(ctx context.Context, first, step int) error {
		least, r := 0.0, rater{model: model, probe: probe, probeScore: probeScore}
		for i := first; i < len(called); i += step {
			if err := r.rate(ctx, &called[i], least); err != nil {
				return fmt.Errorf("in mapping the case %q: %w", called[i].Name, err)
			}
			mutex.Lock()
			best = max(best, called[i].Similarity)
			least = l.Chosen * best * (1 - 1e-6)
			mutex.Unlock()
			report.Progress(ctx, "cases", i+1, len(called))
		}
		return nil
	}
	switch model.(type) {
	case Mapper, ACME:
		group, ctx := errgroup.WithContext(ctx)
		workers := runtime.GOMAXPROCS(0)
		for worker := range workers {
			group.Go(func() error { return work(ctx, worker, workers) })
		}
		err = group.Wait()
	default: // it may call a script's functions, which need not be safe to run at once
		err = work(ctx, 0, 1)
	}
	return best, cmp.Or(ctx.Err(), err)
}

// A rater compares cases with one probe, on one goroutine.
type rater struct {
	model      Matcher
	probe      storedCase
	probeScore float64 // of the probe on itself
	screen     mapping.Screen
}

// rate may leave a case's similarity too low if that is below least.
func (r *rater) rate(ctx context.Context, c *candidate, least float64) (err error) {
	ownScore := c.stored.summary.SelfScore
	floor := func() float64 { return least * (ownScore + r.probeScore) / 2 }
	if m, ok := r.model.(Mapper); !ok || !m.isUsual() {
		ownScore, err = selfScore(ctx, r.model, c.stored.facts)
	} else if c.bound < least || !r.screen.MayReach(c.stored.summary, r.probe.summary, floor()) {
		return ctx.Err()
	}
	if err == nil {
		c.Score, err = bestScore(ctx, r.model, c.stored.facts, r.probe.facts, floor())
	}
	c.Similarity = normalised(c.Score, ownScore+r.probeScore)
	return cmp.Or(err, ctx.Err())
}
