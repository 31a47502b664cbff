package analogy

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
)

// Similarity puts a model's score for two analogs on a scale from 0, for nothing in common, to 1, for the same
// structure, so that a long story has no advantage over a short one. With s the score of the best mapping, it is
//
//	2·s(base, target) / (s(base, base) + s(target, target))
//
// That can pass 1 where the base nests what the target leaves flat, and is then taken as 1.
func Similarity(ctx context.Context, model Matcher, base, target []relation.Fact) (float64, error) {
	model = byValue(model)
	score, err := bestScore(ctx, model, base, target, 0)
	if err != nil || score == 0 {
		return 0, err
	}
	baseScore, baseErr := selfScore(ctx, model, base)
	targetScore, targetErr := selfScore(ctx, model, target)
	return normalised(score, baseScore+targetScore), errors.Join(baseErr, targetErr)
}

// byValue lets a pointer to one of our models be treated as the model is.
func byValue(model Matcher) Matcher {
	switch model.(type) {
	case *Mapper, *ACME, *PAM:
		if value := reflect.ValueOf(model); !value.IsNil() {
			return value.Elem().Interface().(Matcher)
		}
		return nil
	}
	return model
}

func normalised(score, selfScores float64) float64 {
	if score == 0 {
		return 0
	}
	return min(1, 2*score/selfScores)
}

// selfScore leaves out what a model was told about pairs, which names elements of two different analogs.
func selfScore(ctx context.Context, model Matcher, facts []relation.Fact) (float64, error) {
	switch m := model.(type) {
	case Mapper:
		s, err := mapping.Summarize(ctx, facts, mapping.Rules{Capacity: m.Capacity, Commutative: m.Commutative})
		return s.SelfScore, err
	case ACME:
		m.Presume, m.Forbid, m.Important = nil, nil, nil
		model = m
	case PAM:
		m.Presume, m.Forbid = nil, nil
		model = m
	}
	return bestScore(ctx, model, facts, facts, 0)
}

// bestScore is 0 if nothing matches. If it is below floor, any score below floor may be given.
func bestScore(ctx context.Context, model Matcher, base, target []relation.Fact, floor float64,
) (score float64, err error) {
	switch m := model.(type) {
	case nil:
		return 0, errors.New("the model is nil; expected one such as analogy.Mapper{}")
	case Mapper:
		score, err = m.score(ctx, base, target, floor)
	default:
		var mappings []Mapping
		if mappings, err = m.Map(ctx, base, target); len(mappings) > 0 {
			score = topScoreOf(mappings)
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
