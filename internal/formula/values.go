package formula

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"cogpad/internal/suggest"
)

// Data are named columns of one length, with no missing values: drop those rows first.
type Data interface {
	Len() int
	// Column fails, in words for the user, if there is none of that name.
	Column(name string) (Column, error)
}

// A Column is numbers, or a factor if it has Levels. This package never changes one.
type Column struct {
	Numbers []float64
	// Levels are in order: the first that occurs is the one with which the others are compared.
	Levels []string
	// Codes give each row's place in Levels.
	Codes []int32

	sumCoded bool
}

// IsFactor reports whether the column has levels, and not numbers.
func (c Column) IsFactor() bool { return c.Levels != nil }

// A RowError says that a variable has no finite value in a row, as with log(0).
type RowError struct {
	Row      int
	Variable string
	Value    float64
}

func (e *RowError) Error() string {
	return fmt.Sprintf("%s is %v in row %d; expected a finite number", e.Variable, e.Value, e.Row)
}

var functions = map[string]func(float64) float64{
	"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "exp": math.Exp,
	"sqrt": math.Sqrt, "abs": math.Abs, "sin": math.Sin, "cos": math.Cos, "floor": math.Floor, "ceiling": math.Ceil,
}

// usages are the functions that do more than map a number to a number.
var usages = map[string]string{
	"I": "I(x^2)", "factor": "factor(x)", "as.factor": "as.factor(x)", "C": "C(x, sum)",
	"scale": "scale(x) or scale(x, scale = FALSE)", "relevel": `relevel(x, "level")`,
}

var operators = map[string]func(a, b float64) float64{
	"+":  func(a, b float64) float64 { return a + b },
	"-":  func(a, b float64) float64 { return a - b },
	"*":  func(a, b float64) float64 { return a * b },
	"/":  func(a, b float64) float64 { return a / b },
	"^":  math.Pow,
	"%%": func(a, b float64) float64 { return a - b*math.Floor(a/b) },
	"==": test(func(a, b float64) bool { return a == b }),
	"!=": test(func(a, b float64) bool { return a != b }),
	"<":  test(func(a, b float64) bool { return a < b }),
	"<=": test(func(a, b float64) bool { return a <= b }),
	">":  test(func(a, b float64) bool { return a > b }),
	">=": test(func(a, b float64) bool { return a >= b }),
	"&":  test(func(a, b float64) bool { return a != 0 && b != 0 }),
	"|":  test(func(a, b float64) bool { return a != 0 || b != 0 }),
}

// test gives 1 for true and 0 for false, and passes NaN on.
func test(holds func(a, b float64) bool) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		switch {
		case math.IsNaN(a) || math.IsNaN(b):
			return math.NaN()
		case holds(a, b):
			return 1
		}
		return 0
	}
}

func checkCall(call *node) error {
	usage, special := usages[call.text]
	if !special && functions[call.text] == nil {
		names := slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(usages))
		slices.Sort(names)
		if clause := suggest.Clause(call.text, names); clause != "" {
			return fmt.Errorf("no function %q%s", call.text, clause)
		}
		return fmt.Errorf("no function %q; expected one of %s", call.text, strings.Join(names, ", "))
	}
	settings := call.operands[1:]
	ok := len(settings) == 0 && call.text != "C" && call.text != "relevel"
	if len(settings) == 1 {
		switch s := settings[0]; call.text {
		case "C":
			ok = s.text == "sum" || s.text == "contr.sum"
		case "scale":
			ok = s.label == "scale" && (s.text == "FALSE" || s.text == "F" || s.text == "false")
		case "relevel":
			ok = s.kind == textNode || s.kind == numberNode
		}
	}
	if !special {
		usage = call.text + "(x)"
	}
	if !ok {
		return fmt.Errorf("found %v; expected %s", call, usage)
	}
	return nil
}

// An evaluator remembers what it learnt from the first data, so that later data are coded alike.
type evaluator struct {
	data   Data
	scales map[string][2]float64 // the mean and SD of each scale()
	levels map[string][]string   // of each factor
}

func newEvaluator(data Data) evaluator {
	return evaluator{data, map[string][2]float64{}, map[string][]string{}}
}

