package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
)

type shouter struct{}

func (shouter) Write(p []byte) (int, error) { fmt.Printf("Write %q\n", p); return len(p), nil }
func (shouter) WriteString(s string) (int, error) {
	fmt.Printf("WriteString %q\n", s)
	return len(s), nil
}

type letters struct{ left int }

func (l *letters) Read(p []byte) (int, error) {
	if l.left == 0 {
		return 0, io.EOF
	}
	l.left--
	return copy(p, "ab\n"), nil
}

type direct struct{ *letters }

func (direct) WriteTo(w io.Writer) (int64, error) { fmt.Printf("WriteTo %T\n", w); return 9, nil }

type code int

func (c code) Error() string        { return fmt.Sprint("code ", int(c)) }
func (c code) Is(target error) bool { return c == 404 && target == os.ErrNotExist }
func (c code) Timeout() bool        { return c == 408 }

type several []error

func (s several) Error() string   { return "several" }
func (s several) Unwrap() []error { return s }

type counter uint64

func (c *counter) Uint64() uint64 { *c += 0x9e3779b97f4a7c15; return uint64(*c) }

type key struct{}

type words []string

func (w words) Len() int           { return len(w) }
func (w words) Less(i, j int) bool { return len(w[i]) < len(w[j]) }
func (w words) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }

type guarded struct {
	sync.Mutex
	strings.Builder
}

func main() {
	io.WriteString(shouter{}, "x")
	fmt.Println(io.Copy(shouter{}, direct{}))
	fmt.Println(io.Copy(io.MultiWriter(shouter{}), io.LimitReader(&letters{5}, 4)))
	for lines := bufio.NewScanner(&letters{2}); lines.Scan(); {
		fmt.Println(lines.Text())
	}

	err := fmt.Errorf("outer: %w", several{io.EOF, errors.Join(code(408), code(404))})
	var timeout interface{ Timeout() bool }
	found, ok := errors.AsType[code](err)
	fmt.Println(errors.Is(err, os.ErrNotExist), errors.Is(err, code(408)), errors.Is(err, several{}), errors.As(err, &timeout), timeout.Timeout(), found, ok)
	fmt.Printf("%T %T\n", errors.Unwrap(err), timeout)

	fmt.Println(rand.New(new(counter)).Perm(5))
	ctx, cancel := context.WithCancelCause(context.WithValue(context.Background(), key{}, code(1)))
	cancel(code(2))
	fmt.Println(ctx.Value(key{}).(code)+1, ctx.Value(struct{}{}), context.Cause(ctx) == code(2))

	w := words{"ccc", "a", "bb", "d"}
	sort.Stable(sort.Reverse(w))
	fmt.Println(w, sort.IsSorted(w), slices.Collect(slices.Chunk(w, 3)))

	var table sync.Map
	table.Store(code(1), key{})
	_, asCode := table.Load(code(1))
	_, asInt := table.Load(1)
	var latest atomic.Pointer[letters]
	latest.Store(&letters{3})
	var value atomic.Value
	value.Store(code(5))
	fmt.Println(asCode, asInt, latest.Load().left, value.CompareAndSwap(code(5), code(6)), value.Load())
	once := sync.OnceValue(func() words { fmt.Println("once"); return w })
	fmt.Println(once(), once())

	var g guarded
	var locker sync.Locker = &g
	locker.Lock()
	fmt.Fprint(&g, "held ", g.TryLock())
	fmt.Println(&g)
}
