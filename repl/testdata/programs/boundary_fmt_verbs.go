package main

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"
)

type level int

func (l level) String() string { return [...]string{"low", "high"}[l] }

type cell struct {
	Level  level
	hidden level
	Next   *cell
	Tags   map[level][]string
	Any    any
	Err    error
	Wait   time.Duration
}

type byPointer struct{ n int }

func (b *byPointer) String() string { return fmt.Sprint("#", b.n) }

type source struct{ n int }

func (s source) GoString() string { return "source!" }

type custom float64

func (c custom) Format(f fmt.State, verb rune) {
	width, _ := f.Width()
	fmt.Fprintf(f, "<%c %d %v>", verb, width, f.Flag('+'))
}

type pair[K comparable, V any] struct {
	Key   K
	Value V
}

type (
	name   string
	octets []byte
	both   struct{}
	inner  struct{ A, b int }
	outer  struct {
		inner
		*byPointer
		C [2]level
	}
)

func (both) Error() string  { return "error wins" }
func (both) String() string { return "string loses" }

func main() {
	c := cell{Level: 1, hidden: 1, Tags: map[level][]string{1: {"b"}, 0: nil}, Any: level(0), Err: both{}, Wait: time.Second}
	fmt.Printf("%v\n%+v\n%#v\n%d\n", c, c, cell{Any: inner{1, 2}}, []level{0, 1})
	fmt.Printf("%s|%q|%x|%6s|%-6v|%03d|%T|%[1]T\n", level(1), level(1), level(1), level(0), level(0), level(1), &c)
	fmt.Println(byPointer{1}, &byPointer{2}, []*byPointer{{3}}, []byPointer{{4}}, (*byPointer)(nil), level(7))
	fmt.Printf("%#v %v %#v\n", source{}, source{}, []source{{1}})
	fmt.Printf("%+8g %v %v\n", custom(1), []custom{2}, struct{ C custom }{3})
	fmt.Printf("%T %v %+v %#v\n", pair[level, []name]{}, pair[level, int]{1, 2}, &pair[string, level]{"k", 0}, pair[int, name]{1, "x"})
	fmt.Print(name("a"), name("b"), 1, 2, level(0), level(1), "c", inner{}, inner{}, "\n")
	fmt.Printf("%s %v %x %q %#v %#v\n", octets("hi"), octets("hi"), octets("hi"), []name{"a"}, octets{1}, octets(nil))
	fmt.Printf("%d %s %t %f %!\n", name("a"), inner{1, 2}, level(1), inner{})
	fmt.Printf("%d\n", 1, level(1), inner{})
	fmt.Printf("%*d|%.*f|%v %v\n", level(4), 7, 2, 3.14159, inner{})
	fmt.Printf("%v %+v\n", outer{byPointer: &byPointer{5}}, struct{ inner }{})
	fmt.Printf("%T %T %T %T %T\n", func(level) error { return nil }, make(chan<- name), map[name]*inner{}, [2]any{}, struct{ a level }{})
	fmt.Printf("%6.2f %v %e\n", struct{ X, y float64 }{1, 2}, map[inner]bool{{2, 1}: true, {1, 9}: false}, []float32{1})
	fmt.Println(fmt.Errorf("%w and %w", both{}, errors.New("plain")), struct{ N *big.Int }{big.NewInt(5)}, []error{both{}, nil})
	fmt.Println(strings.ToUpper(fmt.Sprintln(map[any]int{level(1): 1}, []fmt.Stringer{level(0), time.Minute})))
	var l level
	var n name
	count, err := fmt.Sscan("1 word", &l, &n)
	fmt.Println(count, err, l, n, string(fmt.Appendf(nil, "%v", l)))
	count, err = fmt.Sscanf("0:x", "%d:%s", &l, &n)
	fmt.Println(count, err, l, n)
}
