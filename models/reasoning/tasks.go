package reasoning

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"cogpad/internal/suggest"
	"cogpad/models/relation"
	"cogpad/models/trial"
)

// The options of a Judgement.
const (
	Valid   = "valid"
	Invalid = "invalid"
)

// Proportion is the question a : b :: c : ?, with the covariates "a", "b" and "c". With no options, any word may be
// the response. Add the right one with WithAnswer.
func Proportion(a, b, c string, options ...string) trial.Stimulus {
	return trial.Choose(options...).With("a", a).With("b", b).With("c", c)
}

// Judgement asks whether a : b :: c : d is "valid" or "invalid". Its covariates are "a" to "d".
func Judgement(a, b, c, d string) trial.Stimulus {
	return Proportion(a, b, c, Valid, Invalid).With("d", d)
}

// isJudgement goes by the options too, since a table of proportions may well call its answers d.
func isJudgement(s trial.Stimulus) bool {
	options := s.Options()
	return s.Has("d") && len(options) == 2 && slices.Contains(options, Valid) && slices.Contains(options, Invalid)
}

// Scene asks which thing in a target scene plays the part that an entity has in a base scene. The scenes are facts,
// and a distractor is a thing that shares only an attribute with the entity. With no options, all the target's things
// are offered. The covariates are "base", "target" and "entity". Add the right thing with WithAnswer.
//
//	reasoning.Scene("chases(tom, mouse) cat(tom)", "chases(boy, girl) cat(felix)", "tom")
func Scene(base, target, entity string, options ...string) (trial.Stimulus, error) {
	s := trial.Choose(options...).With("base", base).With("target", target).With("entity", entity)
	read, err := sceneOf(s)
	if err != nil {
		return trial.Stimulus{}, err
	}
	return s.WithOptions(read.options...), nil
}

type scene struct {
	base, target []relation.Fact
	entity       string
	options      []string
}

func sceneOf(s trial.Stimulus) (read scene, err error) {
	if err := needs(s, "reasoning.Scene or Ordering", "base", "target", "entity"); err != nil {
		return read, err
	}
	if read.base, err = relation.Parse(s.Text("base")); err != nil {
		return read, fmt.Errorf("the base: %w", err)
	}
	if read.target, err = relation.Parse(s.Text("target")); err != nil {
		return read, fmt.Errorf("the target: %w", err)
	}
	things := entities(read.target)
	if read.entity, read.options = s.Text("entity"), s.Options(); len(read.options) == 0 {
		read.options = things
	}
	if len(things) == 0 {
		return read, errors.New("the target has no things; expected facts such as chases(boy, girl)")
	}
	for _, option := range read.options {
		if err := among(option, "target", things); err != nil {
			return read, err
		}
	}
	return read, among(read.entity, "base", entities(read.base))
}

func among(name, side string, things []string) error {
	if !slices.Contains(things, name) {
		return fmt.Errorf("the %s has no %q; expected one of %q%s", side, name, things, suggest.Clause(name, things))
	}
	return nil
}

func needs(s trial.Stimulus, maker string, covariates ...string) error {
	for _, name := range covariates {
		if !s.Has(name) {
			return fmt.Errorf("the stimulus has the covariates %q; expected %q, as from %s", s.Names(),
				slices.Clone(covariates), maker)
		}
	}
	return nil
}

// entities lists the things that facts mention, in alphabetical order.
func entities(facts []relation.Fact) []string {
	found := map[string]bool{}
	var visit func(relation.Fact)
	visit = func(f relation.Fact) {
		for _, arg := range f.Args {
			if arg.Fact != nil {
				visit(*arg.Fact)
			} else {
				found[arg.Symbol] = true
			}
		}
	}
	for _, f := range facts {
		visit(f)
	}
	return slices.Sorted(maps.Keys(found))
}

const mostTerms = 8

// Ordering is transitive inference: it asks which term has a place in the order that premises fix, where 1 is the
// tallest under taller. It is a Scene whose base is a schema of that order, and it has its answer. The premises use
// one two-place relation and up to 8 terms. It adds the covariates "place" and "terms".
//
//	reasoning.Ordering("taller(Tom, Peter) taller(Bob, Tom)", 1)
func Ordering(premises string, place int) (trial.Stimulus, error) {
	facts, err := relation.Parse(premises)
	if err != nil {
		return trial.Stimulus{}, err
	}
	order, err := orderOf(facts)
	if err != nil {
		return trial.Stimulus{}, err
	}
	if place < 1 || place > len(order) {
		return trial.Stimulus{}, fmt.Errorf("the place is %d; expected 1 to %d", place, len(order))
	}
	slot := func(place int) string { return "place" + strconv.Itoa(place) }
	schema := ""
	for lower := 2; lower <= len(order); lower++ {
		for upper := 1; upper < lower; upper++ {
			schema += " " + relation.New(facts[0].Relation, slot(upper), slot(lower)).String()
		}
	}
	s, err := Scene(schema[1:], premises, slot(place))
	return s.With("place", place).With("terms", len(order)).WithAnswer(order[place-1]), err
}

func orderOf(premises []relation.Fact) (order []string, err error) {
	for _, p := range premises {
		if p.Relation != premises[0].Relation || len(p.Args) != 2 || p.Args[0].Fact != nil || p.Args[1].Fact != nil {
			return nil, fmt.Errorf("a premise is %v; expected each to relate two terms by %q", p, premises[0].Relation)
		}
	}
	left := entities(premises)
	if len(left) < 2 || len(left) > mostTerms {
		return nil, fmt.Errorf("the premises have %d terms; expected 2 to %d", len(left), mostTerms)
	}
	for len(left) > 0 {
		tops := slices.DeleteFunc(slices.Clone(left), func(term string) bool {
			return slices.ContainsFunc(premises, func(p relation.Fact) bool {
				return p.Args[1].Symbol == term && slices.Contains(left, p.Args[0].Symbol)
			})
		})
		if len(tops) == 0 {
			return nil, fmt.Errorf("the premises go round in a circle among %q; expected them to fix one order", left)
		}
		if len(tops) > 1 {
			return nil, fmt.Errorf("the premises leave the order of %q open; expected them to fix one order", tops)
		}
		order, left = append(order, tops[0]), slices.DeleteFunc(left, func(term string) bool { return term == tops[0] })
	}
	return order, nil
}
