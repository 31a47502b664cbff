package repl_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const randomPreamble = `package main

import "fmt"

type point struct {
	n     int
	x     float64
	cells [3]int
}

type crowd struct {
	mood  int8
	names [5]string
	lead  point
}

type led struct {
	_ int
	point
}

type count int

type shape interface{ size() int }

func (p point) size() int          { return p.n + p.cells[1] }
func (p point) moved(by int) point { p.n += by; p.cells[2]--; return p }
func (p *point) grow(by int)       { p.n += by }
func (c count) size() int          { return int(c) * 2 }
func index(n int) int              { return int(uint(n) % 3) }
func short(s string) string        { return s[max(0, len(s)-6):] }

func (p point) plus(n int) int     { return p.n + n }
func (c crowd) size() int          { return len(c.names[1]) + c.lead.size() }
func (c crowd) with(s string) crowd { c.names[index(len(s))] = s; return c }
func adding(n int) func(int) int   { return func(m int) int { return n + m } }
func twice(f func(int) int) func(int) int { return func(n int) int { return index(f(n)) + n } }

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func turned(xs [6]float32) (ys [6]float32) {
	for range 3 {
		xs, ys = [6]float32{xs[5], xs[0], ys[1]}, xs
	}
	return ys
}

func runes(s string) (sum int) {
	for i, r := range s {
		sum += i * int(r)
	}
	return sum
}

func mix(n int, small int8, p, q point, x float32, s string, list []int, last *int) int {
	if n&3 != 0 {
		return mix(n&3-1, -small, q, p, x, s, list, last) + 1
	}
	return int(small) + p.size() - q.cells[2] + whole(p.x-float64(x)) + len(s) + list[2] + *last
}

func try(f func(int) int, n int) int {
	defer func() { fmt.Println(recover()) }()
	return f(n)
}

func whole(x float64) int {
	if x > -1e9 && x < 1e9 {
		return int(x)
	}
	return 7
}

func larger[T int | int8 | uint8 | int16 | uint16 | int32 | uint32 | uint64](a, b T) T {
	if a > b {
		return a
	}
	return b
}

func countdown(yield func(int) bool) { _ = yield(2) && yield(1) && yield(0) }
`

func randomProgram(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	text := randomPreamble
	starts := map[string]string{
		"bool": "true", "string": `"go"`, "[3]int": "[3]int{4, 5, 6}", "[]int": "[]int{7, 8, 9}",
		"point":  "point{n: 2, x: 0.5}",
		"*point": "&point{n: -3}", "*int": "new(11)", "map[int]int": "map[int]int{}", "shape": "count(5)",
		"[6]float32": "[6]float32{1, 2, 3}", "crowd": "crowd{mood: 1}", "func(int) int": "adding(1)",
	}
	for _, kind := range allKinds {
		start, ok := starts[kind]
		if !ok {
			start = fmt.Sprint(w.IntN(120))
		}
		text += fmt.Sprintf("var %s %s = %s\n", w.declare(variable{kind: kind, shared: true}), kind, start)
	}
	for ; w.functions < 4; w.functions++ {
		text += fmt.Sprintf("func f%d%s\n", w.functions, w.function(3))
	}
	const calls = "fmt.Println(try(f0, i), try(f1, i), try(f2, -i), try(f3, i))"
	return text + "func main() {\nfor i := range 3 {\n" + calls + "\n}\n" + w.print(w.scope) + "}\n"
}

func (w *writer) declare(v variable) string {
	w.names++
	v.name = fmt.Sprint("v", w.names)
	w.scope = append(w.scope, v)
	return v.name
}

// print shows what the variables hold, and never an address.
func (w *writer) print(variables []variable) string {
	var values []string
	for _, v := range variables {
		if strings.HasPrefix(v.kind, "*") {
			v.name = "*" + v.name
		} else if strings.HasPrefix(v.kind, "func") {
			v.name += "(1)"
		}
		values = append(values, v.name)
	}
	return "fmt.Println(" + strings.Join(values, ", ") + ")\n"
}

// function is a signature and a body that may panic. Some recover if it does.
func (w *writer) function(depth int) string {
	outer, loops, defers := len(w.scope), w.loops, w.defers
	defer func() { w.scope, w.loops, w.defers = w.scope[:outer], loops, defers }()
	w.loops, w.defers = nil, w.IntN(2) == 0
	param, result := w.declare(variable{kind: "int"}), w.declare(variable{kind: "int", shared: true})
	guard := w.oneOf("", "defer func() { "+result+"++; fmt.Println("+result+") }()\n")
	if w.defers {
		guard = "defer func() {\nif recover() != nil {\n" + result + "--\n}\n}()\n"
	}
	return fmt.Sprintf("(%s int) (%s int) {\n%s%s\nreturn\n}", param, result, guard, w.block(depth))
}

