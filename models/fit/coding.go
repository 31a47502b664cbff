package fit

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/formula"
	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// A coding says how each parameter's value on a trial follows from a list of
// coefficients. A plain free parameter has one, and a fixed one none.
type coding struct {
	blocks       []block
	names        []string // of the parameters
	coefficients []coefficient
	levels       []string // the conditions
}

// A block is one parameter's stretch of the coefficients.
type block struct {
	Param
	first, count int
	design       *formula.Design // nil without a formula
	reads        []string        // the covariates of its formula
	logged       bool
}

type coefficient struct {
	block           int
	condition, term string
}

func newCoding(params []Param, s *source) (*coding, error) {
	c := &coding{levels: s.conditions}
	for i, p := range params {
		if p.partOfRT && s.slowTime > p.Min {
			p.Max = min(p.Max, s.slowTime)
		}
		b := block{Param: p, first: len(c.coefficients)}
		if err := b.readFormula(s.trials); err != nil {
			return nil, fmt.Errorf("the formula %q: %w", p.Formula, err)
		}
		switch {
		case b.design != nil:
			for _, term := range b.design.Names {
				c.coefficients = append(c.coefficients, coefficient{block: i, term: term})
			}
		case p.PerCondition:
			for _, condition := range s.conditions {
				c.coefficients = append(c.coefficients, coefficient{block: i, condition: condition})
			}
		case !p.Fixed:
			c.coefficients = append(c.coefficients, coefficient{block: i})
		}
		b.count = len(c.coefficients) - b.first
		c.blocks, c.names = append(c.blocks, b), append(c.names, p.Name)
	}
	return c, nil
}

func (b *block) readFormula(trials covariates) error {
	if b.Formula == "" {
		return nil
	}
	f, name, logged, err := parseFormula(b.Formula)
	switch {
	case err != nil:
		return err
	case name != b.Name:
		return fmt.Errorf("it belongs to parameter %q; expected that name before the ~", b.Name)
	case logged && b.Min <= 0:
		return fmt.Errorf("the lower bound is %v, which has no logarithm; expected fit.Free(%q, min, max) before it, "+
			"with a min above 0", b.Min, b.Name)
	case len(f.Fixed.List) == 0 && !f.Fixed.Intercept:
		return fmt.Errorf("it has no terms; expected some, or fit.Fixed(%q, 0)", b.Name)
	case len(f.Fixed.List) == 0 && !logged:
		return nil
	}
	if f, err = f.Rename(trials.spelling); err != nil {
		return err
	}
	design, err := f.Fixed.Design(trials)
	design.Columns = nil // only its levels, centres and scales are kept
	b.design, b.reads, b.logged = &design, f.Columns(), logged
	return err
}

// rows gives the weight of each of a block's coefficients on each trial.
func (c *coding) rows(b *block, trials []trial.Trial) (search.Matrix, error) {
	rows := make(search.Matrix, len(trials))
	switch {
	case b.design != nil:
		design, err := b.design.For(covariates(trials))
		if err != nil {
			return nil, fmt.Errorf("the formula %q: %w", b.Formula, err)
		}
		for i := range rows {
			rows[i] = search.Matrix(design.Columns).Column(i)
		}
	case b.PerCondition:
		for i := range rows {
			rows[i] = make([]float64, b.count)
			rows[i][slices.Index(c.levels, trials[i].Condition)] = 1
		}
	default:
		one := slices.Repeat([]float64{1}, b.count)
		for i := range rows {
			rows[i] = one
		}
	}
	return rows, nil
}

// reads lists the covariates and labels on which some parameter depends.
func (c *coding) reads() (names []string) {
	for _, b := range c.blocks {
		reads := b.reads
		if b.PerCondition {
			reads = []string{conditionColumn}
		}
		for _, name := range reads {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (c *coding) estimate(k int) Estimate {
	return Estimate{Name: c.names[c.coefficients[k].block], Condition: c.coefficients[k].condition,
		Term: c.coefficients[k].term}
}

// A layout sorts trials by their settings, so that a model is made once for each.
type layout struct {
	settings  []setting
	settingOf []int
}

// A setting is what some trials share that decides their parameters' values.
type setting struct {
	rows    search.Matrix // for each block
	variant float64       // see family
}

func (c *coding) layOut(trials []trial.Trial, variant func(*trial.Trial) float64) (*layout, error) {
	rows := make([]search.Matrix, len(c.blocks))
	for j := range c.blocks {
		var err error
		if rows[j], err = c.rows(&c.blocks[j], trials); err != nil {
			return nil, err
		}
	}
	l, seen := &layout{settingOf: make([]int, len(trials))}, map[string]int{}
	var key []byte
	for i := range trials {
		s := setting{variant: variant(&trials[i])}
		key = binary.LittleEndian.AppendUint64(key[:0], math.Float64bits(s.variant))
		for _, block := range rows {
			s.rows = append(s.rows, block[i])
			for _, weight := range block[i] {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(weight))
			}
		}
		place, ok := seen[string(key)]
		if !ok {
			place, l.settings = len(l.settings), append(l.settings, s)
			seen[string(key)] = place
		}
		l.settingOf[i] = place
	}
	return l, nil
}

// values gives each parameter's value in a setting, within its bounds. The
// error says that one had to be brought within them.
func (c *coding) values(coefficients []float64, s setting) (values []float64, outside error) {
	values = make([]float64, len(c.blocks))
	for j := range c.blocks {
		b := &c.blocks[j]
		if values[j] = b.Value; b.Fixed {
			continue
		}
		value := search.Dot(s.rows[j], coefficients[b.first:])
		if b.logged {
			value = portable.Exp(value)
		}
		if values[j] = b.clamp(value); !(math.Abs(values[j]-value) <= 1e-9*(b.Max-b.Min)) {
			outside = fmt.Errorf("%s would be %.4g on some trials, outside its bounds of %v and %v",
				b.Name, value, b.Min, b.Max)
		}
	}
	return values, outside
}

// variantName is the name under which Values holds a setting's variant. No parameter can have it.
const variantName = ""

func (c *coding) named(values []float64, variant float64) Values {
	return func(name string) float64 {
		if i := slices.Index(c.names, name); i >= 0 {
			return values[i]
		}
		if name != variantName {
			panic(unknownParam(name, c.names))
		}
		return variant
	}
}
