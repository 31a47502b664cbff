// Package formula reads R's model formulas and turns them into design matrices.
//
//	rt ~ distance * congruency + (1 + distance | participant)
//
// Terms are joined by + and removed by -. a:b is an interaction, a*b is a + b + a:b, a/b is a + a:b, and
// (a + b + c)^2 is every term of up to two of them. 0 or -1 drops the intercept. (terms | group) are correlated
// random effects, and (terms || group) independent ones. A name with spaces or signs goes in backquotes.
//
// Inside I() and the other functions, the operators do arithmetic and make comparisons.
package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Formula is a response and the terms that predict it.
type Formula struct {
	// Response is what stands before the ~. Its name is "" if nothing does.
	Response Variable
	// Fixed are the terms outside any (… | …).
	Fixed Terms
	// Random has an entry for each (… | …), and one for each level of nesting in a/b.
	Random []Random

	source string
}

// Terms are the predictors of one design matrix.
type Terms struct {
	Intercept bool
	// List has main effects first, then interactions of two variables, and so on.
	List []Term
}

// A Term is one variable, or the interaction of several.
type Term []Variable

// A Variable is a column, or a function of columns such as log(rt).
type Variable struct{ tree *node }

// Random are the terms whose effects vary between the levels of a group.
type Random struct {
	Terms Terms
	Group Term
	// Independent is true for ||, which estimates no correlations.
	Independent bool
}

// Parse reads a formula. The response and its ~ may be left out.
func Parse(text string) (Formula, error) {
	return Formula{source: text}.Rename(func(name string) string { return name })
}

// Rename reads the formula again with its columns' names respelt, so that "RT" and "rt" can be one variable.
func (f Formula) Rename(respell func(column string) string) (Formula, error) {
	tree, err := parse(f.source)
	renamed := Formula{source: f.source}
	if err == nil {
		tree.walk(func(name *node) { name.text = respell(name.text) })
		err = renamed.read(tree)
	}
	if err != nil {
		return Formula{}, fmt.Errorf("in the formula %.200q: %w", f.source, err)
	}
	return renamed, nil
}

func (f *Formula) read(tree *node) error {
	if tree.is("~") {
		if len(tree.operands) == 2 {
			if f.Response.tree = tree.operands[0]; f.Response.tree.is("~") {
				return errors.New("found a second ~; expected one, after the outcome")
			}
		}
		tree = tree.operands[len(tree.operands)-1]
	}
	all, err := expand(tree)
	f.Fixed, f.Random = all.sorted(), all.random
	return err
}

// Columns lists the columns that the terms and groups read, each once. The response's are not among them.
func (f Formula) Columns() []string {
	terms := slices.Clone(f.Fixed.List)
	for _, r := range f.Random {
		terms = append(append(terms, r.Terms.List...), r.Group)
	}
	return slices.Concat(terms...).Columns()
}

// Columns lists the columns that a term reads, each once.
func (t Term) Columns() []string {
	var names []string
	for _, v := range t {
		v.tree.walk(func(name *node) {
			if !slices.Contains(names, name.text) {
				names = append(names, name.text)
			}
		})
	}
	return names
}

// Columns lists the columns that a variable reads, each once.
func (v Variable) Columns() []string {
	if v.tree == nil {
		return nil
	}
	return Term{v}.Columns()
}

// Name is a column's own name, or else the expression.
func (v Variable) Name() string {
	switch {
	case v.tree == nil:
		return ""
	case v.tree.kind == nameNode:
		return v.tree.text
	}
	return v.tree.String()
}

// Name joins the variables' names with colons.
func (t Term) Name() string { return joined(t, Variable.Name, ":") }

// String spells the term as a formula would.
func (t Term) String() string {
	return joined(t, func(v Variable) string { return v.tree.String() }, ":")
}

// String spells the terms out, such as "1 + a + b + a:b".
func (t Terms) String() string {
	intercept := "0"
	if t.Intercept {
		intercept = "1"
	}
	if len(t.List) == 0 {
		return intercept
	}
	return intercept + " + " + joined(t.List, Term.String, " + ")
}

// String is such as "(1 + distance | participant)".
func (r Random) String() string {
	if r.Independent {
		return fmt.Sprintf("(%v || %v)", r.Terms, r.Group)
	}
	return fmt.Sprintf("(%v | %v)", r.Terms, r.Group)
}

// String spells the formula with every term written out, as R would read it.
func (f Formula) String() string {
	text := strings.TrimPrefix(f.Fixed.String(), "1 + ")
	for _, r := range f.Random {
		text += " + " + r.String()
	}
	if f.Response.tree == nil {
		return "~ " + text
	}
	return f.Response.tree.String() + " ~ " + text
}

func joined[T any](items []T, spell func(T) string, separator string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, separator)
}
