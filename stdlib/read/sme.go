package read

import (
	"slices"
	"strings"

	"cogpad/internal/lexicon"
	"cogpad/models/relation"
)

// mostTerms bounds all of a description's facts as they would be written out,
// which names used within names can make exponentially long.
const mostTerms = 20_000_000

// A description resolves the expressions of one Structure-Mapping Engine case.
type description struct {
	lispReader
	entities map[string]bool
	named    map[string]*namedExpression
	nameAt   map[int]string // of the expression at each position
}

type namedExpression struct {
	form    form
	fact    *relation.Fact
	terms   int
	pending bool
	// ambiguous marks a name of several expressions, which matters only if it is used.
	ambiguous bool
}

func parseDescription(text string) ([]relation.Fact, error) {
	d := description{lispReader{text: text}, map[string]bool{}, map[string]*namedExpression{}, map[int]string{}}
	forms, err := d.forms(-1, 0)
	if err != nil {
		return nil, err
	}
	expressions, err := d.expressions(forms)
	if err != nil {
		return nil, err
	}
	for i, e := range expressions {
		if expressions[i], err = d.takeName(e); err != nil {
			return nil, err
		}
	}
	facts, total := make([]relation.Fact, len(expressions)), 0
	for i, e := range expressions {
		if !e.isList {
			return nil, d.errorAt(e.at, "expected an expression in brackets, found %q", e.text)
		}
		term, size, err := d.term(e, 0)
		if err != nil {
			return nil, err
		}
		if total += size; total > mostTerms {
			return nil, d.errorAt(e.at, "written out, the facts have more than %d million arguments",
				mostTerms/1_000_000)
		}
		if err := term.Fact.Validate(); err != nil {
			return nil, d.errorAt(e.at, "%v", err)
		}
		facts[i] = *term.Fact
	}
	return d.asserted(expressions, facts), nil
}

// asserted leaves out the expressions that are named only so that another can deny or suppose them, as
// not(…), or(…) and desire(…) do. Those are still there, nested. One that is denied outright is left out too.
func (d *description) asserted(expressions []form, facts []relation.Fact) (kept []relation.Fact) {
	holds, denied := map[*relation.Fact]bool{}, map[*relation.Fact]bool{}
	var assert func(f *relation.Fact)
	assert = func(f *relation.Fact) {
		for _, arg := range f.Args {
			switch {
			case arg.Fact == nil:
			case lexicon.Denies(f.Relation):
				denied[arg.Fact] = true
			case !lexicon.Supposes(f.Relation) && !holds[arg.Fact]:
				holds[arg.Fact] = true
				assert(arg.Fact)
			}
		}
	}
	nested := make([]*relation.Fact, len(facts)) // each expression as others use it, if they do
	for i, e := range expressions {
		if name, named := d.nameAt[e.at]; named {
			nested[i] = d.named[name].fact
		}
		if nested[i] == nil {
			assert(&facts[i])
		}
	}
	for i, fact := range facts {
		if nested[i] == nil || holds[nested[i]] && !denied[nested[i]] {
			kept = append(kept, fact)
		}
	}
	return kept
}

