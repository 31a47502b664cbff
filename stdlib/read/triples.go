package read

import (
	"math"
	"slices"
	"strings"

	"cogpad/models/relation"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/delimited"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
	"cogpad/stdlib/read/internal/workbook"
)

// The parts of a triple, in their usual order.
const (
	subjectRole = iota
	relationRole
	objectRole
	weightRole
)

var roleNames = [...][]string{
	subjectRole: {"subject", "subj", "s", "head", "h", "source", "from", "start", "entity1", "e1", "arg1", "node1"},
	relationRole: {"relation", "rel", "r", "predicate", "pred", "p", "relationship", "property", "type", "edge",
		"label", "verb"},
	objectRole: {"object", "obj", "o", "tail", "t", "target", "to", "end", "entity2", "e2", "arg2", "node2"},
	weightRole: {"weight", "strength"},
}

// findRoles gives each role's column, or -1, and whether the first three all have one.
func findRoles(names []string) (columns [len(roleNames)]int, ok bool) {
	for role, spellings := range roleNames {
		columns[role] = -1
		for _, spelling := range spellings {
			if columns[role] < 0 {
				columns[role] = slices.IndexFunc(names,
					func(name string) bool { return strings.EqualFold(source.Trim(name), spelling) })
			}
		}
	}
	return columns, !slices.Contains(columns[:weightRole], -1)
}

// Triples reads rows of subject, relation and object, and perhaps a weight, as
// the facts relation(subject, object). The file may be delimited text, JSON or a
// workbook, within Table's limits. A header with such names, or head, relation and
// tail, gives the columns' order; Options.Names gives it for a file with none.
func Triples(h *host.Host, path string) ([]relation.Fact, error) { return Options{}.Triples(h, path) }

// Triples is read.Triples with these options.
func (o Options) Triples(h *host.Host, path string) ([]relation.Fact, error) {
	in := inputOf(h, path, o)
	in.AllText = true
	columns, headed, err := in.tripleColumns()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	roles, named := findRoles(names)
	if !named {
		if len(columns) < 3 || len(columns) > 4 || len(o.Names) > 0 {
			return nil, in.Errorf("the columns are %q; expected subject, relation, object and perhaps weight: "+
				"name them in a header or with read.Options{Names: …}", names)
		}
		roles = [...]int{0, 1, 2, -1}
		if len(columns) == 4 {
			roles[weightRole] = 3
		}
	}
	facts := make([]relation.Fact, columns[0].Len())
	for row := range facts {
		if facts[row], err = triple(columns, roles, row); err != nil {
			return nil, err
		}
	}
	if len(facts) == 0 {
		return nil, in.Errorf("the file has no triples")
	}
	if !headed && !o.NoHeader && standsApart(facts) {
		in.Warn("the first row is read as the fact %v, though it shares no symbol with the rest; "+
			"say what it is with read.Options{Header: 1} or {NoHeader: true}", facts[0])
	}
	return facts, nil
}

func (in input) tripleColumns() (columns []column.Column, headed bool, err error) {
	if err := in.check(); err != nil {
		return nil, false, err
	}
	if in.isJSON() || slices.Contains([]string{".mat", ".rds", ".rda", ".rdata"}, in.Extension()) {
		t, err := in.table()
		return t.Columns, true, err
	}
	s, err := in.tripleSheet()
	if err != nil {
		return nil, false, err
	}
	if in.Header == 0 && !in.NoHeader {
		first := sheet.Sample(s.Rows)
		in.NoHeader = true
		for _, r := range first[:min(len(first), 10)] {
			if _, ok := findRoles(r.Cells); ok && in.NoHeader {
				in.Header, in.NoHeader = r.Line, false
			}
		}
	}
	t, err := s.Table(in.File)
	return t.Columns, in.Header > 0, err
}

func (in input) tripleSheet() (sheet.Sheet, error) {
	if in.isWorkbook() {
		return workbook.Open(in.File)
	}
	text, err := in.tableText()
	if err != nil {
		return sheet.Sheet{}, err
	}
	return delimited.Open(in.File, text)
}

func triple(columns []column.Column, roles [len(roleNames)]int, row int) (relation.Fact, error) {
	var symbols [weightRole]string
	for role := range symbols {
		c := columns[roles[role]]
		if symbols[role] = c.Text(row); symbols[role] == "" || symbols[role] == "?" {
			return relation.Fact{}, c.Unexpected(row, "the "+roleNames[role][0]+"'s symbol")
		}
	}
	fact := relation.New(symbols[relationRole], symbols[subjectRole], symbols[objectRole])
	if roles[weightRole] < 0 {
		return fact, nil
	}
	c := columns[roles[weightRole]]
	if c.Text(row) == "." { // how N-Triples ends a line
		return fact, nil
	}
	weight, ok := c.Number(row)
	if !ok {
		return fact, c.NotNumber(row)
	}
	if fact = fact.Weighted(weight); math.IsNaN(weight) || fact.Validate() != nil {
		return fact, c.Unexpected(row, "a finite weight")
	}
	return fact, nil
}

// standsApart reports whether the first fact has the look of a header: its
// symbols come nowhere else, though the other facts' relations do.
func standsApart(facts []relation.Fact) bool {
	first, relations := facts[0], map[string]bool{}
	for _, f := range facts[1:] {
		if f.Relation == first.Relation || slices.Contains(first.Args, f.Args[0]) ||
			slices.Contains(first.Args, f.Args[1]) {
			return false
		}
		relations[f.Relation] = true
	}
	return len(facts) > 1 && 2*len(relations) < len(facts)
}
