package repl_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A writer makes random programs whose output Go's specification fixes: expressions
// have no side effects, no float operation may be fused, and no slice has to grow.
type writer struct {
	*rand.Rand
	scope     []variable
	names     int
	functions int      // how many may be called from here
	loops     []string // the labels of the loops around
	inClosure bool
	defers    bool // the function has a defer, without which it can be inlined
}

type variable struct {
	name, kind string
	shared     bool // closures and pointers may reach it; the others stay in registers
	counter    bool // only its loop assigns to it
}

var (
	integerKinds = []string{"int", "int", "int", "int", "int8", "uint8", "int16", "uint16", "int32", "uint32", "uint64"}
	floatKinds   = []string{"float64", "float64", "float32"}
	numberKinds  = slices.Concat(integerKinds, floatKinds)
	allKinds     = slices.Concat(numberKinds, []string{
		"bool", "string", "[3]int", "[]int", "point", "*point", "*int", "map[int]int", "shape", "[6]float32", "crowd",
		"func(int) int",
	})
)

func (w *writer) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

// fill picks a template, and replaces ‹kind› in it by an expression, ‹=kind› by a place
// to assign to, ‹$kind› by a variable and ‹&kind› by the address of one.
func (w *writer) fill(depth int, templates ...string) string {
	parts := strings.Split(strings.ReplaceAll(w.oneOf(templates...), "›", "‹"), "‹")
	for i := 1; i < len(parts); i += 2 {
		if kind, assignable := strings.CutPrefix(parts[i], "="); assignable {
			parts[i] = w.place(kind)
		} else if kind, isVariable := strings.CutPrefix(parts[i], "$"); isVariable {
			parts[i] = w.variable(kind, func(variable) bool { return true })
		} else if kind, isShared := strings.CutPrefix(parts[i], "&"); isShared {
			parts[i] = "&" + w.variable(kind, func(v variable) bool { return v.shared })
		} else {
			parts[i] = w.expression(kind, depth-1)
		}
	}
	return strings.Join(parts, "")
}

// variable prefers recent ones. The globals make sure that there is one of each kind.
func (w *writer) variable(kind string, suits func(variable) bool) (name string) {
	for _, v := range slices.Backward(w.scope) {
		if v.kind == kind && suits(v) && (v.shared || !w.inClosure) {
			if name = v.name; w.IntN(2) == 0 {
				break
			}
		}
	}
	return name
}

func (w *writer) place(kind string) string {
	parts := map[string][]string{
		"int": {"‹=[3]int›[index(‹$int›)]", "‹=[3]int›[1]", "‹$[]int›[index(‹$int›)]", "‹=point›.n", "‹$*point›.n",
			"(*‹$*int›)", "‹$map[int]int›[‹$int›%4]"},
		"float64": {"‹=point›.x", "‹$*point›.x"},
		"float32": {"‹=[6]float32›[index(‹$int›)+2]", "‹=[6]float32›[5]"},
		"string":  {"‹=crowd›.names[index(‹$int›)]"},
		"int8":    {"‹=crowd›.mood"},
		"[3]int":  {"‹=point›.cells", "‹$*point›.cells"},
		"point":   {"(*‹$*point›)", "‹=crowd›.lead"},
	}[kind]
	if parts != nil && w.IntN(3) == 0 {
		return w.fill(0, parts...)
	}
	return w.variable(kind, func(v variable) bool { return !v.counter })
}

