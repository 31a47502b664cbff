package formula

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MostTerms is the limit on a formula's terms, and on a design's columns.
const MostTerms = 500

var errTooManyTerms = fmt.Errorf("it has too many terms; the limit is %d", MostTerms)

// A sum is what part of a formula expands to.
type sum struct {
	terms     []Term
	keys      []string // of the terms
	intercept int      // 1 if it asks for one, -1 if it drops it, and otherwise 0
	random    []Random
}

// key is the same for a:b and b:a.
func (t Term) key() string {
	names := make([]string, len(t))
	for i, v := range t {
		names[i] = v.tree.String()
	}
	slices.Sort(names)
	return strings.Join(names, "\x00")
}

// Includes reports whether the term has every variable of another.
func (t Term) Includes(other Term) bool { return len(t.times(other)) == len(t) }

func (t Term) has(v Variable) bool {
	return slices.ContainsFunc(t, func(other Variable) bool { return other.Name() == v.Name() })
}

func (t Term) times(other Term) Term {
	product := slices.Clone(t)
	for _, v := range other {
		if !product.has(v) {
			product = append(product, v)
		}
	}
	return product
}

func (s sum) has(key string) bool { return slices.Contains(s.keys, key) }

func (s *sum) add(terms ...Term) error {
	for _, term := range terms {
		if key := term.key(); !s.has(key) {
			s.terms, s.keys = append(s.terms, term), append(s.keys, key)
		}
		if len(s.terms) > MostTerms {
			return errTooManyTerms
		}
	}
	return nil
}

func (s *sum) addProducts(left, right []Term) error {
	for _, a := range left {
		for _, b := range right {
			if err := s.add(a.times(b)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s sum) sorted() Terms {
	slices.SortStableFunc(s.terms, func(a, b Term) int { return len(a) - len(b) })
	return Terms{Intercept: s.intercept >= 0, List: s.terms}
}

func expand(n *node) (s sum, err error) {
	switch {
	case n.kind == nameNode || n.kind == callNode:
		if len(Variable{n}.Columns()) == 0 {
			return s, fmt.Errorf("%v reads no column", n)
		}
		err = s.add(Term{{n}})
		return s, err
	case n.kind == numberNode && n.text == "1":
		return sum{intercept: 1}, nil
	case n.kind == numberNode && n.text == "0":
		return sum{intercept: -1}, nil
	case n.kind == numberNode:
		return s, fmt.Errorf("found the number %v; expected a column, 0 or 1. Arithmetic goes inside I(), "+
			"and a name that starts with a digit in backquotes", n)
	case n.kind == textNode:
		return s, fmt.Errorf("found the text %v; a column's name goes in backquotes, as in `%s`", n, n.text)
	case n.kind == bracketNode && n.operands[0].is("|", "||"):
		return expandRandom(n.operands[0])
	case n.kind == bracketNode:
		return expand(n.operands[0])
	case n.is("|", "||"):
		return s, errors.New("random effects go in brackets, as in (1 | participant)")
	case n.is("~"):
		return s, errors.New("found a second ~; expected one, after the outcome")
	case n.is("^"):
		return expandPower(n)
	case !n.is("+", "-", ":", "*", "/", "%in%"):
		return s, fmt.Errorf("%s works only inside I(), as in I(%v)", n.text, n)
	}
	var left sum
	if len(n.operands) == 2 {
		if left, err = expand(n.operands[0]); err != nil {
			return s, err
		}
	}
	right, err := expand(n.operands[len(n.operands)-1])
	if err != nil {
		return s, err
	}
	return combine(n, left, right)
}

func combine(n *node, left, right sum) (s sum, err error) {
	if len(right.random) > 0 && !n.is("+") || len(left.random) > 0 && !n.is("+", "-") {
		return s, fmt.Errorf("found %s beside random effects; expected +", n.text)
	}
	if !n.is("+", "-") && (left.intercept != 0 || right.intercept != 0) {
		return s, fmt.Errorf("found 0 or 1 in %v; expected columns. Arithmetic goes inside I()", n)
	}
	s = left
	switch n.text {
	case "+":
		if s.random = append(s.random, right.random...); right.intercept != 0 {
			s.intercept = right.intercept
		}
		err = s.add(right.terms...)
	case "-":
		// R passes over this, so that after - before would silently be after.
		if len(right.keys) > 0 && !slices.ContainsFunc(right.keys, left.has) {
			return s, fmt.Errorf("- removes terms, and found none to remove; for a difference, write I(%v)", n)
		}
		if s.terms, s.keys = nil, nil; right.intercept != 0 {
			s.intercept = -right.intercept
		}
		err = s.add(slices.DeleteFunc(left.terms, func(t Term) bool { return right.has(t.key()) })...)
	case ":":
		s = sum{}
		err = s.addProducts(left.terms, right.terms)
	case "*":
		if err = s.add(right.terms...); err == nil {
			err = s.addProducts(left.terms, right.terms)
		}
	case "/":
		err = s.addProducts([]Term{Term{}.times(slices.Concat(left.terms...))}, right.terms)
	case "%in%":
		s = sum{}
		err = s.addProducts(left.terms, []Term{slices.Concat(right.terms...)})
	}
	return s, err
}

func expandPower(n *node) (sum, error) {
	base, err := expand(n.operands[0])
	if err != nil {
		return sum{}, err
	}
	// R reads x^2 as x, which is never what was meant.
	power, err := strconv.Atoi(n.operands[1].String())
	if err != nil || power < 1 || len(base.terms) < 2 || len(base.random) > 0 {
		return sum{}, fmt.Errorf("^ crosses several terms, as in (a + b + c)^2; for a power, write I(%v)", n)
	}
	s, done := base, 0
	for ; power > 1 && done < len(s.terms); power-- {
		fresh := s.terms[done:]
		done = len(s.terms)
		if err := s.addProducts(fresh, base.terms); err != nil {
			return sum{}, err
		}
	}
	return s, nil
}

func expandRandom(bar *node) (s sum, err error) {
	effects, err := expand(bar.operands[0])
	if err != nil {
		return s, err
	}
	groups, err := expand(bar.operands[1])
	switch {
	case err != nil:
		return s, err
	case len(effects.random)+len(groups.random) > 0 || groups.intercept != 0 || len(groups.terms) == 0:
		return s, fmt.Errorf("found (%v); expected terms and a group, as in (1 + distance | participant)", bar)
	case effects.intercept < 0 && len(effects.terms) == 0:
		return s, fmt.Errorf("(%v) has no effects", bar)
	}
	for _, group := range groups.terms {
		s.random = append(s.random, Random{effects.sorted(), group, bar.text == "||"})
	}
	return s, nil
}