// expressions finds the case among a file's forms. A file with no
// defdescription is taken as a bare list of expressions.
func (d *description) expressions(forms []form) ([]form, error) {
	var cases, bare []form
	for _, f := range forms {
		switch {
		case len(f.items) == 0:
			bare = append(bare, f)
		case f.items[0].is("defdescription"):
			cases = append(cases, f)
		case f.items[0].is("defentity") && len(f.items) > 1:
			d.entities[f.items[1].text] = true
		case !slices.ContainsFunc([]string{"in-package", "defpredicate", "defsmetype", "vocabulary-file"},
			f.items[0].is):
			bare = append(bare, f)
		}
	}
	if len(cases) == 0 {
		return bare, nil
	}
	if len(cases) > 1 {
		return nil, d.errorAt(cases[1].at, "this is a second description; put each in a file of its own")
	}
	var expressions []form
	for body := cases[0].items[min(2, len(cases[0].items)):]; len(body) > 0; body = body[1:] {
		key := body[0]
		if key.isList {
			expressions = append(expressions, key)
			continue
		}
		if body = body[1:]; len(body) == 0 {
			return nil, d.errorAt(key.at, "%q has no value", key.text)
		}
		switch value := body[0]; {
		case key.is("expressions"):
			expressions = append(expressions, value.items...)
		case key.is("entities"):
			for _, entity := range value.items {
				d.entities[entity.text] = true
			}
		case value.isList && !key.is("notes") && !strings.HasPrefix(key.text, ":"):
			return nil, d.errorAt(key.at, `expected "entities" or "expressions", found %q`, key.text)
		}
	}
	return expressions, nil
}

// takeName unwraps ((mass sun) :name mass-sun) and remembers the name.
func (d *description) takeName(e form) (form, error) {
	if len(e.items) == 0 || !e.items[0].isList || len(e.items) > 1 && !strings.HasPrefix(e.items[1].text, ":") {
		return e, nil
	}
	inner := e.items[0]
	for options := e.items[1:]; len(options) > 0; options = options[2:] {
		if len(options) == 1 || !strings.HasPrefix(options[0].text, ":") {
			return e, d.errorAt(options[0].at, "expected a keyword and its value, as in :name mass-sun")
		}
		if name := options[1]; options[0].is("name") {
			earlier, ok := d.named[name.text]
			ambiguous := ok && (earlier.ambiguous || !sameForm(earlier.form, inner))
			d.named[name.text], d.nameAt[inner.at] = &namedExpression{form: inner, ambiguous: ambiguous}, name.text
		}
	}
	return inner, nil
}

func sameForm(a, b form) bool {
	return a.text == b.text && slices.EqualFunc(a.items, b.items, sameForm)
}

// term also gives the number of arguments that it has, written out.
func (d *description) term(f form, depth int) (relation.Term, int, error) {
	if depth > 2*deepestList {
		return relation.Term{}, 0, d.errorAt(f.at, "expressions are nested more than %d deep", deepestList)
	}
	if !f.isList {
		return d.resolve(f, depth)
	}
	if len(f.items) == 0 || f.items[0].isList {
		return relation.Term{}, 0, d.errorAt(f.at,
			"expected an expression that starts with its predicate, as in (mass sun)")
	}
	fact, size := &relation.Fact{Relation: f.items[0].text, Args: make([]relation.Term, len(f.items)-1)}, 0
	for i, item := range f.items[1:] {
		if item.text == ":name" {
			return relation.Term{}, 0, d.errorAt(item.at,
				":name goes after the expression, in brackets round both: ((mass sun) :name mass-sun)")
		}
		arg, n, err := d.term(item, depth+1)
		if err != nil {
			return relation.Term{}, 0, err
		}
		fact.Args[i], size = arg, min(size+n+1, mostTerms+1)
	}
	return relation.Term{Fact: fact}, size, nil
}

func (d *description) resolve(symbol form, depth int) (relation.Term, int, error) {
	e := d.named[symbol.text]
	if e == nil || d.entities[symbol.text] {
		return relation.Term{Symbol: symbol.text}, 0, nil
	}
	if e.ambiguous {
		return relation.Term{}, 0, d.errorAt(symbol.at, "%q names more than one expression", symbol.text)
	}
	if e.pending {
		return relation.Term{}, 0, d.errorAt(symbol.at, "the expression named %q contains itself", symbol.text)
	}
	if e.fact == nil {
		e.pending = true
		term, size, err := d.term(e.form, depth+1)
		if err != nil {
			return relation.Term{}, 0, err
		}
		e.fact, e.terms, e.pending = term.Fact, size, false
	}
	return relation.Term{Fact: e.fact}, e.terms, nil
}