// expression is never constant, so that no overflow stops the compiler.
func (w *writer) expression(kind string, depth int) string {
	if depth <= 0 || w.IntN(6) == 0 {
		if w.IntN(3) == 0 {
			return w.place(kind)
		}
		return w.fill(0, "‹$"+kind+"›")
	}
	k, n := "‹"+kind+"›", fmt.Sprint(1+w.IntN(100))
	switch {
	case slices.Contains(integerKinds, kind):
		op := w.oneOf("+", "-", "*", "&", "|", "^", "&^")
		templates := []string{
			"(" + k + op + " " + k + ")", "(" + k + op + " " + n + ")", "(" + n + " " + op + " " + k + ")",
			"(-" + k + ")", "(^" + k + ")",
			"(" + k + w.oneOf("/", "%") + w.oneOf(n, "8", "("+k+"|1)") + ")",
			"(" + k + w.oneOf("<<", ">>") + w.oneOf("3", "(‹uint8›%70)", "(‹int›&7)") + ")",
			kind + "(‹" + w.oneOf(integerKinds...) + "›)", kind + "(whole(‹float64›))",
			w.oneOf("min", "max", "larger") + "(" + k + ", " + k + ")",
		}
		if kind == "int" {
			templates = append(templates, "len(‹string›)", "‹shape›.size()", "‹point›.size()", "‹[3]int›[index(‹int›)]",
				"‹func(int) int›(‹int›)", "‹$map[int]int›[‹int›%4]", "‹crowd›.size()", "runes(‹string›)",
				"mix(‹int›, ‹int8›, ‹point›, ‹point›, ‹float32›, ‹string›, ‹[]int›, ‹*int›)")
		}
		return w.fill(depth, templates...)
	case slices.Contains(floatKinds, kind):
		op := w.oneOf("+", "-", "*", "/")
		return w.fill(depth, kind+"("+k+op+k+")", kind+"("+k+op+n+".1)", kind+"(0."+n+op+k+")", "(-"+k+")",
			kind+"(‹"+w.oneOf(numberKinds...)+"›)", w.oneOf("min(", "max(")+k+", "+k+")",
			kind+"(‹[6]float32›[index(‹int›)])")
	}
	other := "‹" + w.oneOf(numberKinds...) + "›"
	comparable := "‹" + w.oneOf("point", "[3]int", "string", "bool", "*int", "[6]float32", "crowd") + "›"
	return w.fill(depth, map[string][]string{
		"bool": {
			"(" + other + w.oneOf("<", "<=", ">", ">=", "==", "!=") + " " + other + ")", "(" + other + " < " + n + ")",
			"(" + comparable + " == " + comparable + ")", "(‹bool› && ‹bool›)", "(‹bool› || ‹bool›)", "(!‹bool›)",
		},
		"string": {"short(‹string› + ‹string›)", "short(fmt.Sprint(" + other + "))",
			"string(rune('a' + index(‹int›)))", "(‹string› + \"é\")[1:]"},
		"[3]int":      {"([3]int{‹int›, ‹int›, ‹int›})", "([3]int{2: ‹int›})", "[3]int(‹[]int›)"},
		"[]int":       {"([]int{‹int›, ‹int›, ‹int›})", "(‹&[3]int›)[:]", "‹$*point›.cells[:]"},
		"point":       {"(point{‹int›, ‹float64›, ‹[3]int›})", "(point{x: ‹float64›})", "‹point›.moved(‹int›)"},
		"*point":      {"(‹&point›)", "(&point{n: ‹int›})"},
		"*int":        {"(‹&int›)", "(&‹$*point›.n)", "(&‹$[]int›[index(‹int›)])", "new(‹int›)"},
		"map[int]int": {"(map[int]int{1: ‹int›})"},
		"shape": {"shape(‹point›)", "shape(‹*point›)", "shape(count(‹int›))", "shape(‹crowd›)",
			"shape(&led{point: ‹point›})"},
		"[6]float32": {"([6]float32{‹float32›, 4: ‹float32›})", "turned(‹[6]float32›)",
			"either(‹bool›, ‹[6]float32›, ‹[6]float32›)"},
		"crowd": {"(crowd{mood: ‹int8›, lead: ‹point›})", "‹crowd›.with(‹string›)",
			"either(‹bool›, ‹crowd›, ‹crowd›)"},
		"func(int) int": {"adding(‹int›)", "index", "‹point›.plus", "twice(‹func(int) int›)"},
	}[kind]...)
}