// Values computes a variable in every row. A factor keeps only the levels that occur.
func (v Variable) Values(data Data) (Column, error) { return newEvaluator(data).variable(v) }

func (e evaluator) variable(v Variable) (Column, error) {
	c, err := e.evaluate(v.tree)
	if err != nil {
		return c, err
	}
	if !c.IsFactor() {
		// Squares must be finite too.
		if row := slices.IndexFunc(c.Numbers, func(x float64) bool { return !(math.Abs(x) < 1e150) }); row >= 0 {
			return c, &RowError{row, v.Name(), c.Numbers[row]}
		}
		return c, nil
	}
	if e.levels[v.Name()] == nil {
		e.levels[v.Name()] = c.occurring()
	}
	return c.recoded(e.levels[v.Name()], v.Name())
}

func (e evaluator) evaluate(n *node) (Column, error) {
	switch n.kind {
	case nameNode:
		return e.data.Column(n.text)
	case numberNode:
		x, err := strconv.ParseFloat(n.text, 64)
		return Column{Numbers: slices.Repeat([]float64{x}, e.data.Len())}, err
	case textNode:
		return Column{Levels: []string{n.text}, Codes: make([]int32, e.data.Len())}, nil
	case bracketNode:
		return e.evaluate(n.operands[0])
	case callNode:
		return e.call(n)
	}
	operator := operators[n.text]
	if operator == nil {
		return Column{}, fmt.Errorf("found %s in %v; expected arithmetic or a comparison", n.text, n)
	}
	operands := n.operands
	if len(operands) == 1 {
		operands = []*node{{kind: numberNode, text: "0"}, operands[0]}
	}
	var sides [2]Column
	for i, operand := range operands {
		var err error
		if sides[i], err = e.evaluate(operand); err != nil {
			return Column{}, err
		}
	}
	if n.is("==", "!=") && sides[0].IsFactor() && sides[1].IsFactor() {
		a, b := sides[0], sides[1]
		return e.each(func(row int) float64 {
			return operator(0, float64(strings.Compare(a.Levels[a.Codes[row]], b.Levels[b.Codes[row]])))
		}), nil
	}
	for i, side := range sides {
		if side.IsFactor() {
			return Column{}, notNumbers(operands[i], n)
		}
	}
	return e.each(func(row int) float64 { return operator(sides[0].Numbers[row], sides[1].Numbers[row]) }), nil
}

func notNumbers(operand, within *node) error {
	return fmt.Errorf("%v is text; expected numbers in %v", operand, within)
}

func (e evaluator) each(at func(row int) float64) Column {
	numbers := make([]float64, e.data.Len())
	for row := range numbers {
		numbers[row] = at(row)
	}
	return Column{Numbers: numbers}
}

func (e evaluator) call(n *node) (Column, error) {
	x, err := e.evaluate(n.operands[0])
	if err != nil {
		return x, err
	}
	switch n.text {
	case "I":
		return x, nil
	case "factor", "as.factor":
		return x.Factor(), nil
	case "C":
		x = x.Factor()
		x.sumCoded = true
		return x, nil
	case "relevel":
		x = x.Factor()
		first := n.operands[1].text
		i := slices.Index(x.Levels, first)
		if i < 0 && e.levels[n.String()] == nil {
			return x, fmt.Errorf("%v has no level %q%s", n.operands[0], first, suggest.Clause(first, x.Levels))
		} else if i < 0 {
			return x, nil // later data need not have every level
		}
		return x.recoded(slices.Concat([]string{first}, x.Levels[:i], x.Levels[i+1:]), n.String())
	}
	if x.IsFactor() {
		return x, notNumbers(n.operands[0], n)
	}
	f := functions[n.text]
	if n.text == "scale" {
		scale, known := e.scales[n.String()]
		if !known {
			if scale[0], scale[1] = stat.MeanStdDev(x.Numbers, nil); len(n.operands) > 1 {
				scale[1] = 1
			}
			e.scales[n.String()] = scale
		}
		f = func(x float64) float64 { return (x - scale[0]) / scale[1] }
	}
	return e.each(func(row int) float64 { return f(x.Numbers[row]) }), nil
}