func (w *writer) block(depth int, own ...variable) string {
	outer := len(w.scope)
	defer func() { w.scope = w.scope[:outer] }()
	w.scope = append(w.scope, own...)
	text := ""
	for range depth + w.IntN(2) {
		kind := w.oneOf(allKinds...)
		value := w.expression(kind, 2)
		text += w.declare(variable{kind: kind, shared: w.IntN(3) == 0}) + " := " + value + "\n"
	}
	for range 1 + w.IntN(2+2*depth) {
		if depth > 0 && w.IntN(5) < 2 {
			text += w.compound(depth-1) + "\n"
		} else {
			text += w.simple() + "\n"
		}
	}
	return text + w.print(w.scope[outer:])
}

func (w *writer) simple() string {
	kind, number := w.oneOf(allKinds...), w.oneOf(numberKinds...)
	a, b := w.place(kind), w.place(kind)
	m, n := w.place(number), w.place(number)
	own := w.variable("int", func(v variable) bool { return !v.counter })
	templates := []string{
		a + " = ‹" + kind + "›", m + " = ‹" + number + "›", m + w.oneOf(" += ", " -= ", " *= ") + "‹" + number + "›",
		m + w.oneOf("++", "--"),
		a + ", " + b + " = " + b + ", " + a, m + ", " + n + " = " + n + ", " + m + " + " + n,
		a + ", " + m + " = ‹" + kind + "›, ‹" + number + "›",
		"‹$*point›.grow(‹int›)", "copy(‹$[]int›[1:], ‹[]int›)", "_ = append(‹$[]int›[:1], ‹int›, ‹int›)",
		"delete(‹$map[int]int›, ‹int›%4)",
		"fmt.Println(‹" + number + "›, ‹bool›)",
		"if ‹int›&7 == 0 {\n" + w.oneOf("return ‹int›", own+" /= ‹int› & 1", own+" = ‹$[]int›[‹int›&3]",
			own+" = len(‹$[]int›[‹int›&1:‹int›&7])", own+" <<= ‹int›%2",
			own+" = either(‹bool›, nil, ‹*point›).n") + "\n}",
	}
	if w.defers {
		templates = append(templates, "defer fmt.Println(‹int›, ‹point›)")
	}
	if len(w.loops) > 0 {
		templates = append(templates, "if ‹bool› {\n"+w.oneOf("break ", "continue ")+w.oneOf(w.loops...)+"\n}")
	}
	if w.functions > 0 && len(w.loops) < 2 && !w.inClosure {
		templates = append(templates, fmt.Sprintf("%s = f%d(‹int›)", own, w.IntN(w.functions)))
	}
	return w.fill(3, templates...)
}

func (w *writer) compound(depth int) string {
	switch w.IntN(8) {
	case 0:
		return w.fill(3, "if ‹bool› {\n") + w.block(depth) + "}"
	case 1:
		return w.fill(3, "if ‹bool› {\n") + w.block(depth) + "} else {\n" + w.block(depth) + "}"
	case 2:
		return w.fill(2, "switch ‹int› & 3 {\ncase 0, 2:\n") + w.block(depth) + w.oneOf("", "fallthrough\n") +
			"default:\n" + w.block(0) + w.oneOf("", "fallthrough\n") + "case 1:\n" + w.block(0) + "}"
	case 3:
		return w.fill(2, "switch s := ‹shape›.(type) {\ncase *point:\ns.grow(‹int›)\ncase point:\nfmt.Println(s)\n") +
			w.block(depth) + "}"
	case 4:
		return w.closure(depth)
	}
	return w.loop(depth)
}

// closure makes functions in a loop, and calls them after it.
func (w *writer) closure(depth int) string {
	outer, inClosure := len(w.scope), w.inClosure
	defer func() { w.scope, w.inClosure = w.scope[:outer], inClosure }()
	w.inClosure = true
	turn := w.declare(variable{kind: "int", shared: true, counter: true})
	return fmt.Sprintf("{\nvar made []func(int) int\nfor %s := 0; %[1]s < 2; %[1]s++ {\nmade = append(made, "+
		"func%s)\n}\nfor i, f := range made {\nfmt.Println(f(i))\n}\n}",
		turn, w.function(min(depth, 1)))
}

func (w *writer) loop(depth int) string {
	w.names++
	label, turn := fmt.Sprint("loop", w.names), variable{name: fmt.Sprint("i", w.names), kind: "int", counter: true}
	head := w.fill(2, "I := 0; I < 3; I++", "I := 5; I > 0; I -= 2", "I := range ‹int› & 3", "I := range countdown",
		"_, I := range ‹[3]int›", "_, I := range ‹[]int›")
	loops := w.loops
	defer func() { w.loops = loops }()
	w.loops = append(slices.Clip(loops), label)
	body := w.block(depth, turn)
	if !strings.Contains(body, " "+label+"\n") {
		label = "_"
	}
	return label + ":\nfor " + strings.ReplaceAll(head, "I", turn.name) + " {\n" + body + "}"
}
