package analogy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
	"cogpad/models/internal/vocab"
	"cogpad/models/relation"
	"cogpad/models/tensor"
)

// Offsets is the relation.Reasoner of word vectors, for which a relation is the
// difference between two words. Vectors are first scaled to length 1.
type Offsets struct {
	// Vectors has each word's vector.
	Vectors tensor.Vectors
	// Measure says how two pairs are compared. The default is Parallelogram.
	Measure Measure
}

// A Measure scores a : b :: c : d from the four vectors. Each runs from −1 to 1.
type Measure int

const (
	// Parallelogram is cos(b − a + c, d). Since a, b and c are nearly always the nearest, they score −1.
	Parallelogram Measure = iota
	// Direction is cos(b − a, d − c).
	Direction
	// Distance is 1 − ‖(b − a) − (d − c)‖ / 2.
	Distance
)

// String names the measure.
func (m Measure) String() string {
	if m < Parallelogram || m > Distance {
		return fmt.Sprintf("Measure(%d)", int(m))
	}
	return [...]string{"Parallelogram", "Direction", "Distance"}[m]
}

// Symbols lists the words, in alphabetical order.
func (o Offsets) Symbols() []string { return slices.Sorted(maps.Keys(o.Vectors)) }

// Rate scores each candidate d for a : b :: c : d by the Measure. A cosine with a vector of zeros is 0.
func (o Offsets) Rate(a, b, c string, candidates []string) ([]float64, error) {
	if o.Measure < Parallelogram || o.Measure > Distance {
		return nil, fmt.Errorf("got %v; expected analogy.Parallelogram, Direction or Distance", o.Measure)
	}
	ctx, cues := report.Caller(), []string{a, b, c}
	var given [3][]float64
	for i, word := range cues {
		if err := o.check(word, a); err != nil {
			return nil, err
		}
		given[i] = direction(o.Vectors[word])
	}
	offset := floats.SubTo(make([]float64, len(given[0])), given[1], given[0])
	ideal := floats.AddTo(make([]float64, len(offset)), offset, given[2])
	offsetDirection, idealDirection := direction(offset), direction(ideal)
	rates := make([]float64, len(candidates))
	for i, word := range candidates {
		if err := errors.Join(o.check(word, a), ctx.Err()); err != nil {
			return nil, err
		}
		switch d := direction(o.Vectors[word]); {
		case o.Measure == Direction:
			rates[i] = floats.Dot(offsetDirection, direction(floats.SubTo(d, d, given[2])))
		case o.Measure == Distance:
			rates[i] = 1 - floats.Distance(ideal, d, 2)/2
		case slices.Contains(cues, word):
			rates[i] = -1
		default:
			rates[i] = floats.Dot(idealDirection, d)
		}
	}
	return rates, nil
}

// check refuses a word unless its vector is finite and as long as the first word's.
func (o Offsets) check(word, first string) error {
	vector, known := o.Vectors[word]
	if !known {
		return fmt.Errorf("there is no vector for %q%s", word, suggest.Clause(word, o.Symbols()))
	}
	if size := floats.Norm(vector, 2); len(vector) != len(o.Vectors[first]) || math.IsNaN(size) || math.IsInf(size, 0) {
		return fmt.Errorf("the vector of %q has %d numbers; expected %d finite ones, like that of %q",
			word, len(vector), len(o.Vectors[first]), first)
	}
	return nil
}

// Damaged returns a copy in which every number of every word's vector is a unit that may be deleted or
// given noise. A contiguous lesion takes the last dimensions of all the words.
func (o Offsets) Damaged(ctx context.Context, d relation.Damage) (relation.Reasoner, error) {
	damaged := Offsets{tensor.Vectors{}, o.Measure}
	var vectors [][]float64
	for _, word := range o.Symbols() {
		damaged.Vectors[word] = direction(o.Vectors[word])
		vectors = append(vectors, damaged.Vectors[word])
	}
	var units []float64
	dense.Interleave(vectors, func(unit *float64) { units = append(units, *unit) })
	units, err := d.Units(ctx, units)
	if err != nil {
		return nil, err
	}
	dense.Interleave(vectors, func(unit *float64) { *unit, units = units[0], units[1:] })
	return damaged, nil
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

func isBlank(vector []float64) bool {
	return !slices.ContainsFunc(vector, func(x float64) bool { return x != 0 })
}

func newWordSpace(ctx context.Context, vectors tensor.Vectors) (*wordSpace, error) {
	s := &wordSpace{}
	for _, word := range slices.Sorted(maps.Keys(vectors)) {
		if isBlank(vectors[word]) {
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
			return nil, fmt.Errorf("the vector of %q has length %d; expected %d, like that of %q",
				word, len(unit), s.length, s.words[0])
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
