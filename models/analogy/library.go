package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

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

	names []string
	cases [][]relation.Fact
	users map[string][]use // of each relation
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
	l.names = slices.Sorted(maps.Keys(cases))
	for number, name := range l.names {
		relations, amounts, err := content(ctx, cases[name])
		if err != nil {
			return nil, fmt.Errorf("in the case %q, %w", name, err)
		}
		for i, r := range relations {
			l.users[r] = append(l.users[r], use{number, amounts[i]})
		}
		l.cases = append(l.cases, slices.Clone(cases[name]))
	}
	return l, nil
}

// content gives the entries of a content vector of length 1. Each distinct proposition counts once, nested or not.
func content(ctx context.Context, facts []relation.Fact) (relations []string, amounts []float64, err error) {
	o, err := mapping.NewOutline(ctx, facts)
	amounts = make([]float64, len(o.Relations))
	for _, p := range o.Propositions {
		amounts[p.Relation] += p.Weight
	}
	return o.Relations, direction(amounts), err
}

// String counts the cases.
func (l *Library) String() string {
	switch {
	case l == nil:
		return "no library"
	case len(l.names) == 1:
		return "library of 1 case"
	}
	return fmt.Sprintf("library of %d cases", len(l.names))
}

// Retrieve gives the cases that pass both stages, the most similar first. A score of 0 passes neither.
func (l *Library) Retrieve(ctx context.Context, probe []relation.Fact) ([]Reminding, error) {
	if l == nil || l.users == nil {
		return nil, errors.New("the library is nil or empty; make one with analogy.NewLibrary")
	}
	if !(l.Called >= 0 && l.Called <= 1 && l.Chosen >= 0 && l.Chosen <= 1) {
		return nil, fmt.Errorf("got Called %v and Chosen %v; expected shares from 0 to 1", l.Called, l.Chosen)
	}
	relations, amounts, err := content(ctx, probe)
	if err != nil {
		return nil, fmt.Errorf("in the probe, %w", err)
	}
	contents := make([]float64, len(l.cases))
	for i, r := range relations {
		for _, u := range l.users[r] {
			contents[u.number] += float64(amounts[i] * u.amount)
		}
	}
	var called []Reminding
	var cases [][]relation.Fact
	least := l.Called * floats.Max(contents)
	for number, c := range contents {
		if reaches(c, least) {
			called = append(called, Reminding{Name: l.names[number], Content: min(1, c)})
			cases = append(cases, l.cases[number])
		}
	}
	if err := l.compare(ctx, called, cases, probe); err != nil || len(called) == 0 {
		return nil, err
	}
	ranking.Sort(called, func(r *Reminding) (string, float64, *bool) { return r.Name, r.Similarity, &r.Tied })
	least = l.Chosen * called[0].Similarity
	return slices.DeleteFunc(called, func(r Reminding) bool { return !reaches(r.Similarity, least) }), nil
}

func reaches(score, least float64) bool {
	return score > 0 && (score >= least || ranking.Equal(score, least))
}

// compare fills in each case's score and similarity.
func (l *Library) compare(ctx context.Context, called []Reminding, cases [][]relation.Fact, probe []relation.Fact) error {
	probeScore, err := selfScore(ctx, l.Matcher, probe)
	if err != nil {
		return fmt.Errorf("in mapping the probe onto itself: %w", err)
	}
	var done atomic.Int64
	one := func(ctx context.Context, i int) (err error) {
		if called[i].Score, called[i].Similarity, err = similarity(ctx, l.Matcher, cases[i], probe, probeScore); err != nil {
			return fmt.Errorf("in mapping the case %q: %w", called[i].Name, err)
		}
		report.Progress(ctx, "cases", int(done.Add(1)), len(called))
		return ctx.Err()
	}
	switch l.Matcher.(type) {
	case Mapper, ACME:
		group, ctx := errgroup.WithContext(ctx)
		workers := runtime.GOMAXPROCS(0)
		for worker := range workers {
			group.Go(func() (err error) {
				for i := worker; i < len(called) && err == nil; i += workers {
					err = one(ctx, i)
				}
				return err
			})
		}
		return group.Wait()
	}
	// Any other may call a script's functions, which need not be safe to run at once.
	for i := 0; i < len(called) && err == nil; i++ {
		err = one(ctx, i)
	}
	return err
}

// Similarity puts a model's score for two analogs on a scale from 0, for nothing in common, to 1, for the same
// structure, so that a long story has no advantage over a short one. With s the score of the best mapping, it is
//
//	2·s(base, target) / (s(base, base) + s(target, target))
//
// That can pass 1 where the base nests what the target leaves flat, and is then taken as 1.
func Similarity(ctx context.Context, model Matcher, base, target []relation.Fact) (float64, error) {
	targetScore, err := selfScore(ctx, model, target)
	if err != nil {
		return 0, fmt.Errorf("in mapping the target onto itself: %w", err)
	}
	_, normalised, err := similarity(ctx, model, base, target, targetScore)
	return normalised, err
}

func similarity(ctx context.Context, model Matcher, base, target []relation.Fact, targetScore float64,
) (score, normalised float64, err error) {
	if score, err = bestScore(ctx, model, base, target); err != nil || score == 0 {
		return 0, 0, err
	}
	baseScore, err := selfScore(ctx, model, base)
	return score, min(1, 2*score/(baseScore+targetScore)), err
}

// selfScore leaves out what a model was told about pairs, which names elements of two different analogs.
func selfScore(ctx context.Context, model Matcher, facts []relation.Fact) (float64, error) {
	switch m := model.(type) {
	case Mapper:
		return m.selfScore(ctx, facts)
	case ACME:
		m.Presume, m.Forbid, m.Important = nil, nil, nil
		model = m
	case PAM:
		m.Presume, m.Forbid = nil, nil
		model = m
	}
	return bestScore(ctx, model, facts, facts)
}

// bestScore is 0 if nothing matches.
func bestScore(ctx context.Context, model Matcher, base, target []relation.Fact) (score float64, err error) {
	switch m := model.(type) {
	case nil:
		return 0, errors.New("the model is nil; expected one such as analogy.Mapper{}")
	case Mapper:
		score, err = m.score(ctx, base, target)
	default:
		var mappings []Mapping
		if mappings, err = m.Map(ctx, base, target); len(mappings) > 0 {
			score = mappings[0].Score
		}
	}
	if errors.Is(err, ErrNoMatch) {
		return 0, nil
	}
	if err == nil && (!(score >= 0) || math.IsInf(score, 0)) {
		err = fmt.Errorf("the model gave a score of %v; expected a finite number, 0 or more", score)
	}
	return score, err
}
