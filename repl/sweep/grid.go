package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"cogpad/repl"
	"cogpad/repl/batch"
	"cogpad/stdlib/param"
)

// MostPoints is the size of the largest grid.
const MostPoints = 1_000_000

// A Grid is every combination of its axes' values. Its points count from 0,
// and the last axis changes fastest.
type Grid []Axis

// An Axis is a parameter and the values to try, each in its usual spelling.
type Axis struct {
	Name   string
	Type   string // "" if the script computes the parameter's name
	Values []string
}

// ParseGrid reads arguments such as "noise=0.1,0.2" and "seed=1:10:1", and
// checks them against a script's calls of Param.
func ParseGrid(args []string, parameters []repl.Parameter) (Grid, error) {
	var g Grid
	size := 1
	for _, arg := range args {
		name, list, ok := strings.Cut(arg, "=")
		switch {
		case !ok || name == "":
			return nil, fmt.Errorf("expected name=1,2,3 or name=low:high:step, with no spaces, but got %q", arg)
		case !utf8.ValidString(arg):
			return nil, fmt.Errorf("%q is not UTF-8 text", arg)
		case slices.ContainsFunc(g, func(a Axis) bool { return a.Name == name }):
			return nil, fmt.Errorf("the parameter %q is given twice; list all its values once, as in %[1]s=1,2,3", name)
		}
		a, err := parseAxis(name, list, parameters)
		if err != nil {
			return nil, err
		}
		if size *= len(a.Values); size > MostPoints {
			return nil, fmt.Errorf("with %q the grid has %d points, but the limit is %d; "+
				"loop over a parameter inside the script", name, size, MostPoints)
		}
		g = append(g, a)
	}
	return g, nil
}

func parseAxis(name, list string, parameters []repl.Parameter) (Axis, error) {
	a := Axis{Name: name}
	var types []string
	for _, p := range parameters {
		if p.Name == name {
			types = append(types, p.Type)
		}
	}
	if types == nil {
		if err := batch.CheckParams(map[string]string{name: list}, parameters); err != nil {
			return a, err
		}
	} else if a.Type = types[0]; slices.Contains(types, "string") {
		a.Type = "string" // which must keep its spelling
	}
	seen := map[string]bool{}
	for _, item := range splitList(list) {
		if item == "" && a.Type != "string" && a.Type != "" {
			return a, fmt.Errorf("%s=%s has an empty value; write a list with no spaces, as in %[1]s=1,2,3", name, list)
		}
		values, err := expand(item, a.Type, MostPoints-len(a.Values))
		if err != nil {
			return a, fmt.Errorf("%s=%s: %w", name, item, err)
		}
		for _, value := range values {
			for _, kind := range types {
				if _, err := param.Check(name, value, kind); err != nil {
					return a, err
				}
			}
			value, _ = param.Check(name, value, a.Type)
			if seen[value] {
				return a, fmt.Errorf("the parameter %q is given the value %q twice", name, value)
			}
			seen[value], a.Values = true, append(a.Values, value)
		}
	}
	return a, nil
}

// splitList cuts at commas, except those written `\,`.
func splitList(list string) (items []string) {
	for i, part := range strings.Split(list, ",") {
		if i > 0 && strings.HasSuffix(items[len(items)-1], `\`) {
			items[len(items)-1] = strings.TrimSuffix(items[len(items)-1], `\`) + "," + part
		} else {
			items = append(items, part)
		}
	}
	return items
}

// expand lists the values of a range, or returns any other item as it is.
func expand(item, kind string, most int) ([]string, error) {
	if kind == "string" {
		return []string{item}, nil
	}
	if kind != "" {
		item = strings.TrimSpace(item)
	}
	parts := strings.Split(item, ":")
	if len(parts) == 1 || kind == "bool" {
		return []string{item}, nil
	}
	if len(parts) == 2 && kind == "int" {
		parts = append(parts, "1")
	}
	var numbers []decimal.Decimal
	for _, part := range parts {
		// The bound on exponents keeps exact arithmetic quick.
		if d, err := decimal.NewFromString(part); err == nil && len(part) <= 40 &&
			math.Abs(float64(d.Exponent())) <= 300 {
			numbers = append(numbers, d)
		}
	}
	if len(parts) != 3 || len(numbers) != 3 {
		if kind == "" {
			return []string{item}, nil
		}
		return nil, fmt.Errorf("a range is three numbers, low:high:step, such as 0:1:0.25")
	}
	low, high, step := numbers[0], numbers[1], numbers[2]
	steps := decimal.Zero
	switch {
	case step.IsZero():
		return nil, fmt.Errorf("the step is 0")
	case high.Sub(low).Sign()*step.Sign() < 0:
		return nil, fmt.Errorf("steps of %v never lead from %v to %v; a range is low:high:step", step, low, high)
	case !high.Equal(low):
		if steps, _ = high.Sub(low).QuoRem(step, 0); steps.IsZero() {
			return nil, fmt.Errorf("the step, %v, is larger than the whole range; a range is low:high:step, "+
				"with the step last", step)
		}
	}
	if steps.GreaterThanOrEqual(decimal.NewFromInt(int64(most))) {
		return nil, fmt.Errorf("the range has more values than the limit of %d points", MostPoints)
	}
	values := make([]string, steps.IntPart()+1)
	for i := range values {
		values[i], low = low.String(), low.Add(step)
	}
	return values, nil
}

// Size is the number of points.
func (g Grid) Size() int {
	size := 1
	for _, a := range g {
		size *= len(a.Values)
	}
	return size
}

// places gives the index of a point's value on each axis.
func (g Grid) places(point int) []int {
	places := make([]int, len(g))
	for i, a := range slices.Backward(g) {
		places[i], point = point%len(a.Values), point/len(a.Values)
	}
	return places
}

func (g Grid) params(point int) map[string]string {
	params := map[string]string{}
	for i, place := range g.places(point) {
		params[g[i].Name] = g[i].Values[place]
	}
	return params
}

// describe names a point as the arguments of cogpad run would.
func (g Grid) describe(point int) string {
	var pairs []string
	for i, place := range g.places(point) {
		pairs = append(pairs, shellWord(g[i].Name+"="+g[i].Values[place]))
	}
	return strings.TrimSpace(fmt.Sprintf("point %d %s", point, parenthesized(strings.Join(pairs, " "))))
}

func parenthesized(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// fileName is a point's number, then as much of its values as any file system takes.
func (g Grid) fileName(point int) string {
	const longest = 100
	name := fmt.Sprintf("%0*d", len(strconv.Itoa(g.Size()-1)), point)
	plain := func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".+-", r)) {
			return r
		}
		return '_'
	}
	for i, place := range g.places(point) {
		name += "_" + strings.Map(plain, g[i].Name) + "=" + strings.Map(plain, g[i].Values[place])
	}
	return strings.TrimRight(name[:min(len(name), longest)], ".")
}

// String lists each axis with its first and last values.
func (g Grid) String() string {
	var axes []string
	for _, a := range g {
		if n := len(a.Values); n > 6 {
			axes = append(axes, fmt.Sprintf("%s=%s,%s,…,%s (%d values)", a.Name, a.Values[0], a.Values[1],
				a.Values[n-1], n))
		} else {
			axes = append(axes, a.Name+"="+strings.Join(a.Values, ","))
		}
	}
	if axes == nil {
		return "no parameters"
	}
	return strings.Join(axes, " ")
}
