package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
	"cogpad/models/internal/vocab"
	"cogpad/models/relation"
	"cogpad/models/tensor"
)

// A Batch says how to put a list of questions to a model.
type Batch struct {
	// HoldOut takes every fact that links C to D out of the memory while that
	// question is asked. Without it, a right answer may be mere retrieval.
	HoldOut bool
	// ExcludeCues bars A, B and C as answers. Offset always does.
	ExcludeCues bool
	// LowerCase puts the questions' words in lower case first.
	LowerCase bool
}

// Solve answers each question by Proportion, splitting credit over ties.
func Solve(ctx context.Context, mem *relation.Memory, questions []Question) ([]Outcome, error) {
	return Batch{}.Solve(ctx, mem, questions)
}

// Solve answers each question by Proportion. The memory is left unchanged.
func (b Batch) Solve(ctx context.Context, mem *relation.Memory, questions []Question) ([]Outcome, error) {
	if mem = mem.Clone(); mem == nil {
		return nil, errors.New("the memory is nil or empty; make one with relation.Store")
	}
	known := map[string]bool{}
	for _, symbol := range mem.Symbols() {
		known[symbol] = true
	}
	links := map[[2]string][]relation.Fact{}
	for _, fact := range mem.Facts() {
		if len(fact.Args) == 2 {
			pair := [2]string{fact.Args[0].Symbol, fact.Args[1].Symbol}
			links[pair] = append(links[pair], fact)
		}
	}
	if b.HoldOut {
		if err := mem.Add(); err != nil {
			return nil, fmt.Errorf("cannot hold facts out: %w", err)
		}
	}
	outcomes := b.begin(ctx, questions, func(word string) bool { return known[word] })
	for i := range outcomes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if o := &outcomes[i]; o.Covered {
			if err := b.solve(mem, o, links[[2]string{o.C, o.D}]); err != nil {
				return nil, fmt.Errorf("question %d: %w", i+1, err)
			}
		}
		report.Progress(ctx, "questions", i+1, len(outcomes))
	}
	return outcomes, nil
}

func (b Batch) solve(mem *relation.Memory, o *Outcome, links []relation.Fact) (err error) {
	if b.HoldOut {
		if err := mem.Remove(links...); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, mem.Set(links...)) }()
	}
	o.Stored = !b.HoldOut && len(links) > 0
	bundle, answers, err := star(mem, o.A, o.B, o.C)
	if err != nil {
		return err
	}
	if b.ExcludeCues {
		answers = slices.DeleteFunc(answers, func(a relation.Answer) bool { return o.isCue(a.Symbol) })
	}
	for _, answer := range best(answers) {
		names, err := mediators(mem, bundle, answer.Fact)
		if err != nil {
			return err
		}
		o.Answers = append(o.Answers, answer.Symbol)
		o.Relations = append(o.Relations, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(o.Relations, name) })...)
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
		outcomes[i] = Outcome{Section: q.Section, A: q.A, B: q.B, C: q.C, D: q.D, Covered: knows(q.A) && knows(q.B) && knows(q.C) && knows(q.D)}
		if outcomes[i].Covered {
			covered++
		}
	}
	if covered == 0 && len(questions) > 0 {
		report.Warnf(ctx, "each of the %d questions has a word that the model does not know; letter case matters (see Batch.LowerCase)", len(questions))
	}
	return outcomes
}

func (o *Outcome) isCue(word string) bool { return word == o.A || word == o.B || word == o.C }

func (o *Outcome) mark() {
	if slices.Contains(o.Answers, o.D) {
		o.Credit = 1 / float64(len(o.Answers))
	}
}

// Offset answers each question as word vectors usually do: with the word, other
// than A, B and C, whose vector is nearest by cosine to B − A + C. Vectors are
// first scaled to length 1, and those that are all zeros are left out.
func (b Batch) Offset(ctx context.Context, vectors tensor.Vectors, questions []Question) ([]Outcome, error) {
	space, err := newWordSpace(ctx, vectors)
	if err != nil {
		return nil, err
	}
	outcomes := b.begin(ctx, questions, func(word string) bool { return space.vector(word) != nil })
	var covered []*Outcome
	for i := range outcomes {
		if outcomes[i].Covered {
			covered = append(covered, &outcomes[i])
		}
	}
	const together = 32
	for start := 0; start < len(covered); start += together {
		if err := space.answer(ctx, covered[start:min(start+together, len(covered))]); err != nil {
			return nil, err
		}
		report.Progress(ctx, "questions", min(start+together, len(covered)), len(covered))
	}
	return outcomes, nil
}

type wordSpace struct {
	words  []string // sorted
	rows   []float64
	length int
}

func newWordSpace(ctx context.Context, vectors tensor.Vectors) (*wordSpace, error) {
	s := &wordSpace{}
	for _, word := range slices.Sorted(maps.Keys(vectors)) {
		if !slices.ContainsFunc(vectors[word], func(x float64) bool { return x != 0 }) {
			continue
		}
		unit, err := vocab.Unit(word, vectors[word])
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if s.words == nil {
			s.length, s.rows = len(unit), make([]float64, 0, len(unit)*len(vectors))
		}
		if len(unit) != s.length {
			return nil, fmt.Errorf("the vector of %q has length %d; expected %d, like that of %q", word, len(unit), s.length, s.words[0])
		}
		s.words, s.rows = append(s.words, word), append(s.rows, unit...)
	}
	if s.words == nil {
		return nil, errors.New("there are no word vectors")
	}
	return s, nil
}

func (s *wordSpace) vector(word string) []float64 {
	if row, found := slices.BinarySearch(s.words, word); found {
		return s.rows[row*s.length:][:s.length]
	}
	return nil
}

func (s *wordSpace) answer(ctx context.Context, outcomes []*Outcome) error {
	targets := make([]float64, len(outcomes)*s.length)
	for i, o := range outcomes {
		floats.Add(floats.SubTo(targets[i*s.length:][:s.length], s.vector(o.B), s.vector(o.A)), s.vector(o.C))
	}
	cosines, err := dense.Multiply(ctx, s.rows, 1, dense.Matrix(targets, s.length), blas.NoTrans)
	if err != nil {
		return err
	}
	for i, o := range outcomes {
		best := math.Inf(-1)
		for row, word := range s.words {
			switch cosine := cosines[row*len(outcomes)+i]; {
			case o.Answers != nil && ranking.Equal(cosine, best) && !o.isCue(word):
				o.Answers = append(o.Answers, word)
			case cosine > best && !o.isCue(word):
				best, o.Answers = cosine, []string{word}
			}
		}
		o.mark()
	}
	return nil
}
