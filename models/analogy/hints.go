package analogy

import (
	"context"
	"fmt"
	"slices"

	"cogpad/internal/lexicon"
	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/mapping"
)

// A Pair names an entity or a relation of the base, and one of the target.
type Pair struct{ Base, Target string }

// A Likeness says that two relations are similar, whichever analog each is in.
type Likeness struct {
	// A and B are the relations.
	A, B string
	// Degree is from 0, for unrelated, to 1, for as good as identical.
	Degree float64
}

// hints are what a user tells a model about pairs, checked against the analogs.
type hints struct {
	similar         map[[2]string]float64
	presume, forbid [][2]string
}

// newHints takes the names that each analog has.
func newHints(ctx context.Context, names [2][]string, similar []Likeness, presume, forbid []Pair) (hints, error) {
	h := hints{similar: map[[2]string]float64{}}
	var listed []string
	for _, l := range similar {
		if !(l.Degree >= 0 && l.Degree <= 1) {
			return h, fmt.Errorf("the Similar relations %s and %s have a degree of %v; expected 0 to 1", l.A, l.B,
				l.Degree)
		}
		l.A, l.B = lexicon.Spelling(l.A), lexicon.Spelling(l.B)
		if degree, given := h.similar[[2]string{l.A, l.B}]; given && degree != l.Degree {
			return h, fmt.Errorf("the Similar relations %s and %s have the degrees %v and %v; expected one degree, "+
				"which serves both ways", l.A, l.B, degree, l.Degree)
		}
		h.similar[[2]string{l.A, l.B}], h.similar[[2]string{l.B, l.A}] = l.Degree, l.Degree
		listed = append(listed, l.A, l.B)
	}
	warnOfMisspellings(ctx, "Similar", listed, slices.Concat(names[0], names[1]))
	for _, pair := range slices.Concat(presume, forbid) {
		for side, name := range []string{pair.Base, pair.Target} {
			if slices.Contains(names[side], name) {
				continue
			}
			advice := suggest.Clause(name, names[side])
			if slices.Contains(names[1-side], name) {
				advice = "; a pair has the base's name first"
			}
			return h, fmt.Errorf("the pair %s → %s has %q, which is not in the %s%s",
				pair.Base, pair.Target, name, []string{"base", "target"}[side], advice)
		}
	}
	for i, pair := range presume {
		if slices.Contains(forbid, pair) {
			return h, fmt.Errorf("%s → %s is both presumed and forbidden", pair.Base, pair.Target)
		}
		for _, other := range presume[:i] {
			if (other.Base == pair.Base) != (other.Target == pair.Target) {
				return h, fmt.Errorf("both %s → %s and %s → %s are presumed; expected pairs that are one to one",
					other.Base, other.Target, pair.Base, pair.Target)
			}
		}
		h.presume = append(h.presume, [2]string{pair.Base, pair.Target})
	}
	for _, pair := range forbid {
		h.forbid = append(h.forbid, [2]string{pair.Base, pair.Target})
	}
	return h, nil
}

// checkRelations refuses a Similar pair that names only entities, which no model would heed.
func (h hints) checkRelations(sides [2]mapping.Outline) error {
	isEntity := func(name string) bool {
		return slices.Contains(sides[0].Entities, name) || slices.Contains(sides[1].Entities, name)
	}
	isRelation := func(name string) bool {
		return slices.Contains(sides[0].Relations, name) || slices.Contains(sides[1].Relations, name)
	}
	var refused [][2]string
	for pair := range h.similar {
		if isEntity(pair[0]) && isEntity(pair[1]) && !isRelation(pair[0]) && !isRelation(pair[1]) {
			refused = append(refused, pair)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	pair := slices.MinFunc(refused, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	return fmt.Errorf("the Similar list has the entities %s and %s; expected relations, so give the two "+
		"a shared attribute, or Presume the pair", pair[0], pair[1])
}

// warnOfMisspellings lets a list name relations that these analogs lack, as a
// whole vocabulary would, unless one looks like a relation that it leaves out.
func warnOfMisspellings(ctx context.Context, field string, listed, used []string) {
	if len(listed) == 0 {
		return
	}
	unlisted := slices.DeleteFunc(slices.Clone(used), func(name string) bool { return slices.Contains(listed, name) })
	for _, name := range slices.Compact(slices.Sorted(slices.Values(listed))) {
		if slices.Contains(used, name) || slices.Contains(used, lexicon.Spelling(name)) {
			continue
		}
		if advice := suggest.Clause(name, unlisted); advice != "" {
			report.Warnf(ctx, "%s has %q, which neither analog uses%s", field, name, advice)
		}
	}
}
