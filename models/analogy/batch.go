package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
	"cogpad/models/rolefiller"
)

// A Batch says how to put a list of questions to a model.
type Batch struct {
	// HoldOut takes every fact that links C to D out of the memory while that
	// question is asked. Without it, a right answer may be mere retrieval. It needs an undamaged
	// memory from package relation or rolefiller, or word vectors, which hold no facts.
	HoldOut bool
	// ExcludeCues bars A, B and C as answers. Offset always does.
	ExcludeCues bool
	// LowerCase puts the questions' words in lower case first.
	LowerCase bool
}

// Solve answers each question by Proportion, with any model, splitting credit over ties.
func Solve(ctx context.Context, model relation.Reasoner, questions []Question) ([]Outcome, error) {
	return Batch{}.Solve(ctx, model, questions)
}

// Solve answers each question by Proportion. The model is left unchanged.
func (b Batch) Solve(ctx context.Context, model relation.Reasoner, questions []Question) ([]Outcome, error) {
	whole := model
	var solveWithout func(link []relation.Fact, o *Outcome) error
	var facts []relation.Fact
	switch m := model.(type) {
	case nil:
		return nil, errNoModel
	case Offsets:
		// Offset is quicker, but would leave out the words that a lesion has wiped, and not count them as errors.
		if m.Measure == Parallelogram && !slices.ContainsFunc(slices.Collect(maps.Values(m.Vectors)), isBlank) {
			return b.Offset(ctx, m.Vectors, questions)
		}
	case *relation.Memory:
		mem := m.Clone()
		if mem == nil {
			return nil, errors.New("the memory is nil or empty; make one with relation.Store")
		}
		if model, facts = mem, mem.Facts(); b.HoldOut && mem.Add() != nil {
			return nil, fmt.Errorf("cannot hold facts out: %w", mem.Add())
		}
		solveWithout = func(link []relation.Fact, o *Outcome) error {
			return errors.Join(mem.Remove(link...), b.solve(mem, whole, o), mem.Set(link...))
		}
	case *rolefiller.Memory:
		if facts = m.Facts(); b.HoldOut {
			if _, err := m.Without(); err != nil {
				return nil, fmt.Errorf("cannot hold facts out: %w", err)
			}
		}
		solveWithout = func(link []relation.Fact, o *Outcome) error {
			less, err := m.Without(link...)
			if err != nil {
				return err
			}
			return b.solve(less, whole, o)
		}
	default:
		if b.HoldOut {
			return nil, errors.New("HoldOut cannot take facts out of a model of your own; " +
				"make the model without the answers, and leave HoldOut unset")
		}
		if m, ok := m.(interface{ Facts() []relation.Fact }); ok {
			facts = m.Facts()
		}
	}
	known := map[string]bool{}
	for _, symbol := range model.Symbols() {
		known[symbol] = true
	}
	links := map[[2]string][]relation.Fact{}
	for _, fact := range facts {
		if len(fact.Args) == 2 {
			pair := [2]string{fact.Args[0].Symbol, fact.Args[1].Symbol}
			links[pair] = append(links[pair], fact)
		}
	}
	outcomes := b.begin(ctx, questions, func(word string) bool { return known[word] })
	for i := range outcomes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		o, err := &outcomes[i], error(nil)
		if link := links[[2]string{o.C, o.D}]; o.Covered && b.HoldOut && len(link) > 0 {
			err = solveWithout(link, o)
		} else if o.Covered {
			o.Stored = slices.ContainsFunc(link, func(f relation.Fact) bool { return f.Weight() > 0 })
			err = b.solve(model, whole, o)
		}
		if err != nil {
			return nil, fmt.Errorf("question %d: %w", i+1, err)
		}
		report.Progress(ctx, "questions", i+1, len(outcomes))
	}
	return outcomes, nil
}

func (b Batch) solve(model, whole relation.Reasoner, o *Outcome) error {
	completions, explain, err := complete(model, whole, o.A, o.B, o.C)
	if err != nil {
		return err
	}
	var top float64
	for i, c := range completions {
		if b.ExcludeCues && o.isCue(c.Symbol) {
			continue
		}
		if o.Answers == nil {
			top = c.Score
		} else if !ranking.Equal(c.Score, top) {
			break
		}
		names, err := explain(i)
		if err != nil {
			return err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(o.Relations, name) })
		o.Answers, o.Relations = append(o.Answers, c.Symbol), append(o.Relations, names...)
	}
	o.mark()
	return nil
}

func (b Batch) begin(ctx context.Context, questions []Question, knows func(word string) bool) []Outcome {
	outcomes := make([]Outcome, len(questions))
	covered := 0
	for i, q := range questions {
		if b.LowerCase {
			q.A, q.B, q.C, q.D = strings.ToLower(q.A), strings.ToLower(q.B), strings.ToLower(q.C), strings.ToLower(q.D)
		}
		outcomes[i] = Outcome{Section: q.Section, A: q.A, B: q.B, C: q.C, D: q.D,
			Covered: knows(q.A) && knows(q.B) && knows(q.C) && knows(q.D)}
		if outcomes[i].Covered {
			covered++
		}
	}
	if covered == 0 && len(questions) > 0 {
		report.Warnf(ctx, "each of the %d questions has a word that the model does not know; "+
			"letter case matters (see Batch.LowerCase)", len(questions))
	}
	return outcomes
}

func (o *Outcome) isCue(word string) bool { return word == o.A || word == o.B || word == o.C }

func (o *Outcome) mark() {
	if slices.Contains(o.Answers, o.D) {
		o.Credit = 1 / float64(len(o.Answers))
	}
}
